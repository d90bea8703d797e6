#pragma once

#include "server/engine/crowd/agent/substep.hpp"

/// Steering towards a target behind a wall. `pursue` and `follow_leader` follow a path to the
/// target, as a second move task beside the agent's own.
namespace skulk {

/// Follows the path of the first behaviour whose target was blocked in the last substep, and gives
/// that behaviour the desired velocity along the path.
void follow_pursuit(Agent& agent, const Substep& substep, const NearbyMembers& nearby,
                    Intent& intent);

/// Call after steering. Returns whether the agent has just become stuck.
[[nodiscard]] bool note_stall(Agent& agent, double seconds);

/// Calls `work()` with the agent's pursuit swapped in as its move task.
template <typename Work>
auto on_pursuit(Agent& agent, const Work& work) {
  struct Swap {
    explicit Swap(Agent& whose) : agent(whose) { std::swap(agent.move_task, *agent.pursuit); }
    ~Swap() { std::swap(agent.move_task, *agent.pursuit); }
    Agent& agent;
  };
  const Swap swap(agent);
  return work();
}

}  // namespace skulk
