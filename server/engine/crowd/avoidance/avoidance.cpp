#include "server/engine/crowd/avoidance/avoidance.hpp"

#include "server/engine/crowd/avoidance/exposure_limits.hpp"
#include "server/engine/crowd/avoidance/half_planes.hpp"
#include "server/engine/crowd/avoidance/traffic.hpp"

namespace skulk {
namespace {

/// The fraction of its radius that an agent keeps from walls, so that it fits an exact gap.
constexpr double kWallRadius = 0.99;
constexpr double kSqueezedRadius = 1.0 / 16;
constexpr double kSqueezeSeconds = 1;
/// An agent's preferred distance from others, in sums of the two radii.
constexpr double kElbowRoom = 1.06;
/// The preferred distance behind an agent going the same way, and the seconds to restore it.
constexpr double kHeadway = 1.3;
constexpr double kFollowSeconds = 0.5;
/// The time horizon for agents that are not travelling. It is short, as they make room if asked.
constexpr double kStandingSeconds = 0.25;
constexpr double kPartingSeconds = 0.15;
/// The highest turn rate, in radians a second. An agent slows down rather than turn faster.
constexpr double kTurnRate = radians(540);
/// Two agents that would pass on the left by less than this fraction of their radii keep right.
constexpr double kKeepRight = 0.25;

/// An agent's predicted velocity. It includes the desired velocity, so that two agents that have
/// slowed down face to face still step aside.
Vec2 course_of(const AgentProxy& agent) {
  return lerp(agent.velocity, agent.desired_velocity, 0.5);
}

/// The side of the velocity obstacle of `near` that is nearest to the relative velocity `closing`,
/// as a limit on that velocity. Keeps the two agents `room` apart for `seconds`.
HalfPlane obstacle_side(const Neighbour& near, Vec2 closing, double room, double seconds) {
  const Vec2 towards = near.offset / near.distance;
  if (near.distance <= room) return {-towards, (room - near.distance) / kFollowSeconds};
  const Vec2 from_cap = closing - near.offset / seconds;
  const double depth = dot(from_cap, near.offset);
  if (depth < 0 && squared(depth) > squared(room) * squared(from_cap)) {
    const Vec2 normal = unit(from_cap);
    return {normal, (dot(near.offset, normal) + room) / seconds};
  }
  const double miss = cross(near.offset, closing);
  const double hand =
      miss > 0 && squared(miss) > squared(kKeepRight * room) * squared(closing) ? 1 : -1;
  const double sine = room / near.distance;
  return {left_of(towards) * (hand * std::sqrt(1 - squared(sine))) - towards * sine, 0};
}

/// The direction away from a neighbour. Agents on the same spot part as if they stood on a circle.
Vec2 parting_direction(const AgentProxy& self, const Neighbour& near) {
  if (near.distance > 0) return -near.offset / near.distance;
  constexpr double kGoldenAngle = 2.399963229728653;
  return unit(direction(kGoldenAngle * self.slot) - direction(kGoldenAngle * near.who->slot));
}

/// The half-planes of one agent in one substep.
class Limits {
 public:
  Limits(Agent& agent, const Substep& substep) : agent_(agent), substep_(substep) {
    planes_.clear();
  }

  void add_walls() {
    const AgentProxy& self = agent_.self;
    // An agent leaving an obstacle avoids the old walls, and squeezes past them if hindered.
    const double buried = agent_.jam_timers.hindered > kSqueezeSeconds ? kSqueezedRadius : 1;
    const double radius = (agent_.last_fit ? buried : kWallRadius) * self.radius;
    const NavQuery& nav = agent_.last_fit ? agent_.last_fit->nav : agent_.nav_context().nav();
    const double reach = agent_.max_speed * kWallSeconds;
    for (const Segment& wall : agent_.walls.around(nav, self.position, self.radius, reach)) {
      const Vec2 out = self.position - wall.nearest(self.position);
      if (squared(out) >= squared(radius + reach) || out == Vec2{}) continue;
      const double away = length(out);
      planes_.push_back({out / away, std::min(radius - away, 0.0) / kWallSeconds});
    }
  }

  /// Also adds to `parting_` for each agent that already overlaps.
  void add_contacts(const NearbyMembers& nearby) {
    for (const Neighbour& near : nearby.agents) add_contact(near);
    for (const Neighbour& near : nearby.unnoticed) {
      if (near.who->motion != MotionState::kBody) {
        add_contact(near);
        continue;
      }
      const Silhouette seen = substep_.pool.body_in(near.who->slot)
                                  .silhouette(agent_.self.position, agent_.self.radius);
      planes_.push_back({seen.normal, -std::max(seen.gap, 0.0) / substep_.seconds});
    }
  }

  void add_exposure(Vec2 desired_velocity) {
    if (avoids_exposure(agent_)) add_exposure_limits(agent_, desired_velocity, planes_);
  }

  void add_views(const NearbyMembers& nearby) {
    if (!avoids_exposure(agent_)) return;
    escape_ = add_view_limits(agent_, nearby, planes_);
  }

