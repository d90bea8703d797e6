#include "server/engine/crowd/steering/steering.hpp"

#include "server/engine/crowd/steering/behaviours.hpp"

namespace skulk {
namespace {

const Steering& steering_at(const Agent& agent, std::size_t index) {
  static const Steering implied_path{steer::FollowPath()};
  return index < agent.memories.size() ? agent.spec->steering[index] : implied_path;
}

SteeringOutput urge_at(Agent& agent, std::size_t index, Vec2 move_task_velocity,
                       const Substep& substep) {
  const Steering& steering = steering_at(agent, index);
  const double speed = steering.pace * agent.max_speed;
  const auto* track = std::get_if<steer::FollowPath>(&steering.behaviour);
  if (track != nullptr && track->points.empty()) {
    return {capped(move_task_velocity, speed), agent.move_task.goal ? 1.0 : 0.0};
  }
  SteeringMemory& memory = agent.memories[index];
  if (memory.field != nullptr && memory.field == agent.move_task.field) {
    return {capped(move_task_velocity, speed), 1};
  }
  const SteeringContext steerer{agent, memory, substep, speed};
  return std::visit([&](const auto& behaviour) { return urge_of(behaviour, steerer); },
                    steering.behaviour);
}

}  // namespace

Vec2 steer_agent(Agent& agent, Vec2 move_task_velocity, const Substep& substep) {
  const std::vector<std::uint8_t>& order = agent.steering_order;
  Vec2 desired_velocity;
  double unclaimed = 1;
  double least_pace = 1;
  for (auto next = order.begin(); next != order.end() && unclaimed > 0;) {
    const int priority = steering_at(agent, *next).priority;
    Vec2 sum;
    double weights = 0;
    double urgency = 0;
    for (; next != order.end() && steering_at(agent, *next).priority == priority; ++next) {
      const SteeringOutput urge = urge_at(agent, *next, move_task_velocity, substep);
      const double weight = steering_at(agent, *next).weight * urge.urgency;
      sum = sum + urge.velocity * weight;
      weights += weight;
      least_pace = std::min(least_pace, steering_at(agent, *next).pace);
      urgency = std::max(urgency, urge.urgency);
    }
    if (weights > 0) desired_velocity = desired_velocity + sum * (unclaimed * urgency / weights);
    unclaimed *= 1 - urgency;
  }
  // Urges that almost cancel would keep the agent creeping for ever.
  const bool balanced = desired_velocity != move_task_velocity &&
                        squared(desired_velocity) < squared(least_pace * agent.max_speed / 100);
  return balanced ? Vec2{} : capped(desired_velocity, agent.max_speed);
}

}  // namespace skulk
