#include "server/engine/crowd/motion.hpp"

#include "server/engine/crowd/agent/depenetration.hpp"
#include "server/engine/crowd/avoidance/avoidance.hpp"
#include "server/engine/crowd/avoidance/bottlenecks.hpp"
#include "server/engine/crowd/avoidance/exposure_limits.hpp"
#include "server/engine/crowd/avoidance/right_of_way.hpp"
#include "server/engine/crowd/avoidance/traffic.hpp"
#include "server/engine/crowd/following/move_task.hpp"
#include "server/engine/crowd/following/pursuit.hpp"
#include "server/engine/crowd/following/timed_following.hpp"
#include "server/engine/crowd/steering/steering.hpp"

namespace skulk {
namespace {

/// The number of neighbours that an agent aims to consider.
constexpr std::size_t kNeighbours = 6;
/// How long an agent waits in a link for the far end to be free.
constexpr double kLandingSeconds = 1;
/// How long a hindered agent tries one way out of an obstacle.
constexpr double kWayOutSeconds = 2;

void pass_link(Agent& agent, const Substep& substep) {
  AgentProxy& self = agent.self;
  Traversal& traversal = *agent.traversal;
  const Vec2 way = traversal.to - self.position;
  const bool last = traversal.seconds_left <= substep.seconds;
  self.position =
      last ? traversal.to : self.position + way * (substep.seconds / traversal.seconds_left);
  self = {self.position,       {}, {}, {}, self.radius, 0, self.team, self.slot, self.layer,
          MotionState::kAbsent};
  traversal.seconds_left -= substep.seconds;
  if (!last) return;
  std::vector<Neighbour> in_way;
  substep.neighbours.find_agents(self, 0, in_way);
  if (!in_way.empty() && traversal.seconds_left > -kLandingSeconds) return;
  self.motion = MotionState::kMoving;
  agent.traversal.reset();
  agent.overlap_checked_at = 0;
}

NearbyMembers find_nearby(Agent& agent, const Substep& substep) {
  thread_local std::vector<Neighbour> agents;
  thread_local std::vector<Neighbour> bodies;
  const AgentProxy& self = agent.self;
  // The search must find every agent in reach this substep, and any that claims this agent's place.
  const double least = std::max(2 * agent.max_speed * substep.seconds, 0.9 * self.radius);
  const double most = agent.max_speed * kHorizonSeconds;
  double gap =
      std::max(self.motion == MotionState::kResting ? 0 : std::min(agent.notice, most), least);
  if (agent.move_task.hold != Hold::kNone) gap = std::max(gap, kQueueGapRadii * self.radius);
  agents.clear();
  bodies.clear();
  if (!substep.neighbours.find_agents(self, gap, agents)) {
    gap = least;
    agents.clear();
    substep.neighbours.find_agents(self, gap, agents);
  }
  substep.neighbours.find_bodies(self, most + least, kHorizonSeconds, bodies);
  agent.notice = gap * (agents.size() > kNeighbours ? 0.9 : agents.size() < kNeighbours ? 1.1 : 1);
  if (!agent.has_eyes) return {agents, bodies};

  thread_local std::vector<Neighbour> unnoticed;
  const auto is_unnoticed = [&](const Neighbour& near) {
    return is_enemy(near.who->team, self.team, agent.enemies.enemy_teams) &&
           !std::ranges::binary_search(agent.enemies.noticed,
                                       substep.pool.handle_in(near.who->slot));
  };
  unnoticed.clear();
  for (std::vector<Neighbour>* list : {&agents, &bodies}) {
    std::ranges::copy_if(*list, std::back_inserter(unnoticed), is_unnoticed);
    std::erase_if(*list, is_unnoticed);
  }
  return {agents, bodies, unnoticed};
}

/// Walks an agent out of an obstacle. An agent that is held up looks for another way out.
Intent walk_out(Agent& agent, Vec2 way, const Substep& substep) {
  MoveTask& move_task = agent.move_task;
  Intent intent{.desired_velocity = unit(way) * stopping_speed(agent, length(way), substep.seconds),
                .horizon = 0,
                .insists = true};
  if (agent.jam_timers.hindered < kWayOutSeconds) return intent;
  if (substep.due(agent, kWayOutSeconds)) agent.overlap_checked_at = 0;
  move_task.stalled += substep.seconds;
  if (move_task.has_destination && move_task.stalled > kStuckSeconds &&
      !std::exchange(move_task.stuck, true)) {
    intent.event = EventKind::kStuck;
  }
  return intent;
}

/// An agent that is walking out overlaps walls, so avoidance cannot keep others from pushing it in.
bool strays_through_wall(const Agent& agent, Vec2 move) {
  const NavQuery& nav = agent.nav_context().nav();
  const Vec2 position = agent.self.position;
  return nav.parted(position, position + move) && !nav.parted(position, agent.traversal->to);
}

Intent intent_of(Agent& agent, const Substep& substep, const NearbyMembers& nearby) {
  if (agent.traversal) {
    const Vec2 way = agent.traversal->to - agent.self.position;
    const bool far_enough = agent.jam_timers.hindered > 0 && is_clear_of_walls(agent);
    if (length(way) > agent.self.radius / 256 && !far_enough) {
      return walk_out(agent, way, substep);
    }
    agent.traversal.reset();
    agent.last_fit.reset();
    agent.walls.forget();
  }
  const bool steered = !agent.memories.empty();
  Intent intent;
  if (agent.move_task.has_destination || !steered)
    intent = follow_move_task(agent, substep, nearby);
  if (!steered) return intent;
  follow_pursuit(agent, substep, nearby, intent);
  intent.desired_velocity = steer_agent(agent, intent.desired_velocity, substep);
  if (note_stall(agent, substep.seconds) && !intent.event) intent.event = EventKind::kStuck;
  return intent;
}

/// Stops an agent that fits nowhere.
std::optional<EventKind> stand_still(Agent& agent) {
  MoveTask& move_task = agent.move_task;
  agent.self.velocity = agent.self.desired_velocity = {};
  agent.pursuit.reset();
  if (move_task.outdated) move_task.drop_path();
  move_task.need = ReplanReason::kNone;
  move_task.long_plan = LongPlanState::kNone;
  move_task.planned = true;
  const bool is_new = move_task.has_destination && !std::exchange(move_task.unreachable, true);
  return is_new ? std::optional(EventKind::kUnreachable) : std::nullopt;
}

MotionState motion_of(const Agent& agent, const YieldDecision& yielding) {
  if (yielding.gives_way) return MotionState::kGivingWay;
  if (yielding.desired_velocity == Vec2{} && agent.self.velocity == Vec2{})
    return MotionState::kResting;
  return agent.move_task.arrived && agent.move_task.goal ? MotionState::kHoming
                                                         : MotionState::kMoving;
}

}  // namespace

std::optional<EventKind> move_agent(Agent& agent, const Substep& substep,
                                    const CancelCheck& cancelled) {
  AgentProxy& self = agent.self;
  if (!agent.nav_group->now) return stand_still(agent);
  if (self.motion == MotionState::kAbsent) {
    pass_link(agent, substep);
    return std::nullopt;
  }
  Views moving_views;
  double seen_side = 0;
  if (!agent.move_task.follower.timetable().empty()) {
    moving_views = moving_views_near(agent, substep.time, cancelled);
    seen_side = seen_side_of_bend(agent, substep.time, cancelled);
    review_forecast(agent, substep, cancelled);
  }
  depenetrate_if_needed(agent, substep.world);

  if (is_trapped(agent)) return stand_still(agent);

  NearbyMembers nearby = find_nearby(agent, substep);
  nearby.moving_views = moving_views;
  nearby.seen_side = seen_side;
  const Intent intent = intent_of(agent, substep, nearby);
  if (agent.traversal && agent.traversal->link != nullptr) {
    self.motion = MotionState::kAbsent;
    return EventKind::kLinkEntered;
  }
  const YieldDecision yielding = heed_claims(agent, intent, nearby);
  const bool in_traffic = !yielding.gives_way && yielding.desired_velocity != Vec2{};
  const Vec2 desired_velocity =
      in_traffic ? join_traffic(agent, intent, nearby, substep.seconds) : yielding.desired_velocity;
  const AvoidanceRequest course{desired_velocity, in_traffic ? intent.horizon : 0,
                                yielding.desired_velocity, intent.avoids_bodies};
  self.velocity = avoid_collisions(agent, course, substep, nearby);
  if (agent.traversal && strays_through_wall(agent, self.velocity * substep.seconds))
    self.velocity = {};
  self.position = self.position + self.velocity * substep.seconds;
  if (self.velocity != Vec2{}) agent.facing = unit(self.velocity);
  self.desired_velocity = yielding.desired_velocity;
  self.heading = unit(self.desired_velocity);
  const bool travels = agent.memories.empty() || agent.move_task.has_destination;
  self.pace = static_cast<float>(travels ? agent.cruise_speed() : length(self.desired_velocity));
  update_jam_state(agent, yielding, nearby, substep.seconds);
  self.motion = motion_of(agent, yielding);
  return intent.event;
}

}  // namespace skulk
