#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/levels/import_options.hpp"
#include "client/levels/tiled/map.hpp"

namespace skulk::tiled {

/// Warns of the properties and classes that an import passes over and that may be misspelt. Each
/// name is told of once for each role.
class SpellCheck {
 public:
  explicit SpellCheck(const Warn& warn) : warn_(warn) {}

  /// For something that has a role. What it inherits from its layer may be meant for other things.
  void check_properties(const std::string& place, const Traits& traits, const Traits* layer,
                        Role role);
  /// For anything.
  void check_class(const std::string& place, const Traits& traits);

 private:
  const Warn& warn_;
  std::set<std::pair<Role, std::string>> checked_;
  std::set<std::string> checked_classes_;
};

}  // namespace skulk::tiled
