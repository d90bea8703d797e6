#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/visibility/lighting.hpp"
#include "server/engine/world/level.hpp"
#include "server/engine/world/observer_changes.hpp"

namespace skulk {

/// The views after some changes, in order of id, or nothing if the changes alter nothing.
/// Messages call the list `changes.set` by `set_name`. See Environment::update for the rest.
[[nodiscard]] std::optional<Views> apply_changes(const Level& level, const Lighting& before,
                                                 const ObserverChanges& changes,
                                                 std::string_view set_name,
                                                 const CancelCheck& cancelled,
                                                 std::vector<RefusedChange>* refused);

}  // namespace skulk
