#pragma once

#include "server/engine/crowd/moment.hpp"

namespace skulk {

/// Moves one agent through one moment, and returns what has happened to it. It changes nothing
/// else, so all agents can be moved at once.
[[nodiscard]] std::optional<EventKind> move_agent(Agent& agent, const Moment& moment);

}  // namespace skulk
