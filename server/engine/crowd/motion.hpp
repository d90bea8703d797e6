#pragma once

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// Moves one agent through one substep, and returns its event, if any. Writes only to that agent,
/// so all agents can move in parallel.
[[nodiscard]] std::optional<EventKind> move_agent(Agent& agent, const Substep& substep);

}  // namespace skulk
