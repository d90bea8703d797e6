#include "server/engine/ai/behaviour_tree/tick_context.hpp"

#include "server/engine/core/noise.hpp"
#include "server/engine/path/timed/forecast.hpp"

namespace skulk {

double TickContext::draw() { return noise(substep.seed, agent.handle, ++mind.draws); }

const Contact* TickContext::focus() const {
  const auto sensor = perception.sensors().find(agent.spec->id);
  if (sensor == perception.sensors().end() || sensor->second.handle != agent.handle) return nullptr;
  return sensor->second.awareness.focus();
}

double TickContext::danger_range() const {
  return agent.spec->danger_range.value_or(4 * agent.max_speed);
}

double TickContext::enemy_distance(double range) const {
  double nearest = kInfinity;
  const auto consider = [&](Vec2 place) {
    nearest = std::min(nearest, squared(place - position()));
  };
  visit_enemies(range, [&](const AgentProxy& enemy) { consider(enemy.position); });
  if (const auto& forecast = agent.nav_context().forecast()) {
    for (const Mover& mover : forecast->movers()) {
      consider(mover.patrol.pose_at(substep.time).position - world.origin);
    }
  }
  return nearest <= squared(range) ? std::sqrt(nearest) : kInfinity;
}

double TickContext::caution() {
  if (!caution_) {
    const double nearness = std::max(1 - enemy_distance(danger_range()) / danger_range(), 0.0);
    caution_ = (1 - agent.spec->risk_loving) * (1 + nearness) / 2;
  }
  return *caution_;
}

bool TickContext::may_run_query() {
  if (scheduler.admits(agent.handle)) return true;
  keep_order();
  return false;
}

void TickContext::keep_order() {
  if (agent.move_task.has_destination)
    output.order = {agent.move_task.goal, agent.pace, agent.stealth_weight};
}

NodeStatus TickContext::go(const Order& order, bool or_near) {
  const MoveTask& move_task = agent.move_task;
  if (move_task.has_destination && move_task.goal == order.goal) {
    if (move_task.stuck) return NodeStatus::kFailure;
    // The level may have changed since the goal was found to be unreachable.
    const bool sure = move_task.reviewed.level_change == world.level_change &&
                      move_task.need == ReplanReason::kNone;
    if (move_task.unreachable && sure && (!or_near || move_task.settled))
      return NodeStatus::kFailure;
    if (move_task.settled && !move_task.unreachable) return NodeStatus::kSuccess;
  }
  output.order = order;
  return NodeStatus::kRunning;
}

void TickContext::look_at(Vec2 point) {
  if (point != position()) output.look_degrees = degrees_of(point - position());
}

void TickContext::report(EventKind kind, Handle about, std::string other_id, std::string signal) {
  const std::uint32_t slot = *substep.pool.slot_of(about);
  events.push_back({.kind = kind,
                    .agent_id = substep.pool.id_in(slot),
                    .handle = about,
                    .position = substep.pool.position_in(slot),
                    .other_id = std::move(other_id),
                    .signal = std::move(signal)});
}

}  // namespace skulk
