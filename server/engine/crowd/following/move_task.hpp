#pragma once

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// Follows an agent's path or field for one substep. Requests a new path if needed, enters links,
/// and notes whether the agent has arrived or is stuck.
[[nodiscard]] Intent follow_move_task(Agent& agent, const Substep& substep,
                                      const NearbyMembers& nearby);

}  // namespace skulk
