#pragma once

#include <memory>

#include "server/engine/world/level_changes.hpp"
#include "server/engine/world/refusals.hpp"
#include "server/engine/world/stage.hpp"

namespace skulk {

struct EditedStage {
  std::shared_ptr<const Stage> stage;  ///< The one from before, if the changes alter nothing.
  Disturbance disturbance;
};

/// Builds a level only if an obstacle changes. See Environment::update for the rest.
[[nodiscard]] EditedStage edit_stage(const std::shared_ptr<const Stage>& before,
                                     const LevelChanges& changes, const CancelCheck& cancelled,
                                     std::vector<RefusedChange>* refused);

}  // namespace skulk
