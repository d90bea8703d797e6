#include "server/engine/crowd/avoidance/right_of_way.hpp"

#include "server/engine/crowd/avoidance/exposure_limits.hpp"

namespace skulk {
namespace {

constexpr double kHinderedSeconds = 0.3;
/// An agent halted this long is deadlocked. In the open, traffic mostly sorts itself out.
constexpr double kHaltedSeconds = 0.7;
constexpr double kHaltedInOpenSeconds = 2.9;
/// An agent that keeps moving without progress for this long is deadlocked too.
constexpr double kStalledSeconds = 12;
constexpr double kPressSeconds = 1;
constexpr double kCorneredAfterSeconds = 2.5;
constexpr double kCorneredSeconds = 3;
/// A claim loses 1 each time that it is passed on, so one that goes round in a circle dies out.
constexpr Claim kMostHops = 31;

/// The hops that a claim loses when passed to an agent that steps aside, or goes the same way, so
/// that the claim disturbs only a few agents.
constexpr Claim kAsideHops = 11;
constexpr Claim kQueueHops = 3;

// In sums of the two radii.
constexpr double kLaneHalfWidth = 1.08;
constexpr double kKerbHalfWidth = 1.5;  ///< Within this, an agent waits for the claimant to pass.
constexpr double kLaneLength = 1.45;
constexpr double kTouching = 1.15;

/// Whether an agent has been as near to its goal as it can get.
bool has_arrived(const Agent& agent) {
  return agent.move_task.arrived || agent.move_task.unreachable;
}

Claim own_claim(const Agent& agent, const Intent& intent) {
  enum Tier : Claim { kReturning, kTravelling, kCornered, kBuried };
  if (!intent.insists) return 0;
  Tier tier = has_arrived(agent) && !agent.move_task.overshoot ? kReturning : kTravelling;
  if (agent.jam_timers.cornered > 0) tier = kCornered;
  if (agent.traversal) tier = kBuried;
  const auto priority = static_cast<Claim>(std::int64_t{agent.priority} + 1024);
  return tier << 48U | priority << 37U | Claim{~agent.move_task.ticket} << 5U | kMostHops;
}

Claim passed_on(Claim claim, Claim hops) { return (claim & kMostHops) > hops ? claim - hops : 0; }

/// An agent's position in a claimant's frame. `ahead` and `left` are in sums of the two radii.
struct Lane {
  Lane(const Agent& agent, const Neighbour& claimant)
      : forward(claimant.who->heading),
        away(-unit(claimant.offset)),
        width(agent.self.radius + claimant.who->radius),
        ahead(-dot(claimant.offset, forward) / width),
        left(-cross(forward, claimant.offset) / width) {}

