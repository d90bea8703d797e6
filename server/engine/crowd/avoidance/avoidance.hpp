#pragma once

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// How far ahead, in seconds, an agent foresees collisions.
inline constexpr double kHorizonSeconds = 1;

/// How an agent means to move.
struct AvoidanceRequest {
  Vec2 desired_velocity;
  double stop_seconds = 0;  ///< Time until the agent stops. With 0, others must go round it.
  Vec2 unbent_velocity;     ///< The agent strays no further towards a view than this velocity does.
  bool avoids_bodies =
      false;  ///< The desired velocity leads round standing bodies, which then act as walls.
};

/// The velocity nearest to an agent's desired velocity that avoids others, by the reciprocal
/// velocity obstacles of van den Berg, Guy, Lin and Manocha, "Reciprocal n-Body Collision
/// Avoidance" (2011).
///
/// In a dense crowd those constraints cannot all be met, so they are backed by hard limits that
/// standing still always meets: in one substep, no agent closes more than half of its gap to
/// another agent, or all of its gap to a wall. So agents that are apart never overlap.
[[nodiscard]] Vec2 avoid_collisions(Agent& agent, const AvoidanceRequest& course,
                                    const Substep& substep, const NearbyMembers& nearby);

}  // namespace skulk
