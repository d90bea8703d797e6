#pragma once

#include "server/engine/crowd/moment.hpp"
#include "server/engine/crowd/right_of_way.hpp"

namespace skulk {

/// How far ahead, in seconds, an agent foresees collisions.
inline constexpr double kHorizonSeconds = 1;

/// The velocity nearest to an agent's wish that avoids others, by the reciprocal velocity obstacles
/// of van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision Avoidance" (2011).
///
/// In a throng those cannot all be met, so beneath them lie limits that always can, by standing
/// still: no agent takes more than half of its gap to another in one moment, or all of its gap to a
/// wall. So agents that are apart never overlap.
[[nodiscard]] Vec2 avoid_collisions(Agent& agent, const Courtesy& courtesy, double stop_seconds,
                                    const Moment& moment, const Company& company);

}  // namespace skulk
