#pragma once

#include <span>

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// Groups the agents by goal or field, and works out the room that each group needs.
void share_goals(std::span<Agent> agents);

/// Settles an agent that is at its goal, or as near as others allow, and unsettles an agent that
/// has been moved away. The returned intent has no desired velocity yet.
[[nodiscard]] Intent note_progress(Agent& agent, const Guidance& guidance, const Substep& substep);

}  // namespace skulk
