// The actions of guards, which do not mind being seen.

#include "server/engine/ai/behaviour_tree/tick_context.hpp"
#include "server/engine/ai/perception/search_plan.hpp"
#include "server/engine/geometry/ring.hpp"
#include "server/engine/nav/features/endpoints.hpp"

namespace skulk::act {
namespace {

enum Stage : std::uint16_t { kChoosing, kGoing, kLooking };

constexpr double kRoamSeconds = 6;
constexpr double kStartleSeconds = 0.6;
/// The probability map changes as guards look, so a search goal expires after this long.
constexpr double kMapSeconds = 2;

void begin(Stage stage, Vec2 place, NodeState& progress, const TickContext& context) {
  progress.stage = stage;
  progress.since = context.now;
  progress.place = place;
}

/// Looks to the left, and then to the right, of the direction in `progress.place`.
NodeStatus look_round(const NodeState& progress, TickContext& context) {
  constexpr double kDegrees = 70;
  constexpr double kSecondsEach = 1;
  const double seconds = context.now - progress.since;
  context.output.look_degrees =
      degrees_of(progress.place) + (seconds < kSecondsEach ? kDegrees : -kDegrees);
  return seconds < 2.5 * kSecondsEach ? NodeStatus::kRunning : NodeStatus::kSuccess;
}

/// Goes to `progress.place`, and looks round there.
NodeStatus visit(double pace, NodeState& progress, TickContext& context, bool or_near) {
  if (progress.stage == kGoing) {
    const NodeStatus outcome = context.go({progress.place, pace}, or_near);
    if (outcome == NodeStatus::kRunning || (outcome == NodeStatus::kFailure && !or_near))
      return outcome;
    begin(kLooking, direction(radians(context.agent.gaze_degrees)), progress, context);
  }
  return look_round(progress, context);
}

/// A random point where the agent fits, inside `box`, and inside `ring` unless the ring is empty.
std::optional<Vec2> random_place(const Box& box, const Ring& ring, TickContext& context) {
  constexpr int kTries = 32;
  const NavQuery& nav = context.agent.nav_context().nav();
  const Box free{context.world.bounds.nearest(box.min), context.world.bounds.nearest(box.max)};
  for (int i = 0; i < kTries; ++i) {
    const Vec2 point{std::lerp(free.min.x, free.max.x, context.draw()),
                     std::lerp(free.min.y, free.max.y, context.draw())};
    const std::optional<Location> place = nav.map().locate(point);
    if (place && nav.fits(*place, context.agent.params().body) &&
        (ring.empty() || encloses(ring, point))) {
      return point;
    }
  }
  return std::nullopt;
}

/// Keeps the current destination unless `place` differs enough from it, which saves replanning. The
/// tolerance grows with the distance.
Vec2 steady(Vec2 place, const NodeState& progress, const TickContext& context) {
  const double slack =
      std::max(context.agent.self.radius / 2, distance(place, context.position()) / 8);
  return progress.stage == kGoing && distance(place, progress.place) < slack ? progress.place
                                                                             : place;
}

/// The far end of the nearest usable link at which the enemy vanished.
std::optional<Vec2> beyond_link(const Contact& enemy, const TickContext& context) {
  const NavQuery& nav = context.agent.nav_context().nav();
  double nearest = link_reach(enemy.radius, enemy.velocity);
  std::vector<OffMeshArc> link_arcs;
  for (const Link& link : nav.overlay().links()) {
    if (std::min(distance(link.from, enemy.place), distance(link.to, enemy.place)) < nearest) {
      append_link_arcs(nav, link, context.agent.self.radius, link_arcs);
    }
  }
  std::optional<Vec2> beyond;
  for (const OffMeshArc& link_arc : link_arcs) {
    const Vec2 offset = link_arc.from.place.point - enemy.place;
    const bool was_leaving = dot(offset, enemy.velocity) < 0 &&
                             dot(link_arc.to.place.point - enemy.place, enemy.velocity) < 0;
    if (length(offset) >= nearest || was_leaving) continue;
    nearest = length(offset);
    beyond = link_arc.to.place.point;
  }
  return beyond;
}

/// The enemy's predicted position after `seconds`, or its last known one if a wall is in the way.
Vec2 ahead_of(const Contact& enemy, double seconds, const TickContext& context) {
  if (const auto beyond = enemy.unseen > 0 ? beyond_link(enemy, context) : std::nullopt)
    return *beyond;
  const Vec2 ahead = enemy.place + enemy.velocity * seconds;
  return context.agent.nav_context().nav().clear(enemy.place, ahead, context.agent.self.radius)
             ? ahead
             : enemy.place;
}

std::optional<Vec2> likeliest_place(const TeamKnowledge& knowledge, TickContext& context) {
  std::vector<Vec2> taken;
  for (const auto& [handle, other] : context.minds) {
    if (other.search_goal && handle != context.agent.handle &&
        context.substep.pool.agent(handle)->self.team == context.agent.self.team) {
      taken.push_back(*other.search_goal);
    }
  }
  const Contact* enemy = context.focus();
  const std::vector<float> odds =
      knowledge.probabilities(enemy != nullptr ? std::span(&enemy->enemy, 1) : knowledge.enemies());
  const double sight = context.agent.spec->eyes.value_or(Eyes()).range;
  const std::optional<int> start =
      knowledge.occupancy_grid().cell_of(context.position(), context.world.corridors);
  if (!start) return std::nullopt;
  return best_to_search(knowledge.occupancy_grid(), odds, *start,
                        std::min(sight, context.world.bounds.longer_side() / 4), taken);
}

/// A search goal for a team without a probability map: first where the enemy was heading, and then
/// random points in a growing area round its last known position.
std::optional<Vec2> guessed_place(TickContext& context) {
  const Contact* enemy = context.focus();
  if (enemy != nullptr && context.mind.searched != enemy->place) {
    context.mind.searched = enemy->place;
    return ahead_of(*enemy, 1, context);
  }
  const Vec2 middle = enemy != nullptr ? enemy->place : context.position();
  const double seconds =
      std::clamp(enemy != nullptr ? enemy->unseen / 3 : kRoamSeconds, 1.0, kRoamSeconds);
  return random_place(Box{middle, middle}.grown(seconds * context.agent.max_speed), {}, context);
}

}  // namespace

NodeStatus patrol(double pace, NodeState& progress, TickContext& context) {
  const Agent& agent = context.agent;
  const std::vector<Waypoint>& route = agent.spec->route;
  if (route.empty()) return NodeStatus::kFailure;
  std::optional<std::size_t>& next = context.mind.waypoint;
  if (!next || *next >= route.size()) {
    const auto away = [&](const Waypoint& waypoint) {
      return squared(waypoint.position - context.position());
    };
    next = std::ranges::min_element(route, {}, away) - route.begin();
  }
  const Waypoint& waypoint = route[*next];
  if (progress.stage != kLooking) {
    if (context.go({waypoint.position, pace}, true) == NodeStatus::kRunning)
      return NodeStatus::kRunning;
    begin(kLooking, {}, progress, context);
  }
  std::optional<double>& look = context.output.look_degrees = waypoint.heading_degrees;
  const Vec2 onwards = route[(*next + 1) % route.size()].position - waypoint.position;
  if (!look && waypoint.pause_seconds > 0 && onwards != Vec2{}) look = degrees_of(onwards);
  const bool turning =
      agent.has_eyes && look && std::abs(std::remainder(*look - agent.gaze_degrees, 360)) > 1e-3;
  if (turning) progress.since = context.now;
  if (turning || context.now - progress.since < waypoint.pause_seconds) return NodeStatus::kRunning;
  next = (*next + 1) % route.size();
  return NodeStatus::kSuccess;
}

NodeStatus wander(double pace, NodeState& progress, TickContext& context) {
  if (progress.stage == kChoosing) {
    const Ring& territory = context.agent.spec->territory;
    Box box;
    for (const Vec2 point : territory) box.add(point);
    if (territory.empty())
      box =
          Box{context.position(), context.position()}.grown(kRoamSeconds * context.agent.max_speed);
    const std::optional<Vec2> place = random_place(box, territory, context);
    if (!place) return NodeStatus::kFailure;
    begin(kGoing, *place, progress, context);
  }
  return visit(pace, progress, context, false);
}

NodeStatus investigate(double pace, NodeState& progress, TickContext& context) {
  const Contact* enemy = context.focus();
  if (enemy == nullptr) return NodeStatus::kFailure;
  if (progress.stage != kLooking || enemy->unseen == 0) context.look_at(enemy->place);
  if (progress.stage == kChoosing && context.now - progress.since < kStartleSeconds)
    return NodeStatus::kRunning;
  if (progress.stage == kChoosing || enemy->unseen == 0) {
    begin(kGoing, steady(enemy->place, progress, context), progress, context);
  }
  return visit(pace, progress, context, true);
}

NodeStatus chase(double pace, NodeState& progress, TickContext& context) {
  const Agent& agent = context.agent;
  const Contact* enemy = context.focus();
  if (enemy == nullptr || enemy->alertness != Alertness::kAlert) return NodeStatus::kFailure;
  const double gap = distance(context.position(), enemy->place) - agent.self.radius - enemy->radius;
  const bool within_reach = enemy->unseen == 0 && gap < agent.self.radius + agent.max_speed / 10 &&
                            !agent.nav_context().nav().parted(context.position(), enemy->place);
  const std::optional<std::uint32_t> slot = context.substep.pool.slot_of(enemy->enemy);
  if (within_reach && slot &&
      layers_meet(agent.self.layer, context.substep.neighbours[*slot].layer)) {
    const double leash = enemy->radius + 2 * agent.self.radius + agent.max_speed;
    context.forbid_cancelling();
    if (context.perception.awareness_of(agent).add_catch(enemy->enemy, enemy->place, leash)) {
      context.report(EventKind::kCaught, enemy->enemy, agent.spec->id);
    }
    return NodeStatus::kSuccess;
  }
  const double lead = std::clamp(gap / agent.max_speed, 0.3, 1.0);
  begin(kGoing, steady(ahead_of(*enemy, lead, context), progress, context), progress, context);
  if (enemy->unseen == 0) context.look_at(enemy->place);
  // An agent that can get no nearer stands and watches.
  if (context.go({progress.place, pace}, true) == NodeStatus::kFailure)
    context.output.order = {progress.place, pace};
  return NodeStatus::kRunning;
}

NodeStatus search(double pace, NodeState& progress, TickContext& context) {
  const std::optional<TeamKnowledge>& knowledge = context.team_state.knowledge;
  if (const Contact* enemy = context.focus(); enemy != nullptr && enemy->unseen == 0) {
    context.look_at(enemy->place);
    begin(kGoing, steady(enemy->place, progress, context), progress, context);
  }
  if (progress.stage == kChoosing) {
    if (knowledge && !context.may_run_query()) return NodeStatus::kRunning;
    const std::optional<Vec2> place =
        knowledge ? likeliest_place(*knowledge, context) : guessed_place(context);
    if (!place) return NodeStatus::kFailure;
    begin(kGoing, *place, progress, context);
  }
  if (progress.stage == kGoing) {
    if (knowledge && context.now - progress.since > kMapSeconds) return NodeStatus::kSuccess;
    context.mind.search_goal = progress.place;
  }
  return visit(pace, progress, context, true);
}

}  // namespace skulk::act
