#pragma once

#include "server/engine/crowd/moment.hpp"

/// What keeps a crowd from jamming. An agent that is blocked claims the right of way. Whoever
/// stands in its lane with a lower claim steps aside, or backs out where there is no room, and
/// passes the claim on to those who block it in turn. One that cannot back out gets the higher
/// claim.
namespace skulk {

/// What an agent does about the claims round it.
struct Courtesy {
  Vec2 wish;
  Claim claim = 0;  ///< Its own, or one that it has taken on.
  bool gives_way = false;
};

[[nodiscard]] Courtesy heed_claims(const Agent& agent, const Intent& intent,
                                   const Company& company);

/// Notes how an agent has fared with its new velocity, and returns the claim that others now see.
[[nodiscard]] Claim press_on(Agent& agent, const Courtesy& courtesy, const Company& company,
                             double seconds);

}  // namespace skulk
