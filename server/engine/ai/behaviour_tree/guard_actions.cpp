// The actions of guards, which do not mind being seen.

#include "server/engine/ai/behaviour_tree/tick_context.hpp"
#include "server/engine/ai/perception/search_plan.hpp"
#include "server/engine/geometry/ring.hpp"
#include "server/engine/nav/features/ends.hpp"

namespace skulk::act {
namespace {

enum Stage : std::uint16_t { kChoosing, kGoing, kLooking };

constexpr double kRoamSeconds = 6;
constexpr double kStartleSeconds = 0.6;
/// The probability map changes as guards look, so a search goal expires after this long.
constexpr double kMapSeconds = 2;

void begin(Stage stage, Vec2 place, NodeState& progress, const TickContext& turn) {
  progress.stage = stage;
  progress.since = turn.now;
  progress.place = place;
}

/// Looks to the left, and then to the right, of the direction in `progress.place`.
NodeStatus look_round(const NodeState& progress, TickContext& turn) {
  constexpr double kDegrees = 70;
  constexpr double kSecondsEach = 1;
  const double seconds = turn.now - progress.since;
  turn.wish.look_degrees =
      degrees_of(progress.place) + (seconds < kSecondsEach ? kDegrees : -kDegrees);
  return seconds < 2.5 * kSecondsEach ? NodeStatus::kRunning : NodeStatus::kSuccess;
}

/// Goes to `progress.place`, and looks round there.
NodeStatus visit(double pace, NodeState& progress, TickContext& turn, bool or_near) {
  if (progress.stage == kGoing) {
    const NodeStatus outcome = turn.go({progress.place, pace}, or_near);
    if (outcome == NodeStatus::kRunning || (outcome == NodeStatus::kFailure && !or_near))
      return outcome;
    begin(kLooking, direction(radians(turn.agent.gaze_degrees)), progress, turn);
  }
  return look_round(progress, turn);
}

/// A random point where the agent fits, inside `box`, and inside `ring` unless the ring is empty.
std::optional<Vec2> random_place(const Box& box, const Ring& ring, TickContext& turn) {
  constexpr int kTries = 32;
  const NavQuery& nav = turn.agent.nav_context().nav();
  const Box free{turn.world.bounds.nearest(box.min), turn.world.bounds.nearest(box.max)};
  for (int i = 0; i < kTries; ++i) {
    const Vec2 point{std::lerp(free.min.x, free.max.x, turn.draw()),
                     std::lerp(free.min.y, free.max.y, turn.draw())};
    const std::optional<Location> place = nav.map().locate(point);
    if (place && nav.fits(*place, turn.agent.params().body) &&
        (ring.empty() || encloses(ring, point))) {
      return point;
    }
  }
  return std::nullopt;
}

/// Keeps the current destination unless `place` differs enough from it, which saves replanning. The
/// tolerance grows with the distance.
Vec2 steady(Vec2 place, const NodeState& progress, const TickContext& turn) {
  const double slack = std::max(turn.agent.self.radius / 2, distance(place, turn.position()) / 8);
  return progress.stage == kGoing && distance(place, progress.place) < slack ? progress.place
                                                                             : place;
}

/// The far end of the nearest usable link at which the enemy vanished.
std::optional<Vec2> beyond_link(const Contact& enemy, const TickContext& turn) {
  const NavQuery& nav = turn.agent.nav_context().nav();
  double nearest = link_reach(enemy.radius, enemy.velocity);
  std::vector<OffMeshArc> link_arcs;
  for (const Link& link : nav.overlay().links()) {
    if (std::min(distance(link.from, enemy.place), distance(link.to, enemy.place)) < nearest) {
      append_link_arcs(nav, link, turn.agent.self.radius, link_arcs);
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
Vec2 ahead_of(const Contact& enemy, double seconds, const TickContext& turn) {
  if (const auto beyond = enemy.unseen > 0 ? beyond_link(enemy, turn) : std::nullopt)
    return *beyond;
  const Vec2 ahead = enemy.place + enemy.velocity * seconds;
  return turn.agent.nav_context().nav().clear(enemy.place, ahead, turn.agent.self.radius)
             ? ahead
             : enemy.place;
}

std::optional<Vec2> likeliest_place(const TeamKnowledge& knowledge, TickContext& turn) {
  std::vector<Vec2> taken;
  for (const auto& [handle, other] : turn.minds) {
    if (other.search_goal && handle != turn.agent.handle &&
        turn.substep.pool.agent(handle)->self.team == turn.agent.self.team) {
      taken.push_back(*other.search_goal);
    }
  }
  const Contact* enemy = turn.focus();
  const std::vector<float> odds =
      knowledge.probabilities(enemy != nullptr ? std::span(&enemy->enemy, 1) : knowledge.enemies());
  const double sight = turn.agent.spec->eyes.value_or(Eyes()).range;
  const std::optional<int> start =
      knowledge.occupancy_grid().cell_of(turn.position(), turn.world.corridors);
  if (!start) return std::nullopt;
  return best_to_search(knowledge.occupancy_grid(), odds, *start,
                        std::min(sight, turn.world.bounds.longer_side() / 4), taken);
}

/// A search goal for a team without a probability map: first where the enemy was heading, and then
/// random points in a growing area round its last known position.
std::optional<Vec2> guessed_place(TickContext& turn) {
  const Contact* enemy = turn.focus();
  if (enemy != nullptr && turn.mind.searched != enemy->place) {
    turn.mind.searched = enemy->place;
    return ahead_of(*enemy, 1, turn);
  }
  const Vec2 middle = enemy != nullptr ? enemy->place : turn.position();
  const double seconds =
      std::clamp(enemy != nullptr ? enemy->unseen / 3 : kRoamSeconds, 1.0, kRoamSeconds);
  return random_place(Box{middle, middle}.grown(seconds * turn.agent.max_speed), {}, turn);
}

}  // namespace

NodeStatus patrol(double pace, NodeState& progress, TickContext& turn) {
  const Agent& agent = turn.agent;
  const std::vector<Waypoint>& route = agent.spec->route;
  if (route.empty()) return NodeStatus::kFailure;
  std::optional<std::size_t>& next = turn.mind.waypoint;
  if (!next || *next >= route.size()) {
    const auto away = [&](const Waypoint& waypoint) {
      return squared(waypoint.position - turn.position());
    };
    next = std::ranges::min_element(route, {}, away) - route.begin();
  }
  const Waypoint& waypoint = route[*next];
  if (progress.stage != kLooking) {
    if (turn.go({waypoint.position, pace}, true) == NodeStatus::kRunning)
      return NodeStatus::kRunning;
    begin(kLooking, {}, progress, turn);
  }
  std::optional<double>& look = turn.wish.look_degrees = waypoint.heading_degrees;
  const Vec2 onwards = route[(*next + 1) % route.size()].position - waypoint.position;
  if (!look && waypoint.pause_seconds > 0 && onwards != Vec2{}) look = degrees_of(onwards);
  const bool turning =
      agent.has_eyes && look && std::abs(std::remainder(*look - agent.gaze_degrees, 360)) > 1e-3;
  if (turning) progress.since = turn.now;
  if (turning || turn.now - progress.since < waypoint.pause_seconds) return NodeStatus::kRunning;
  next = (*next + 1) % route.size();
  return NodeStatus::kSuccess;
}

NodeStatus wander(double pace, NodeState& progress, TickContext& turn) {
  if (progress.stage == kChoosing) {
    const Ring& territory = turn.agent.spec->territory;
    Box box;
    for (const Vec2 point : territory) box.add(point);
    if (territory.empty())
      box = Box{turn.position(), turn.position()}.grown(kRoamSeconds * turn.agent.max_speed);
    const std::optional<Vec2> place = random_place(box, territory, turn);
    if (!place) return NodeStatus::kFailure;
    begin(kGoing, *place, progress, turn);
  }
  return visit(pace, progress, turn, false);
}

NodeStatus investigate(double pace, NodeState& progress, TickContext& turn) {
  const Contact* enemy = turn.focus();
  if (enemy == nullptr) return NodeStatus::kFailure;
  if (progress.stage != kLooking || enemy->unseen == 0) turn.look_at(enemy->place);
  if (progress.stage == kChoosing && turn.now - progress.since < kStartleSeconds)
    return NodeStatus::kRunning;
  if (progress.stage == kChoosing || enemy->unseen == 0) {
    begin(kGoing, steady(enemy->place, progress, turn), progress, turn);
  }
  return visit(pace, progress, turn, true);
}

NodeStatus chase(double pace, NodeState& progress, TickContext& turn) {
  const Agent& agent = turn.agent;
  const Contact* enemy = turn.focus();
  if (enemy == nullptr || enemy->alertness != Alertness::kAlert) return NodeStatus::kFailure;
  const double gap = distance(turn.position(), enemy->place) - agent.self.radius - enemy->radius;
  const bool within_reach = enemy->unseen == 0 && gap < agent.self.radius + agent.max_speed / 10 &&
                            !agent.nav_context().nav().parted(turn.position(), enemy->place);
  const std::optional<std::uint32_t> slot = turn.substep.pool.slot_of(enemy->enemy);
  if (within_reach && slot && layers_meet(agent.self.layer, turn.substep.neighbours[*slot].layer)) {
    const double leash = enemy->radius + 2 * agent.self.radius + agent.max_speed;
    if (turn.perception.awareness_of(agent).add_catch(enemy->enemy, enemy->place, leash)) {
      turn.report(EventKind::kCaught, enemy->enemy, agent.spec->id);
    }
    return NodeStatus::kSuccess;
  }
  const double lead = std::clamp(gap / agent.max_speed, 0.3, 1.0);
  begin(kGoing, steady(ahead_of(*enemy, lead, turn), progress, turn), progress, turn);
  if (enemy->unseen == 0) turn.look_at(enemy->place);
  // An agent that can get no nearer stands and watches.
  if (turn.go({progress.place, pace}, true) == NodeStatus::kFailure)
    turn.wish.order = {progress.place, pace};
  return NodeStatus::kRunning;
}

NodeStatus search(double pace, NodeState& progress, TickContext& turn) {
  const std::optional<TeamKnowledge>& knowledge = turn.side.knowledge;
  if (const Contact* enemy = turn.focus(); enemy != nullptr && enemy->unseen == 0) {
    turn.look_at(enemy->place);
    begin(kGoing, steady(enemy->place, progress, turn), progress, turn);
  }
  if (progress.stage == kChoosing) {
    if (knowledge && !turn.may_ask()) return NodeStatus::kRunning;
    const std::optional<Vec2> place =
        knowledge ? likeliest_place(*knowledge, turn) : guessed_place(turn);
    if (!place) return NodeStatus::kFailure;
    begin(kGoing, *place, progress, turn);
  }
  if (progress.stage == kGoing) {
    if (knowledge && turn.now - progress.since > kMapSeconds) return NodeStatus::kSuccess;
    turn.mind.search_goal = progress.place;
  }
  return visit(pace, progress, turn, true);
}

}  // namespace skulk::act
