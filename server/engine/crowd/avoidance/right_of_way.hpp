#pragma once

#include "server/engine/crowd/agent/substep.hpp"

/// Right-of-way rules that keep a crowd from jamming. A hindered agent claims the right of way.
/// Agents in its lane that have arrived give way at once; travelling agents give way if the
/// claimant is deadlocked and has the higher claim. They step aside, or back out where there is no
/// room, and pass the claim on to the agents that block them. An agent that cannot back out gets
/// the higher claim.
namespace skulk {

/// An agent's response to the claims of its neighbours.
struct YieldDecision {
  Vec2 desired_velocity;
  Claim claim = 0;  ///< The agent's own claim, or one passed on to it.
  bool gives_way = false;
  bool under_deadlock = false;  ///< The agent gives way because of a deadlock.
  bool backs_out = false;
  double claim_radius = 0;  ///< The radius of the agent that it gives way to.
};

[[nodiscard]] YieldDecision heed_claims(const Agent& agent, const Intent& intent,
                                        const NearbyMembers& nearby);

/// Updates an agent's jam timers from its new velocity, and publishes its claim, if it has one.
void update_jam_state(Agent& agent, const YieldDecision& yielding, const NearbyMembers& nearby,
                      double seconds);

}  // namespace skulk
