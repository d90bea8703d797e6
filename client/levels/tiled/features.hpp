#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/levels/tiled/figure.hpp"
#include "client/levels/tiled/limits.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::tiled {

/// An object of the map, with what it stands for.
struct Piece {
  const Layer* layer = nullptr;
  const Object* object = nullptr;
  Role role = Role::kNone;
};

/// The object as a message names it.
[[nodiscard]] std::string place_of(const Layer& layer, const Object& object);

/// Hands out ids, for names in Tiled need not differ.
class Ids {
 public:
  /// `name`, or the first of "name-2", "name-3" and so on that is free.
  [[nodiscard]] std::string take(const std::string& name);
  /// The same from the piece's name, or else from its role and its number, as in "guard-12".
  [[nodiscard]] std::string take(const Piece& piece);

 private:
  Allowance letters_{kMaxCopies, "letters in its ids"};
  std::map<std::string, int> uses_;
};

/// Adds the doors, links, observers and queries that the pieces stand for, to a scenario that has
/// its obstacles. Pays for their points from `points`. Throws BadInput with the place and the
/// cause.
void add_features(const std::vector<Piece>& pieces, Vec2 cell, Allowance& points,
                  v1::Scenario& scenario);

}  // namespace skulk::tiled
