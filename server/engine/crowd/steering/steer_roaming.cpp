// The behaviours that move an agent through the level without a target.

#include <bit>

#include "server/engine/core/noise.hpp"
#include "server/engine/crowd/flow_field/flow_field.hpp"
#include "server/engine/crowd/steering/behaviours.hpp"
#include "server/engine/geometry/ring.hpp"
#include "server/engine/nav/features/sweep.hpp"

namespace skulk {
namespace {

constexpr double kRayRadii = 3;

/// Steers along a surface, on the side that `heading` leans to. Higher urgency turns further away.
SteeringOutput glance_off(Vec2 normal, Vec2 heading, double urgency, double speed) {
  const Vec2 along = left_of(normal) * (cross(normal, heading) >= 0 ? 1 : -1);
  return {unit(along + normal * (urgency / 2)) * speed, urgency};
}

}  // namespace

// The turn rate is a random walk that decays within about a second.
SteeringOutput urge_of(const steer::Wander& wander, const SteeringContext& steerer) {
  const Agent& agent = steerer.agent;
  const Substep& substep = steerer.substep;
  double& turn = steerer.memory.turn;
  const double jolt =
      1.5 * std::sqrt(substep.seconds) *
      (2 * noise(substep.seed, agent.handle, std::bit_cast<std::uint64_t>(substep.time)) - 1);
  turn = std::clamp(turn * (1 - substep.seconds) + jolt, -1.0, 1.0);
  // A blocked agent rotates its heading until it finds a way.
  constexpr double kLookRound = radians(360);
  const bool blocked = agent.jam_timers.halted > 0;
  const double rate = blocked ? kLookRound : turn * radians(wander.turn_degrees_per_second);
  Vec2& heading = steerer.memory.heading;
  heading = rotated(blocked ? heading : agent.facing, direction(rate * substep.seconds));
  return {heading * steerer.speed, 1};
}

SteeringOutput urge_of(const steer::FollowPath& track, const SteeringContext& steerer) {
  const Polyline& points = track.points;
  const std::size_t legs = points.size() - (track.loop ? 0 : 1);
  const auto leg_at = [&](std::size_t index) {
    return Segment{points[index % legs], points[(index % legs + 1) % points.size()]};
  };
  // 0 means no leg yet: the agent joins the track at the nearest leg.
  std::size_t& next = steerer.memory.leg;
  if (next == 0 || next > legs) {
    next = 1;
    for (std::size_t i = 1; i < legs; ++i) {
      if (leg_at(i).squared_distance(steerer.position()) <
          leg_at(next - 1).squared_distance(steerer.position())) {
        next = i + 1;
      }
    }
  }
  const double reach = steerer.agent.self.radius + steerer.speed / 4;
  const Segment leg = leg_at(next - 1);
  const Vec2 foot = leg.nearest(steerer.position());
  const bool last = !track.loop && next == legs;
  const bool near_end = distance(foot, leg.to) <= reach;
  if (near_end && last) return {steerer.arrive_at(leg.to), 1};
  if (near_end && distance(steerer.position(), leg.to) <= 2 * reach) next = next % legs + 1;
  const Vec2 aim = near_end ? leg.to : foot + unit(leg.to - leg.from) * reach;
  const Vec2 way = unit(aim - steerer.position());
  return {way * (last ? length(steerer.arrive_at(leg.to)) : steerer.speed), 1};
}

SteeringOutput urge_of(const steer::FollowField& /*follow*/, const SteeringContext& steerer) {
  const auto guidance = steerer.memory.field->guidance(
      steerer.position(), steerer.agent.self.radius, steerer.substep.neighbours);
  if (!guidance) return {};
  return {steerer.arrive_at(steerer.position() + guidance->direction * guidance->remaining,
                            guidance->slack),
          1};
}

SteeringOutput urge_of(const steer::StayWithin& stay, const SteeringContext& steerer) {
  const Agent& agent = steerer.agent;
  if (const Vec2 at = steerer.position(); !encloses(stay.area, at)) {
    return {unit(nearest_on(stay.area, at) - at) * steerer.speed, 1};
  }
  // The agent begins to turn while it still has several times its stopping distance.
  const double margin =
      agent.self.radius + steerer.speed * (0.5 + 2 * steerer.speed / agent.max_acceleration);
  Vec2 inward;
  double urgency = 0;
  for (std::size_t i = 0; i < stay.area.size(); ++i) {
    const Segment side = edge_of(stay.area, i);
    const Vec2 off = steerer.position() - side.nearest(steerer.position());
    const double depth = std::max(1 - length(off) / margin, 0.0);
    inward = inward + unit(off) * depth;
    urgency = std::max(urgency, std::min(2 * depth, 1.0));
  }
  if (urgency == 0 || dot(agent.facing, unit(inward)) > 0.4) return {};
  return glance_off(unit(inward), agent.facing, urgency, steerer.speed);
}

SteeringOutput urge_of(const steer::AvoidObstacles& ray, const SteeringContext& steerer) {
  const Agent& agent = steerer.agent;
  const AgentProxy& self = agent.self;
  const auto urgency_at = [](double fraction) { return std::clamp(2 * (1 - fraction), 0.0, 1.0); };
  SteeringOutput urge;
  const double reach = length(self.velocity) * ray.seconds;
  if (reach > 0) {
    const NavQuery& nav = agent.nav_context().nav();
    // The cast is wider than the agent, so that the agent does not end up scraping along a wall.
    const double room = nav.clearance(self.position, self.position, kRayRadii * self.radius);
    const Body body = nav.map().body(0.98 * room);
    const auto cast = [&](Vec2 ray_to) {
      return sweep(nav, body, self.position, self.position + ray_to);
    };
    if (const auto hit = cast(agent.facing * reach)) {
      const double urgency = urgency_at(hit->distance / reach);
      urge = glance_off(hit->normal, agent.facing, urgency, steerer.speed);
      // In a corner, the deflected direction is blocked too.
      const auto next = cast(unit(urge.velocity) * reach);
      if (next && dot(next->normal, hit->normal) < 0.7) {
        urge.velocity = unit(hit->normal + next->normal) * steerer.speed;
      }
    }
  }
  thread_local std::vector<Neighbour> bodies;
  bodies.clear();
  steerer.substep.neighbours.find_bodies(self, reach + self.radius, ray.seconds, bodies);
  for (const Neighbour& near : bodies) {
    const Silhouette seen =
        steerer.substep.pool.body_in(near.who->slot).silhouette(self.position, 2 * self.radius);
    const Vec2 closing = self.velocity - near.who->velocity;
    if (!seen.hit_by(closing, ray.seconds) || dot(closing, seen.normal) >= 0) continue;
    const double urgency = urgency_at(seen.gap / (-dot(closing, seen.normal) * ray.seconds));
    if (urgency <= urge.urgency) continue;
    const Vec2 side = cross(near.offset, closing) > 0 ? seen.left : seen.right;
    const Vec2 past = unit(side + seen.normal * (urgency / 8)) * length(closing);
    urge = {unit(near.who->velocity + past) * steerer.speed, urgency};
  }
  return urge;
}

}  // namespace skulk
