#pragma once

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// The combined velocity of an agent's steering behaviours. Behaviours of one priority are averaged
/// by weight and urgency. Lower priorities get the fraction that the most urgent behaviour leaves.
/// `move_task_velocity` is the velocity from the agent's planned path, or from its first flow
/// field.
[[nodiscard]] Vec2 steer_agent(Agent& agent, Vec2 move_task_velocity, const Substep& substep);

}  // namespace skulk
