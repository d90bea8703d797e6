#pragma once

#include "server/api/convert/list.hpp"
#include "server/engine/level/level_changes.hpp"
#include "server/engine/level/observer_changes.hpp"

namespace skulk::service {

/// Handles a bad item as `list_from_proto` does.
[[nodiscard]] LevelChanges changes_of(const v1::LevelChanges& message,
                                      const OnFault& on_fault = {});
[[nodiscard]] ObserverChanges changes_of(const v1::ObserverChanges& message,
                                         const OnFault& on_fault = {});

}  // namespace skulk::service
