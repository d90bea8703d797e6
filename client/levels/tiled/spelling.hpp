#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/levels/import_options.hpp"
#include "client/levels/tiled/map.hpp"

namespace skulk::tiled {

/// Warns of ignored properties and classes that may be misspelt. Each name is reported once for
/// each role.
class SpellCheck {
 public:
  explicit SpellCheck(const Warn& warn) : warn_(warn) {}

  /// For an item that has a role. Skips what the item inherits from `layer`, which may be meant for
  /// other items.
  void check_properties(const std::string& place, const Traits& traits, const Traits* layer,
                        Role role);
  /// For any item, with or without a role.
  void check_class(const std::string& place, const Traits& traits);

 private:
  const Warn& warn_;
  std::set<std::pair<Role, std::string>> checked_;
  std::set<std::string> checked_classes_;
};

}  // namespace skulk::tiled