  Vec2 forward;
  Vec2 away;  ///< From the claimant.
  double width, ahead, left;
};

bool can_step(const Agent& agent, Vec2 move) {
  const Vec2 to = agent.self.position + move;
  const AgentNavContext& nav_context =
      agent.nav_group->with_bodies ? *agent.nav_group->with_bodies : agent.nav_context();
  return nav_context.nav().clear(agent.self.position, to, agent.params().body.least) &&
         !(avoids_exposure(agent) && is_more_visible(agent, to));
}

bool beside_wall(const Agent& agent) {
  const Vec2 position = agent.self.position;
  return !agent.nav_context().nav().clear(position, position, 2 * agent.self.radius);
}

/// Whether the agent has no room to step aside either way.
bool in_passage(const Agent& agent) {
  const Vec2 aside = left_of(agent.self.heading) * agent.self.radius;
  return !can_step(agent, aside) && !can_step(agent, -aside);
}

/// The free direction nearest to the claimant's heading, round a bend if need be.
Vec2 way_back(const Agent& agent, const Lane& lane) {
  const Vec2 turn = direction(radians(lane.left >= 0 ? 15 : -15));
  Vec2 nearer = rotated(lane.forward, turn);
  Vec2 further = lane.forward;
  for (int i = 0; i < 8; ++i) {
    for (const Vec2 way : {nearer, further}) {
      if (dot(way, lane.away) > -0.3 && can_step(agent, way * (agent.self.radius / 2))) return way;
    }
    nearer = rotated(nearer, turn);
    further = rotated(further, {turn.x, -turn.y});
  }
  return lane.forward;
}

/// A velocity sideways out of the lane, if either side has room.
std::optional<Vec2> way_aside(const Agent& agent, const Lane& lane) {
  const double nearer = lane.left >= 0 ? 1 : -1;
  for (const double hand : {nearer, -nearer}) {
    const Vec2 side = left_of(lane.forward) * hand;
    const double way = (kLaneHalfWidth - hand * lane.left) * lane.width;
    if (can_step(agent, side * way)) {
      const double speed = agent.max_speed * std::min(0.2 + way / agent.self.radius, 1.0);
      return unit(side + lane.forward * (hand == nearer ? 0.5 : 1)) * speed;
    }
    if (std::abs(lane.left) > 0.7) break;
  }
  return std::nullopt;
}

/// Whether the claimant gives way to a larger agent, which has no room to pass this one here.
bool is_in_way_anywhere(const Agent& agent, const AgentProxy& claimant) {
  if (claimant.claim_radius <= static_cast<float>(claimant.radius)) return false;
  const CorridorMap& map = agent.nav_context().nav().map();
  const std::optional<Location> place = map.locate(agent.self.position);
  return place &&
         is_narrow(map, *place, kLaneHalfWidth * (claimant.claim_radius + agent.self.radius) / 2);
}

}  // namespace

YieldDecision heed_claims(const Agent& agent, const Intent& intent, const NearbyMembers& nearby) {
  YieldDecision yielding{intent.desired_velocity, own_claim(agent, intent)};
  const Claim own = yielding.claim;
  const bool travels = own > 0 && !has_arrived(agent);
  Claim heeded = own;
  for (const Neighbour& near : nearby.agents) {
    const Claim claim = near.who->claim;
    const bool deadlock = near.who->deadlocked;
    if (claim <= heeded || (travels && !deadlock)) continue;
    const Lane lane(agent, near);
    if (near.distance > kLaneLength * lane.width || lane.ahead < -0.2 ||
        std::abs(lane.left) > kKerbHalfWidth) {
      continue;
    }
    const bool in_lane = std::abs(lane.left) < kLaneHalfWidth;
    const bool same_way = travels && dot(unit(intent.desired_velocity), lane.forward) > 0.5;
    if (same_way && lane.ahead > 0.6) {
      if (!in_lane) continue;
      yielding = {intent.desired_velocity, passed_on(claim, kQueueHops)};
    } else if (same_way) {
      // Abreast, and wedged in an opening that takes only one.
      if (near.distance > kTouching * lane.width || agent.jam_timers.hindered <= 0) continue;
      yielding = {unit(lane.away - lane.forward) * (agent.max_speed / 2),
                  passed_on(claim, kAsideHops), true, true};
    } else if (in_lane && lane.ahead > 0) {
      const std::optional<Vec2> aside =
          is_in_way_anywhere(agent, *near.who) ? std::nullopt : way_aside(agent, lane);
      // A large claimant needs more small agents to move.
      const bool is_large = near.who->claim_radius > 2 * agent.self.radius;
      yielding = {aside ? *aside : way_back(agent, lane) * agent.max_speed,
                  passed_on(claim, !aside     ? 1
                                   : is_large ? kQueueHops
                                              : kAsideHops),
                  true,
                  deadlock,
                  !aside,
                  near.who->claim_radius};
    } else {
      if (yielding.gives_way || agent.self.motion != MotionState::kGivingWay) continue;
      const Vec2 inward = left_of(lane.forward) * (lane.left > 0 ? -1 : 1);
      yielding = {
          intent.desired_velocity - inward * std::max(dot(intent.desired_velocity, inward), 0.0), 0,
          true};
      continue;
    }
    heeded = claim;
  }
  return yielding;
}

void update_jam_state(Agent& agent, const YieldDecision& yielding, const NearbyMembers& nearby,
                      double seconds) {
  AgentProxy& self = agent.self;
  JamTimers& jam_timers = agent.jam_timers;
  const Vec2 desired_velocity = yielding.desired_velocity;
  const auto count = [&](double& time, bool holds) {
    time = desired_velocity == Vec2{}
               ? 0
               : std::clamp(time + (holds ? 1 : -3) * seconds, 0.0, kCorneredSeconds);
  };
  count(jam_timers.hindered,
        dot(self.velocity, desired_velocity) < 0.3 * squared(desired_velocity));
  count(jam_timers.halted, squared(self.velocity) < squared(0.12) * squared(desired_velocity));
  jam_timers.pressing -= seconds;
  jam_timers.deadlocked -= seconds;
  jam_timers.cornered -= seconds;

  const auto backs_away = [&](const Neighbour& near) {
    return near.who->motion == MotionState::kGivingWay &&
           dot(near.who->heading, self.heading) > 0.3 &&
           dot(near.offset, self.heading) > 0.7 * near.distance;
  };
  const bool drives = jam_timers.pressing > 0 && std::ranges::any_of(nearby.agents, backs_away);
  const bool hindered = jam_timers.hindered > kHinderedSeconds;
  const bool halted =
      jam_timers.halted > kHaltedInOpenSeconds || jam_timers.cornered > 0 ||
      (jam_timers.hindered > kHaltedSeconds && in_passage(agent)) ||
      (jam_timers.halted > kHaltedSeconds && beside_wall(agent)) || yielding.under_deadlock ||
      (hindered && !yielding.gives_way && agent.move_task.stalled > kStalledSeconds);
  if (hindered || drives || yielding.backs_out) jam_timers.pressing = kPressSeconds;
  if (yielding.gives_way && !yielding.under_deadlock)
    jam_timers.deadlocked = 0;
  else if (halted || (drives && jam_timers.deadlocked > 0))
    jam_timers.deadlocked = kPressSeconds;
  if (drives && jam_timers.cornered > 0) jam_timers.cornered = kCorneredSeconds;
  // Only walls can corner an arrived agent, or a crowd of arrived agents would push others back.
  const auto blocks = [&](const Neighbour& near) {
    return near.distance < kTouching * (self.radius + near.who->radius) &&
           dot(near.offset, self.heading) > 0.2 * near.distance;
  };
  if (yielding.gives_way && jam_timers.halted > kCorneredAfterSeconds &&
      !(has_arrived(agent) && std::ranges::any_of(nearby.agents, blocks))) {
    jam_timers.halted = 0;
    jam_timers.cornered = kCorneredSeconds;
  }
  self.claim = jam_timers.pressing > 0 && desired_velocity != Vec2{} ? yielding.claim : 0;
  self.claim_radius = static_cast<float>(std::max(self.radius, yielding.claim_radius));
  self.deadlocked = self.claim > 0 && jam_timers.deadlocked > 0;
}

}  // namespace skulk
