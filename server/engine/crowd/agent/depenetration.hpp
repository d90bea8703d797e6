#pragma once

#include "server/engine/crowd/agent/agent.hpp"

namespace skulk {

/// Whether an agent is clear of all walls. The agent's layer must have free space.
[[nodiscard]] bool is_clear_of_walls(const Agent& agent);

/// Starts an agent on its way out of an obstacle that overlaps it. The agent stays on its side of
/// the walls that were there before, and stays put if that side has no room.
void depenetrate(Agent& agent);

/// Call after the game has placed or changed an agent in `level`. The next step then checks the
/// agent for overlap with obstacles.
void request_overlap_check(Agent& agent, const LevelStatePtr& level);

/// Whether an agent is in an obstacle, and has no way out.
[[nodiscard]] inline bool is_trapped(const Agent& agent) {
  return agent.last_fit && !agent.traversal;
}

/// Calls depenetrate() if the agent has been placed, or the level has changed, since the last
/// call.
inline void depenetrate_if_needed(Agent& agent, const WorldStamp& world) {
  if (agent.overlap_checked_at == world.level_change || agent.self.motion == MotionState::kAbsent)
    return;
  agent.overlap_checked_at = world.level_change;
  depenetrate(agent);
}

}  // namespace skulk
