// How an agent with a tree takes its orders.

#include "server/engine/crowd/crowd.hpp"

namespace skulk {
namespace {

/// Skips planning for a short, clear line, since a chasing agent changes its goal all the time.
bool can_go_straight(const Agent& agent, Vec2 goal) {
  const Vec2 position = agent.self.position;
  const NavQuery& nav = agent.nav_context().nav();
  return agent.stealth_weight == 0 && !agent.traversal &&
         distance(position, goal) < 6 * agent.max_speed &&
         nav.plain(box_of({position, goal}).grown(agent.self.radius)) &&
         nav.clear(position, goal, agent.params().body.least);
}

void set_out(Agent& agent, const Order& order, const WorldStamp& world) {
  MoveTask& move_task = agent.move_task;
  if (order.path != nullptr) {
    const AgentParams params = agent.params();
    move_task.follower = PathFollower(*order.path, agent.context(), params);
  } else if (can_go_straight(agent, *order.goal)) {
    move_task.follower = PathFollower(*order.goal);
  }
  move_task.reviewed = move_task.compared = world;
  move_task.planned = !move_task.follower.empty();
  move_task.need = move_task.planned ? ReplanReason::kNone : ReplanReason::kUrgent;
}

}  // namespace

void Crowd::apply_order(Agent& agent, const Order& order) {
  MoveTask& move_task = agent.move_task;
  if (!order.goal) {
    const bool stays = move_task.side_trip ? move_task.settled : move_task.arrived;
    if (move_task.has_destination && !stays) move_task = {.ticket = move_task.ticket};
  } else {
    const bool new_pace = std::exchange(agent.pace, order.pace) != order.pace;
    agent.stealth_weight = order.stealth_weight;
    if (!move_task.has_destination || move_task.goal != order.goal) {
      const bool is_own = order.goal == agent.spec->goal;
      if (order.path != nullptr || !move_task.shift_goal(*order.goal, agent.self.position)) {
        move_task = {.goal = order.goal, .ticket = ++last_ticket_, .has_destination = true};
        set_out(agent, order, world_);
      }
      move_task.side_trip = !is_own || agent.spec->arrived;
      goals_changed_ = goals_changed_ || is_own;
    } else if (new_pace && !move_task.follower.timetable().empty()) {
      move_task.need = std::max(move_task.need, ReplanReason::kBetter);
    }
    // The behaviour tree keeps the agent from dithering.
    move_task.changes_of_mind = 0;
  }
  needs_[agent.self.slot] = agent.need();
}

}  // namespace skulk
