#pragma once

#include "server/engine/crowd/agent/substep.hpp"

/// Decides when an agent that has a path should replan.
namespace skulk {

/// Call after a change to the world. Checks whether the path is blocked, or has become more costly.
/// A path that is clear of the standing bodies is marked as avoiding them.
[[nodiscard]] ReplanReason review_path(Agent& agent, const Substep& substep);

/// Call at each substep. Checks whether a better path may have opened, or a body or a jam holds the
/// agent up.
[[nodiscard]] ReplanReason need_of_other_way(const Agent& agent, const Guidance& guidance,
                                             const Substep& substep, const NearbyMembers& nearby);

}  // namespace skulk
