#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/levels/tiled/figure.hpp"
#include "client/levels/tiled/limits.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::tiled {

/// An object of the map, with its layer and its role.
struct Piece {
  const Layer* layer = nullptr;
  const Object* object = nullptr;
  Role role = Role::kNone;
};

/// The object's name in error messages.
[[nodiscard]] std::string place_of(const Layer& layer, const Object& object);

/// Hands out unique ids, since names in Tiled need not be unique.
class Ids {
 public:
  /// `name`, or the first of "name-2", "name-3" and so on that is free.
  [[nodiscard]] std::string take(const std::string& name);
  /// A unique id from the piece's name, or else from its role and number, as in "guard-12".
  [[nodiscard]] std::string take(const Piece& piece);

 private:
  SizeBudget letters_{kMaxCopies, "letters in its ids"};
  std::map<std::string, int> uses_;
};

/// Adds the doors, links, observers and queries that the pieces stand for, to a scenario that
/// already has its obstacles. Counts their points against `points`. Throws BadInput with the
/// location and the cause.
void add_features(const std::vector<Piece>& pieces, Vec2 cell, SizeBudget& points,
                  v1::Scenario& scenario);

}  // namespace skulk::tiled
