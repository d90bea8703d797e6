#include "server/engine/crowd/following/pursuit.hpp"

#include "server/engine/crowd/following/move_task.hpp"

namespace skulk {
namespace {

constexpr double kNearEndRadii = 12;

bool takes_paths(const Steering& steering) {
  using Kind = steer::Aimed::Kind;
  const auto* aim = std::get_if<steer::Aimed>(&steering.behaviour);
  return aim != nullptr && (aim->kind == Kind::kPursue || aim->kind == Kind::kFollowLeader);
}

/// The agent keeps to its old path until the new one is planned.
void aim_at(Vec2 target, Agent& agent) {
  if (!agent.pursuit) agent.pursuit = std::make_unique<MoveTask>();
  MoveTask& move_task = *agent.pursuit;
  const double slack = std::max(agent.self.radius, distance(agent.self.position, target) / 4);
  if (move_task.goal && distance(*move_task.goal, target) < slack) return;
  move_task.goal = target;
  move_task.need = ReplanReason::kUrgent;
  move_task.arrived = false;
  move_task.start_over();
}

}  // namespace

void follow_pursuit(Agent& agent, const Substep& substep, const NearbyMembers& nearby,
                    Intent& intent) {
  SteeringMemory* pursuer = nullptr;
  for (const std::size_t index : agent.steering_order) {
    if (index == agent.memories.size()) continue;
    SteeringMemory& memory = agent.memories[index];
    const std::optional<Vec2> target = std::exchange(memory.blocked_target, std::nullopt);
    memory.path_velocity.reset();
    if (pursuer != nullptr || !target || !takes_paths(agent.spec->steering[index])) continue;
    pursuer = &memory;
    aim_at(*target, agent);
  }
  if (pursuer == nullptr) return agent.pursuit.reset();
  if (agent.traversal) return;
  const Intent along = on_pursuit(agent, [&] { return follow_move_task(agent, substep, nearby); });
  const MoveTask& move_task = *agent.pursuit;
  // Agents with no path would jostle for ever for the place nearest to the target.
  if (move_task.unreachable && move_task.stalled > 1 &&
      move_task.remaining < kNearEndRadii * agent.self.radius) {
    pursuer->path_velocity = Vec2{};
    return;
  }
  if (!move_task.follower.empty()) pursuer->path_velocity = along.desired_velocity;
  intent.insists = intent.insists || along.insists;
  intent.avoids_bodies = along.avoids_bodies;
}

bool note_stall(Agent& agent, double seconds) {
  SteeringStall& stall = agent.stall;
  const bool blocked = std::ranges::any_of(agent.memories, [](const SteeringMemory& memory) {
    return memory.blocked_target.has_value();
  });
  if (!blocked || distance(stall.place, agent.self.position) > 5 * agent.least_progress()) {
    stall = {agent.self.position};
    return false;
  }
  const bool was_stuck = stall.seconds > kStuckSeconds;
  stall.seconds += seconds;
  return !was_stuck && stall.seconds > kStuckSeconds;
}

}  // namespace skulk