  /// Whether the limits so far keep the agent from stepping to the right.
  [[nodiscard]] bool hemmed() const {
    const Vec2 right = left_of(agent_.self.heading) * (-agent_.max_speed / 2);
    return std::ranges::any_of(planes_, [&](const HalfPlane& plane) {
      return dot(right, plane.normal) < plane.least - 0.3 * agent_.max_speed;
    });
  }

  /// Ends the hard limits, which standing still always meets. Later limits are relaxed on conflict.
  void end_firm() {
    firm_ = planes_.size();
    if (escape_ != Vec2{})
      planes_.push_back({unit(escape_), std::min(length(escape_), agent_.max_speed / 2)});
    if (parting_ == Vec2{}) return;
    const double speed = std::min(length(parting_) / kPartingSeconds, agent_.max_speed);
    planes_.push_back({unit(parting_), speed});
  }

  /// Bodies do not yield, so the agent does all the avoiding. Returns whether a hit is imminent.
  bool add_bodies(const NearbyMembers& nearby, double stop_seconds, bool avoids_standing) {
    const AgentProxy& self = agent_.self;
    bool pressed = false;
    for (const Neighbour& near : nearby.bodies) {
      const MovedBody& body = substep_.pool.body_in(near.who->slot);
      const Vec2 drift = near.who->velocity;
      add_sidestep(body, near);
      if (avoids_standing && body.stands()) {
        const Silhouette wall = body.silhouette(self.position, kWallRadius * self.radius);
        add({wall.normal, -wall.gap / kWallSeconds}, {});
        pressed = pressed || -dot(self.velocity, wall.normal) * kPartingSeconds > wall.gap;
        continue;
      }
      const Silhouette seen = body.silhouette(self.position, kElbowRoom * self.radius);
      double seconds = drift == Vec2{} ? std::clamp(stop_seconds, kWallSeconds, kHorizonSeconds)
                                       : kHorizonSeconds;
      if (seen.gap < 0) seconds = substep_.seconds;
      HalfPlane best{seen.normal, -seen.gap / std::max(seconds, substep_.seconds)};
      const Vec2 closing = course_of(self) - drift;
      for (const Vec2 normal : {left_of(seen.left), -left_of(seen.right)}) {
        const bool easier = dot(closing, normal) > dot(closing, best.normal) - best.least;
        if (seen.gap > 0 && easier) best = {normal, 0};
      }
      add(best, drift);
      pressed = pressed || dot(drift - self.velocity, seen.normal) * kPartingSeconds > seen.gap;
    }
    return pressed;
  }

  /// Oncoming agents share the avoidance equally. Of two going the same way, the rear agent avoids.
  void add_agents(const NearbyMembers& nearby, Vec2 desired_velocity, double stop_seconds) {
    const AgentProxy& self = agent_.self;
    const double seconds = std::clamp(stop_seconds, substep_.seconds, kHorizonSeconds);
    for (const Neighbour& near : nearby.agents) {
      const AgentProxy& other = *near.who;
      const double touch = self.radius + other.radius;
      if (near.distance < 1.02 * touch && other.motion != MotionState::kMoving) continue;
      if (other.motion != MotionState::kMoving) {
        // An agent with a claim goes straight on, and the others make way.
        if (self.claim == 0)
          add(obstacle_side(near, desired_velocity - other.velocity, 1.02 * touch,
                            std::min(seconds, kStandingSeconds)),
              other.velocity);
      } else if (overlaps(near) || stop_seconds < kFollowSeconds) {
        continue;
      } else if (dot(self.heading, other.heading) > kOncoming) {
        if (!leads(self, near)) continue;
        const double headway = is_slower(other, self.desired_velocity) ? kElbowRoom : kHeadway;
        const double lack = std::min(headway * touch - near.distance, 0.0);
        add({near.offset / -near.distance, lack / kFollowSeconds}, other.velocity);
      } else if (dot(near.offset, self.heading - other.heading) > 0 && !self.deadlocked) {
        const Vec2 closing = course_of(self) - course_of(other);
        const HalfPlane side = obstacle_side(near, closing, kElbowRoom * touch, seconds);
        if (self.hemmed == other.hemmed) {
          add({side.normal, side.least / 2}, (self.velocity + other.velocity) / 2);
        } else if (other.hemmed) {
          add(side, other.velocity);
        }
      }
    }
  }

  [[nodiscard]] Vec2 nearest(Vec2 desired_velocity) {
    return nearest_within(planes_, desired_velocity, agent_.max_speed);
  }

