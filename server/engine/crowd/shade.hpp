#pragma once

#include <optional>

#include "server/engine/crowd/agent.hpp"

namespace skulk {

/// Whether an agent minds being seen, and has not been blocked for so long that it no longer does.
[[nodiscard]] bool keeps_to_shade(const Agent& agent);

/// Whether the end or the middle of a move is lighter than the agent's place.
[[nodiscard]] bool lighter(const Agent& agent, Vec2 to);

/// The direction in which it gets lighter just beside an agent, if it does.
[[nodiscard]] std::optional<Vec2> towards_light(const Agent& agent, Vec2 wish);

}  // namespace skulk
