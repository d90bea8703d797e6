#pragma once

#include "server/engine/level/level_state.hpp"
#include "server/engine/nav/graph/nav_data.hpp"

namespace skulk {

/// What the AI reads of one revision of the world. Observers are in the world's frame, and all else
/// is in the level's local one.
struct LevelView {
  LevelView(const LevelStatePtr& state, std::uint64_t changes, const Views& observers)
      : level_state(state), level_change(changes), views(observers) {}

  [[nodiscard]] std::shared_ptr<const View> cast(Observer observer, Stance stance) const {
    return level_state->view_of(std::move(observer), level_state->effective(stance));
  }

  const LevelStatePtr& level_state;
  std::uint64_t level_change;
  const Views& views;  ///< The views of the environment's observers.

  Vec2 origin = level_state->level()->origin();  ///< The origin of the local frame.
  Box bounds = level_state->level()->spec().bounds.moved_by(-origin);
  /// The corridor map of the ground layer, which always has free space.
  const CorridorMap& corridors = *level_state->level()->nav_data(Layer::kGround)->corridors;
  const Overlay& overlay = level_state->overlay();
};

}  // namespace skulk
