#pragma once

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

/// The cosine of the heading difference beyond which another agent counts as oncoming.
inline constexpr double kOncoming = -0.5;

/// Whether `near` is in front, for two agents that go the same way or cross.
inline bool leads(const AgentProxy& self, const Neighbour& near) {
  return dot(near.offset, self.heading + near.who->heading) > 0;
}

/// Whether another agent's own pace is so far below `desired_velocity` that it should be overtaken.
inline bool is_slower(const AgentProxy& other, Vec2 desired_velocity) {
  return squared(other.pace) < squared(0.8) * squared(desired_velocity);
}

/// An agent's desired velocity, adjusted by traffic rules. The rules keep a dense crowd flowing,
/// where velocity obstacles alone would pack it solid. Every agent keeps some room, most of all to
/// the agents in front. An agent slowed by oncoming traffic bears right, as do the agents behind
/// it. That sorts a hall into lanes, and turns a crossing into a roundabout.
[[nodiscard]] Vec2 join_traffic(Agent& agent, const Intent& intent, const NearbyMembers& nearby,
                                double seconds);

}  // namespace skulk
