#include "server/engine/crowd/avoidance/traffic.hpp"

namespace skulk {
namespace {

// In sums of the two radii.
constexpr double kPersonalSpace = 1.4;
constexpr double kVeerDistance = 3;

constexpr double kPush = 1.8;  ///< The push on contact, relative to the desired speed.
constexpr double kPushFromBehind = 0.3;
constexpr double kSharpestVeer = radians(85);
constexpr double kVeerSeconds = 0.5;
constexpr double kVeerPassedOn = 0.9;
/// An agent that will stop within this time does not overtake.
constexpr double kOvertakeSeconds = 3;

/// The desired velocity, turned to pass the nearest agent ahead that goes the same way at a much
/// lower pace of its own. Unchanged if neither side has room.
Vec2 overtake(const Agent& agent, const Intent& intent, const NearbyMembers& nearby) {
  const AgentProxy& self = agent.self;
  if (intent.horizon < kOvertakeSeconds) return intent.desired_velocity;
  const double speed = length(intent.desired_velocity);
  const Neighbour* slow = nullptr;
  double room = 0;
  for (const Neighbour& near : nearby.agents) {
    const AgentProxy& other = *near.who;
    if (!is_slower(other, intent.desired_velocity) || other.motion != MotionState::kMoving ||
        dot(self.heading, other.heading) < 0.8)
      continue;
    const double wanted = kPersonalSpace * (self.radius + other.radius);
    const double ahead = dot(near.offset, other.heading);
    if (ahead > -wanted / 2 &&
        ahead < intent.horizon * (speed - length(other.desired_velocity)) - wanted &&
        std::abs(cross(other.heading, near.offset)) < 1.2 * wanted &&
        (slow == nullptr || near.distance < slow->distance)) {
      slow = &near;
      room = wanted;
    }
  }
  if (slow == nullptr) return intent.desired_velocity;
  const Vec2 forward = slow->who->heading;
  const double left = cross(slow->offset, forward);
  const double ahead = dot(slow->offset, forward);
  const double nearer = left < 0 ? -1 : 1;
  for (const double hand : {nearer, -nearer}) {
    const Vec2 beside = slow->who->position + left_of(slow->who->heading) *
                                                  (hand * 1.05 * (self.radius + slow->who->radius));
    const Vec2 further = beside + forward * room;
    if (!agent.nav_context().nav().clear(beside, further, agent.params().body.least) ||
        !agent.nav_context().nav().clear(self.position, beside, agent.params().body.least))
      continue;
    // Head for a line beside the slow agent, so as to reach the line on catching up.
    const double closing = speed - length(slow->who->desired_velocity);
    const double seconds = std::max((ahead - room) / closing, room / speed);
    return unit(forward * speed + left_of(forward) * ((hand * room - left) / seconds)) * speed;
  }
  return intent.desired_velocity;
}

}  // namespace

Vec2 join_traffic(Agent& agent, const Intent& intent, const NearbyMembers& nearby, double seconds) {
  AgentProxy& self = agent.self;
  Vec2 push;
  double veer = 0;
  // Factors of 0 or 1 replace branches here, which would be mispredicted half of the time.
  for (const Neighbour& near : nearby.agents) {
    const AgentProxy& other = *near.who;
    const double spacing = near.distance / (self.radius + other.radius);
    const auto ahead = static_cast<double>(dot(near.offset, self.heading) > 0.3 * near.distance);
    if (other.motion != MotionState::kMoving || spacing == 0) {
      if (intent.circles && other.motion == MotionState::kResting) veer = std::max(veer, ahead);
      continue;
    }
    const double alike = dot(self.heading, other.heading);
    const double cause = std::max(static_cast<double>(alike < -0.3), kVeerPassedOn * other.veer);
    veer = std::max(veer, ahead * static_cast<double>(spacing < kVeerDistance) * cause);
    const double depth =
        std::clamp((kPersonalSpace - spacing) * (1 / (kPersonalSpace - 1)), 0.0, 1.0);
    const double follows =
        static_cast<double>(alike > kOncoming) * static_cast<double>(!leads(self, near));
    const double fraction = 1 - follows * (1 - kPushFromBehind);
    push = push - near.offset * (fraction * squared(depth) / near.distance);
  }
  self.veer += static_cast<float>((veer - self.veer) * seconds / kVeerSeconds);
  if (self.veer < 0.01F && veer == 0) self.veer = 0;
  const bool crawls =
      dot(self.velocity, intent.desired_velocity) < 0.5 * squared(intent.desired_velocity);
  double& jammed = agent.jam_timers.jammed;
  jammed = std::max(jammed + (crawls ? (self.veer > 0.05F ? seconds : 0) : -seconds), 0.0);
  const Vec2 desired_velocity = overtake(agent, intent, nearby);
  if (self.veer == 0 && push == Vec2{}) return desired_velocity;

  // The last steps to a goal are taken straight.
  const double heed = std::clamp(intent.horizon - 0.5, 0.0, 1.0);
  const double speed = length(intent.desired_velocity);
  const double slowed =
      std::clamp(1 - dot(self.velocity, intent.desired_velocity) / squared(speed), 0.0, 1.0);
  // tan(angle / 2) gives the angle's sine and cosine, and is close enough to angle / 2.
  const double half = self.hemmed || agent.move_task.hold != Hold::kNone
                          ? 0
                          : 0.6 * kSharpestVeer * self.veer * slowed * heed;
  const Vec2 right = Vec2{1 - squared(half), -2 * half} / (1 + squared(half));
  return capped(rotated(desired_velocity, right) + push * (kPush * heed * speed), speed);
}

}  // namespace skulk
