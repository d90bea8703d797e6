#include "server/engine/crowd/right_of_way.hpp"

#include "server/engine/crowd/shade.hpp"

namespace skulk {
namespace {

constexpr double kBlockedSeconds = 0.3;
constexpr double kPressSeconds = 0.5;
constexpr double kCorneredAfterSeconds = 2.5;
constexpr double kCorneredSeconds = 3;
/// A claim loses 1 each time that it is passed on, so one that goes round in a circle dies out.
constexpr Claim kMostHops = 63;

// In sums of the two radii.
constexpr double kLaneHalfWidth = 1.1;
constexpr double kKerbHalfWidth = 1.5;  ///< Out to here, one waits until the claimant has passed.
constexpr double kLaneLength = 1.8;

Claim own_claim(const Agent& agent, const Intent& intent) {
  enum Tier : Claim { kReturning, kTravelling, kCornered, kBuried };
  Tier tier = agent.journey.arrived ? kReturning : kTravelling;
  if (agent.temper.cornered > 0) tier = kCornered;
  if (agent.passage) tier = kBuried;
  if (!intent.insists && tier < kCornered) return 0;
  const auto priority = static_cast<Claim>(agent.priority + 1024);
  return tier << 49U | priority << 38U | Claim{~agent.journey.ticket} << 6U | kMostHops;
}

/// An agent's place as one with a claim sees it. Lengths are in sums of the two radii.
struct Lane {
  Lane(const Agent& agent, const Neighbour& claimant)
      : forward(unit(claimant.who->wish)),
        width(agent.self.radius + claimant.who->radius),
        ahead(-dot(claimant.offset, forward) / width),
        left(-cross(forward, claimant.offset) / width) {}

  Vec2 forward;
  double width, ahead, left;
};

/// Sideways out of the lane, or along it if neither side has room.
Vec2 way_out(const Agent& agent, const Lane& lane) {
  const Vec2 position = agent.self.position;
  const double nearer = lane.left >= 0 ? 1 : -1;
  for (const double hand : {nearer, -nearer}) {
    const Vec2 side = left_of(lane.forward) * hand;
    const Vec2 kerb = position + side * ((kLaneHalfWidth - hand * lane.left) * lane.width);
    if (agent.habitat().ground().clear(position, kerb, agent.traveller().body.least) &&
        !(keeps_to_shade(agent) && lighter(agent, kerb))) {
      return unit(side + lane.forward * (hand == nearer ? 0.3 : 1));
    }
    if (std::abs(lane.left) > 0.7) break;
  }
  return unit(lane.forward + left_of(lane.forward) * (0.4 * nearer));
}

}  // namespace

Courtesy heed_claims(const Agent& agent, const Intent& intent, const Company& company) {
  Courtesy courtesy{intent.wish, own_claim(agent, intent)};
  const Claim own = courtesy.claim;
  Claim heeded = own;
  for (const Neighbour& near : company.agents) {
    const Claim claim = near.who->claim;
    if (claim <= heeded || (claim & kMostHops) == 0) continue;
    const Lane lane(agent, near);
    if (near.distance > kLaneLength * lane.width || lane.ahead < -0.2 ||
        std::abs(lane.left) > kKerbHalfWidth) {
      continue;
    }
    const bool in_lane = std::abs(lane.left) < kLaneHalfWidth;
    const bool same_way = own > 0 && dot(unit(intent.wish), lane.forward) > 0.5;
    if (same_way && lane.ahead > 0.6) {
      if (!in_lane) continue;
      courtesy = {intent.wish, claim - 1};
    } else if (same_way) {
      // Abreast, and wedged in an opening that takes only one.
      if (near.distance > 1.15 * lane.width || agent.temper.hindered <= 0) continue;
      courtesy = {unit(-unit(near.offset) - lane.forward) * (agent.max_speed / 2), claim - 1, true};
    } else if (in_lane && lane.ahead > 0) {
      courtesy = {way_out(agent, lane) * agent.max_speed, claim - 1, true};
    } else {
      const bool was_in_way = agent.self.manner == Manner::kGivingWay;
      if (courtesy.gives_way || !was_in_way) continue;
      const Vec2 inward = left_of(lane.forward) * (lane.left > 0 ? -1 : 1);
      courtesy = {intent.wish - inward * std::max(dot(intent.wish, inward), 0.0), own, true};
      continue;
    }
    heeded = claim;
  }
  return courtesy;
}

Claim press_on(Agent& agent, const Courtesy& courtesy, const Company& company, double seconds) {
  Temper& temper = agent.temper;
  const Vec2 wish = courtesy.wish;
  const bool hindered = dot(agent.self.velocity, wish) < 0.3 * squared(wish);
  temper.hindered =
      std::clamp(temper.hindered + (hindered ? seconds : -3 * seconds), 0.0, 2 * kCorneredSeconds);
  if (wish == Vec2{}) temper.hindered = 0;
  temper.pressing -= seconds;
  temper.cornered -= seconds;

  const auto backs_away = [&](const Neighbour& near) {
    return near.who->manner == Manner::kGivingWay &&
           dot(near.offset, wish) > 0.7 * near.distance * length(wish) &&
           dot(near.who->wish, wish) > 0;
  };
  if (temper.hindered > (courtesy.gives_way ? kBlockedSeconds / 3 : kBlockedSeconds)) {
    temper.pressing = kPressSeconds;
  } else if (temper.pressing > 0 && std::ranges::any_of(company.agents, backs_away)) {
    temper.pressing = kPressSeconds;
    if (temper.cornered > 0) temper.cornered = kCorneredSeconds;
  }
  if (courtesy.gives_way && temper.hindered > kCorneredAfterSeconds) {
    temper = {0, kPressSeconds, kCorneredSeconds};
  }
  return temper.pressing > 0 && wish != Vec2{} ? courtesy.claim : 0;
}

}  // namespace skulk
