#pragma once

#include <vector>

#include "server/engine/crowd/agent/substep.hpp"
#include "server/engine/crowd/avoidance/half_planes.hpp"

namespace skulk {

/// The extra cost that an agent accepts to get round a jam: a part of the distance lost in the jam.
[[nodiscard]] double impatience(const Agent& agent);

/// Whether an agent avoids exposure: it is stealthy, and has not run out of unseen room.
[[nodiscard]] bool avoids_exposure(const Agent& agent);

/// Whether the end or the middle of a move is more visible than the agent's position.
[[nodiscard]] bool is_more_visible(const Agent& agent, Vec2 to);

/// Adds half-planes that keep an agent from straying further towards nearby views than
/// `desired_velocity` does.
void add_exposure_limits(const Agent& agent, Vec2 desired_velocity, std::vector<HalfPlane>& planes);

/// The views of moving observers that an agent may walk into in kWallSeconds from `time`. Throws
/// Cancelled.
[[nodiscard]] Views moving_views_near(const Agent& agent, double time,
                                      const CancelCheck& cancelled);

/// Adds half-planes that keep an agent, for kWallSeconds, out of the views that its path avoids.
/// Uses the exact views, as perception does. Returns the velocity that would take the agent out of
/// any such view that it has already entered.
[[nodiscard]] Vec2 add_view_limits(const Agent& agent, const NearbyMembers& nearby,
                                   std::vector<HalfPlane>& planes);

}  // namespace skulk
