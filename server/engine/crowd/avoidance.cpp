#include "server/engine/crowd/avoidance.hpp"

#include "server/engine/crowd/half_planes.hpp"
#include "server/engine/crowd/shade.hpp"

namespace skulk {
namespace {

constexpr double kWallSeconds = 0.12;
/// The share of its radius that an agent keeps from walls, so that it passes an exact fit.
constexpr double kWallRadius = 0.99;
/// The room that it likes to have from others, as a share of their radii.
constexpr double kElbowRoom = 1.06;
constexpr double kPartingSeconds = 0.15;
/// A moving agent turns no faster, in radians a second. It slows down instead, and never wiggles.
constexpr double kTurnRate = radians(540);
/// Two who would pass on the left by less than this share of their radii keep right instead.
constexpr double kKeepRight = 0.25;

/// The velocity that an agent is taken to keep. Its wish has a part, so that two who have slowed
/// down face to face still see that they must step aside.
Vec2 course_of(const Presence& agent) { return (agent.velocity + agent.wish) * 0.5; }

/// The side of the velocity obstacle of `near` that is nearest to their relative course. `share` is
/// the part of the change that this agent makes.
HalfPlane reciprocal_plane(const Presence& self, const Neighbour& near, double share,
                           double seconds) {
  const Vec2 own = course_of(self);
  const Vec2 closing = own - course_of(*near.who);
  const Vec2 towards = near.offset / near.distance;
  const double room = kElbowRoom * (self.radius + near.who->radius);
  if (near.distance <= room) {
    const double lack = (room - near.distance) / seconds + dot(closing, towards);
    return {-towards, share * lack - dot(own, towards)};
  }
  const Vec2 from_cap = closing - near.offset / seconds;
  const double depth = dot(from_cap, near.offset);
  if (depth < 0 && squared(depth) > squared(room) * squared(from_cap)) {
    const double size = length(from_cap);
    const Vec2 normal = from_cap / size;
    return {normal, dot(own, normal) + share * (room / seconds - size)};
  }
  const double miss = cross(near.offset, closing);
  const double hand =
      miss > 0 && squared(miss) > squared(kKeepRight * room) * squared(closing) ? 1 : -1;
  const double sine = room / near.distance;
  const Vec2 normal = left_of(towards) * (hand * std::sqrt(1 - squared(sine))) - towards * sine;
  return {normal, dot(own, normal) - share * dot(closing, normal)};
}

/// How much of the avoiding of `other` falls to an agent.
double share_of(const Presence& self, const Presence& other) {
  if (self.claim != other.claim) return self.claim > other.claim ? 0 : 1;
  return other.manner == Manner::kResting ? 1 : 0.5;
}

/// Agents on one spot leave it as if they stood on a circle round it.
Vec2 parting_direction(const Presence& self, const Neighbour& near) {
  if (near.distance > 0) return -near.offset / near.distance;
  constexpr double kGoldenAngle = 2.399963229728653;
  return unit(direction(kGoldenAngle * self.slot) - direction(kGoldenAngle * near.who->slot));
}

/// The half-planes of one agent in one moment.
class Limits {
 public:
  Limits(Agent& agent, const Moment& moment) : agent_(agent), moment_(moment) { planes_.clear(); }

  void add_walls() {
    const Presence& self = agent_.self;
    const double seconds = std::max(kWallSeconds, moment_.seconds);
    const double radius = kWallRadius * self.radius;
    const double reach = agent_.max_speed * seconds;
    for (const Segment& wall :
         agent_.walls.around(agent_.habitat().ground(), self.position, radius, reach)) {
      const Vec2 out = self.position - wall.nearest(self.position);
      if (squared(out) >= squared(radius + reach) || out == Vec2{}) continue;
      const double away = length(out);
      planes_.push_back({out / away, std::min(radius - away, 0.0) / seconds});
    }
  }

  /// Also notes those that it overlaps already.
  void add_contacts(const Company& company) {
    const Presence& self = agent_.self;
    const double rate = 0.5 / moment_.seconds;
    for (const Neighbour& near : company.agents) {
      const double room = self.radius + near.who->radius;
      const double gap = near.distance - room;
      if (gap * rate >= agent_.max_speed) continue;
      if (overlaps(near)) {
        parting_ = parting_ + parting_direction(self, near) * (0.05 * room - gap);
      } else {
        planes_.push_back({near.offset / -near.distance, -std::max(gap, 0.0) * rate});
      }
    }
  }

  /// It may stray no further towards the light than it wishes to go.
  void add_shade(Vec2 wish) {
    if (parting_ != Vec2{} || !keeps_to_shade(agent_)) return;
    if (const std::optional<Vec2> light = towards_light(agent_, wish)) {
      planes_.push_back({-*light, -std::max(dot(wish, *light), 0.0)});
    }
  }

