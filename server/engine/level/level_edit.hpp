#pragma once

#include <memory>

#include "server/engine/level/level_changes.hpp"
#include "server/engine/level/level_state.hpp"
#include "server/engine/level/refusals.hpp"

namespace skulk {

struct EditedLevel {
  std::shared_ptr<const LevelState> level_state;  ///< The old state if the changes alter nothing.
  DirtyRegion dirty_region;
};

/// Builds a new level only if an obstacle changes. Environment::update describes the errors.
[[nodiscard]] EditedLevel edit_level(const std::shared_ptr<const LevelState>& before,
                                     const LevelChanges& changes, const CancelCheck& cancelled,
                                     std::vector<RefusedChange>* refused);

}  // namespace skulk
