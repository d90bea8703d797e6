#pragma once

#include "server/engine/crowd/moment.hpp"

/// When an agent that has a path asks for another.
namespace skulk {

/// After a change to the world: whether the path is blocked, or has become dearer. A path that is
/// clear of the standing bodies is marked as one that avoids them.
[[nodiscard]] Need review_path(Agent& agent, const Moment& moment);

/// At each moment: whether a better way may have opened, or a body or a jam holds the agent up.
[[nodiscard]] Need need_of_other_way(const Agent& agent, const Lead& lead, const Moment& moment,
                                     const Company& company);

}  // namespace skulk