  /// Those so far are met by standing still. The rest give way to them.
  void end_firm() {
    firm_ = planes_.size();
    if (parting_ == Vec2{}) return;
    const double speed = std::min(length(parting_) / kPartingSeconds, agent_.max_speed);
    planes_.push_back({unit(parting_), speed});
  }

  /// A body does not yield, so the agent does all. Returns whether one is about to hit it.
  bool add_bodies(const Company& company, double stop_seconds) {
    const Presence& self = agent_.self;
    bool pressed = false;
    for (const Neighbour& near : company.bodies) {
      const Vec2 drift = near.who->velocity;
      const Silhouette seen =
          moment_.roll.body_in(near.who->slot).silhouette(self.position, kElbowRoom * self.radius);
      double seconds = drift == Vec2{} ? std::min(stop_seconds, kHorizonSeconds) : kHorizonSeconds;
      if (seen.gap < 0) seconds = moment_.seconds;
      HalfPlane best{seen.normal, -seen.gap / std::max(seconds, moment_.seconds)};
      const Vec2 closing = course_of(self) - drift;
      for (const Vec2 normal : {left_of(seen.left), -left_of(seen.right)}) {
        const bool easier = dot(closing, normal) > dot(closing, best.normal) - best.least;
        if (seen.gap > 0 && easier) best = {normal, 0};
      }
      planes_.push_back({best.normal, best.least + dot(drift, best.normal)});
      pressed = pressed || dot(drift - self.velocity, seen.normal) * kPartingSeconds > seen.gap;
    }
    return pressed;
  }

  void add_agents(const Company& company, double stop_seconds) {
    const Presence& self = agent_.self;
    const double stopping = std::clamp(stop_seconds, moment_.seconds, kHorizonSeconds);
    for (const Neighbour& near : company.agents) {
      const double share = share_of(self, *near.who);
      if (share == 0 || overlaps(near)) continue;
      const bool still = near.who->manner == Manner::kResting;
      if (still && near.distance < kElbowRoom * (self.radius + near.who->radius)) continue;
      planes_.push_back(reciprocal_plane(self, near, share, still ? stopping : kHorizonSeconds));
    }
  }

  [[nodiscard]] Vec2 nearest(Vec2 wish) { return nearest_within(planes_, wish, agent_.max_speed); }

  /// The nearest velocity within the firm limits to which the agent can turn.
  [[nodiscard]] Vec2 make_safe(Vec2 velocity) {
    planes_.resize(firm_);
    if (squared(agent_.self.velocity) > squared(agent_.max_speed / 16)) {
      const double turn = kTurnRate * moment_.seconds;
      const double sine = turn / std::sqrt(1 + squared(turn));
      const Vec2 side = left_of(agent_.facing) * (sine / turn);
      planes_.push_back({agent_.facing * sine + side, 0});
      planes_.push_back({agent_.facing * sine - side, 0});
    }
    const std::size_t count = planes_.size();
    thread_local std::vector<HalfPlane> loosened;
    loosened.assign(planes_.begin(), planes_.end());
    velocity = nearest_within(loosened, velocity, agent_.max_speed);
    // Only rounding can have made one of these impossible.
    for (std::size_t i = 0; i < count; ++i) {
      if (loosened[i].least != planes_[i].least) return {};
    }
    return velocity;
  }

 private:
  [[nodiscard]] bool overlaps(const Neighbour& near) const {
    return near.distance < 0.99 * (agent_.self.radius + near.who->radius);
  }

  static std::vector<HalfPlane>& scratch() {
    thread_local std::vector<HalfPlane> planes;
    return planes;
  }

  Agent& agent_;
  const Moment& moment_;
  std::vector<HalfPlane>& planes_ = scratch();
  std::size_t firm_ = 0;
  Vec2 parting_;  ///< Away from those that it overlaps, by how deep that is.
};

}  // namespace

Vec2 avoid_collisions(Agent& agent, const Courtesy& courtesy, double stop_seconds,
                      const Moment& moment, const Company& company) {
  Limits limits(agent, moment);
  if (!agent.passage) limits.add_walls();
  limits.add_contacts(company);
  const bool alone = company.agents.empty() && company.bodies.empty();
  if (!alone && company.bodies.empty() && courtesy.wish != Vec2{}) limits.add_shade(courtesy.wish);
  limits.end_firm();
  const bool pressed = limits.add_bodies(company, stop_seconds);
  // One that wants to stay where it is leaves it to others to go round, or to ask for room.
  if (courtesy.wish != Vec2{} && !courtesy.gives_way) limits.add_agents(company, stop_seconds);

  const Vec2 before = agent.self.velocity;
  const Vec2 best = limits.nearest(courtesy.wish);
  const double most_change = pressed ? kInfinity : agent.max_acceleration * moment.seconds;
  const bool within_reach = squared(best - before) <= squared(most_change);
  return limits.make_safe(within_reach ? best : before + capped(best - before, most_change));
}

}  // namespace skulk
