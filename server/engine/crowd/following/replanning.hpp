#pragma once

#include <array>
#include <span>

#include "server/engine/crowd/agent/agent.hpp"

namespace skulk {

class Archive;

/// Picks the agents that replan in a step: by urgency, and round-robin within each urgency.
class PlanQueue {
 public:
  /// `needs` has an entry for each agent. Returns at most `budget` indices, sorted.
  [[nodiscard]] std::vector<std::uint32_t> next(std::span<const ReplanReason> needs,
                                                std::size_t budget);

  void serialize(Archive& archive);

 private:
  /// For each reason, the index of the agent whose turn is next.
  std::array<std::size_t, static_cast<std::size_t>(ReplanReason::kUrgent) + 1> next_{};
};

/// Plans an agent's path. The agent keeps its route unless a new one is cheaper by a margin, which
/// grows with each change of route. Returns whether the goal has become unreachable.
bool replan(Agent& agent, const WorldStamp& world, double time);

}  // namespace skulk