  /// The nearest velocity within the hard limits and the turn rate.
  [[nodiscard]] Vec2 make_safe(Vec2 velocity) {
    planes_.resize(firm_);
    if (squared(agent_.self.velocity) > squared(agent_.max_speed / 20)) {
      const double turn = kTurnRate * substep_.seconds;
      const double sine = turn / std::sqrt(1 + squared(turn));
      const Vec2 side = left_of(agent_.facing) * (sine / turn);
      planes_.push_back({agent_.facing * sine + side, 0});
      planes_.push_back({agent_.facing * sine - side, 0});
    }
    const auto allowed = [&] {
      const double rounding = 1e-8 * agent_.max_speed;
      return std::ranges::all_of(planes_, [&](const HalfPlane& plane) {
        return dot(velocity, plane.normal) >= plane.least - rounding;
      });
    };
    if (allowed()) return velocity;
    thread_local std::vector<HalfPlane> loosened;
    loosened.assign(planes_.begin(), planes_.end());
    velocity = nearest_within(loosened, velocity, agent_.max_speed);
    return allowed() ? velocity : Vec2{};  // Only rounding can make the limits infeasible.
  }

 private:
  /// An agent that a body would press against a wall leaves by whichever side has room.
  void add_sidestep(const MovedBody& body, const Neighbour& near) {
    const AgentProxy& self = agent_.self;
    const Silhouette seen = body.silhouette(self.position, self.radius);
    const double way_round = near.who->radius + self.radius;
    const double seconds = std::max(kHorizonSeconds, 2 * way_round / agent_.max_speed);
    const double retreat = std::max(dot(near.who->velocity, seen.normal), 0.0) * seconds - seen.gap;
    const auto has_room = [&](Vec2 move) {
      return agent_.nav_context().nav().clear(self.position, self.position + move,
                                              0.9 * self.radius);
    };
    if (retreat <= self.radius / 8 || has_room(seen.normal * std::min(retreat, 2 * way_round)))
      return;
    const Vec2 left = left_of(seen.normal);
    const Vec2 nearer = dot(near.offset, left) < 0 ? left : -left;
    for (const Vec2 side : {nearer, -nearer}) {
      if (!has_room(side * std::max(way_round + dot(near.offset, side), self.radius / 4))) continue;
      return planes_.push_back({side, agent_.max_speed / 2});
    }
  }

  void add_contact(const Neighbour& near) {
    const double rate = 0.5 / substep_.seconds;
    const double room = agent_.self.radius + near.who->radius;
    const double gap = near.distance - room;
    if (gap * rate >= agent_.max_speed) return;
    if (overlaps(near)) {
      parting_ = parting_ + parting_direction(agent_.self, near) * (0.05 * room - gap);
    } else {
      planes_.push_back({near.offset / -near.distance, -std::max(gap, 0.0) * rate});
    }
  }

  /// `plane` limits the velocity relative to `drift`.
  void add(const HalfPlane& plane, Vec2 drift) {
    planes_.push_back({plane.normal, plane.least + dot(drift, plane.normal)});
  }

  [[nodiscard]] bool overlaps(const Neighbour& near) const {
    return near.distance < 0.99 * (agent_.self.radius + near.who->radius);
  }

  static std::vector<HalfPlane>& scratch() {
    thread_local std::vector<HalfPlane> planes;
    return planes;
  }

  Agent& agent_;
  const Substep& substep_;
  std::vector<HalfPlane>& planes_ = scratch();
  std::size_t firm_ = 0;
  Vec2 escape_;   ///< The velocity out of the views that the agent has entered.
  Vec2 parting_;  ///< Away from overlapping agents, scaled by the depth of overlap.
};

}  // namespace

Vec2 avoid_collisions(Agent& agent, const AvoidanceRequest& course, const Substep& substep,
                      const NearbyMembers& nearby) {
  const auto [desired_velocity, stop_seconds, unbent_velocity, avoids_bodies] = course;
  Limits limits(agent, substep);
  if (!agent.traversal || agent.last_fit) limits.add_walls();
  const bool alone = nearby.agents.empty() && nearby.bodies.empty();
  const bool dodges = std::ranges::any_of(nearby.bodies, [&](const Neighbour& near) {
    return !course.avoids_bodies || !substep.pool.body_in(near.who->slot).stands();
  });
  if (!nearby.agents.empty() && !dodges && desired_velocity != Vec2{})
    limits.add_exposure(unbent_velocity);
  if (!agent.traversal && !dodges) limits.add_views(nearby);
  const bool hemmed = !alone && limits.hemmed();
  limits.add_contacts(nearby);
  limits.end_firm();
  const bool pressed = limits.add_bodies(nearby, stop_seconds, avoids_bodies);
  // An agent that wants to stay put does not avoid. Others go round it, or ask for room.
  if (desired_velocity != Vec2{} && stop_seconds > 0)
    limits.add_agents(nearby, desired_velocity, stop_seconds);

  agent.self.hemmed = hemmed;
  const Vec2 before = agent.self.velocity;
  const Vec2 best = limits.nearest(desired_velocity);
  const double most_change = pressed ? kInfinity : agent.max_acceleration * substep.seconds;
  const bool within_reach = squared(best - before) <= squared(most_change);
  return limits.make_safe(within_reach ? best : before + capped(best - before, most_change));
}

}  // namespace skulk
