#pragma once

#include "server/engine/crowd/moment.hpp"

namespace skulk {

/// The velocity that an agent's behaviours ask for together. Those of one priority are averaged by
/// weight and urgency, and leave to lower ones the share that the most urgent does not claim.
/// `journey_wish` is what its planned path, or its first field, asks for.
[[nodiscard]] Vec2 steer_agent(Agent& agent, Vec2 journey_wish, const Moment& moment);

}  // namespace skulk
