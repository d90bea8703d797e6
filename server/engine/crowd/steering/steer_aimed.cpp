// The behaviours that have a target.

#include "server/engine/crowd/steering/behaviours.hpp"

namespace skulk {
namespace {

constexpr double kRetargetSeconds = 0.25;
/// The longest time for which a target's course is extrapolated.
constexpr double kForesightSeconds = 3;

Handle nearest_of(Team team, double range, const SteeringContext& steerer) {
  constexpr std::size_t kSmallTeam = 64;
  const Neighbours& everyone = steerer.substep.neighbours;
  std::optional<std::uint32_t> nearest;
  double least = kInfinity;
  const auto consider = [&](const AgentProxy& other) {
    const double away = squared(other.position - steerer.position());
    if (other.team != team || away >= least || other.slot == steerer.agent.self.slot) return;
    least = away;
    nearest = other.slot;
  };
  const std::span<const std::uint32_t> members = everyone.members_of(team);
  if (members.size() > kSmallTeam && range < kInfinity) {
    everyone.visit_within(steerer.position(), range, consider);
  } else {
    for (const std::uint32_t slot : members) consider(everyone[slot]);
  }
  return nearest ? steerer.substep.pool.handle_in(*nearest) : 0;
}

std::optional<AgentProxy> target_of(const steer::Aimed& aim, const SteeringContext& steerer) {
  if (const Vec2* point = std::get_if<Vec2>(&aim.target)) return AgentProxy{.position = *point};
  const Substep& substep = steerer.substep;
  Handle& handle = steerer.memory.target;
  if (const auto* named = std::get_if<steer::Named>(&aim.target)) {
    handle = substep.pool.handle_of(named->id);
  } else if (!substep.pool.slot_of(handle) || substep.due(steerer.agent, kRetargetSeconds)) {
    handle =
        nearest_of(team_named(std::get<steer::NearestOf>(aim.target).team), aim.range, steerer);
  }
  const std::optional<std::uint32_t> slot = substep.pool.slot_of(handle);
  if (!slot || *slot == steerer.agent.self.slot) return std::nullopt;
  return substep.neighbours[*slot];
}

/// The seconds that an agent at `speed` needs to intercept a target that keeps its course.
double meeting_time(Vec2 offset, Vec2 velocity, double speed) {
  const double drift = dot(offset, velocity);
  const double square = squared(drift) + (squared(speed) - squared(velocity)) * squared(offset);
  const double rate = square >= 0 ? std::sqrt(square) - drift : 0;
  return rate > 0 ? squared(offset) / rate : kInfinity;
}

SteeringOutput follow(const AgentProxy& leader, double gap, const SteeringContext& steerer) {
  const Vec2 offset = steerer.position() - leader.position;
  const Vec2 forward = unit(leader.velocity);
  const double touching = leader.radius + steerer.agent.self.radius;
  const double lane = 1.5 * touching;
  const double left = cross(forward, offset);
  const double ahead = dot(forward, offset);
  if (ahead > 0 && ahead < lane + length(leader.velocity) && std::abs(left) < lane) {
    return {left_of(forward) * std::copysign(steerer.speed, left), 1};
  }
  if (forward == Vec2{}) return {steerer.arrive_at(leader.position, 1.1 * touching + gap), 1};
  const Vec2 place = leader.position - forward * (1.1 * touching + gap);
  return {capped(leader.velocity + (place - steerer.position()) * 2, steerer.speed), 1};
}

/// Records whether a wall or a standing body blocks the straight line to a target.
void check_way(const AgentProxy& target, const SteeringContext& steerer) {
  const Agent& agent = steerer.agent;
  SteeringMemory& memory = steerer.memory;
  if (steerer.substep.due(agent, kRetargetSeconds) && target.motion != MotionState::kAbsent) {
    const NavGroup& nav_group = *agent.nav_group;
    const bool heeds_bodies = nav_group.with_bodies &&
                              (!agent.has_eyes || agent.jam_timers.hindered > 0 || agent.pursuit);
    const Vec2 offset = target.position - steerer.position();
    const double way = length(offset) - 1.1 * (target.radius + agent.self.radius);
    memory.blocked =
        agent.nav_context().nav().parted(steerer.position(), target.position) ||
        (way > 0 && !(heeds_bodies ? *nav_group.with_bodies : agent.nav_context())
                         .nav()
                         .clear(steerer.position(), steerer.position() + unit(offset) * way,
                                0.9 * agent.self.radius));
  }
  if (memory.blocked) memory.blocked_target = target.position;
}

}  // namespace

SteeringOutput urge_of(const steer::Aimed& aim, const SteeringContext& steerer) {
  using Kind = steer::Aimed::Kind;
  const std::optional<AgentProxy> target = target_of(aim, steerer);
  if (!target) return {};
  const Vec2 offset = target->position - steerer.position();
  const double away = length(offset);
  if (away > aim.range) return {};
  if (aim.kind != Kind::kFlee && aim.kind != Kind::kEvade) check_way(*target, steerer);
  if (const std::optional<Vec2>& along = steerer.memory.path_velocity) {
    return {capped(*along, steerer.speed), 1};
  }
  // Fear fades out over the last quarter of the range, so that an agent does not dither at the
  // edge.
  const double fear = std::min(4 * (1 - away / aim.range), 1.0);
  const auto from = [&](Vec2 place) {
    return (place == Vec2{} ? steerer.agent.facing : -unit(place)) * steerer.speed;
  };
  switch (aim.kind) {
    case Kind::kSeek:
      return {capped(offset / steerer.substep.seconds, steerer.speed), 1};
    case Kind::kFlee:
      return {from(offset), fear};
    case Kind::kArrive: {
      const double touching = target->radius > 0 ? target->radius + steerer.agent.self.radius : 0;
      return {steerer.arrive_at(target->position, 1.1 * touching + aim.gap), 1};
    }
    case Kind::kPursue: {
      const double meeting = meeting_time(offset, target->velocity, steerer.speed);
      const double seconds = meeting < kInfinity ? meeting : away / steerer.speed;
      const Vec2 place = offset + target->velocity * std::min(seconds, kForesightSeconds);
      return {capped(place / steerer.substep.seconds, steerer.speed), 1};
    }
    case Kind::kEvade: {
      // Predict only until the threat has come halfway, or the agent would flee into the threat.
      const double seconds = away / (steerer.speed + 2 * length(target->velocity));
      return {from(offset + target->velocity * std::min(seconds, kForesightSeconds)), fear};
    }
    case Kind::kFollowLeader:
      return follow(*target, aim.gap, steerer);
  }
  return {};
}

}  // namespace skulk
