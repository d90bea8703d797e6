#pragma once

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// Moves one agent through one substep, and returns its event, if any. Writes only to that agent,
/// so all agents can move in parallel. Throws Cancelled before the agent has moved.
[[nodiscard]] std::optional<EventKind> move_agent(Agent& agent, const Substep& substep,
                                                  const CancelCheck& cancelled);

}  // namespace skulk
