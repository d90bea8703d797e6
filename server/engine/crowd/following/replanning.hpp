#pragma once

#include <array>
#include <span>

#include "server/engine/crowd/agent/substep.hpp"
#include "server/engine/crowd/following/agent_plan.hpp"

namespace skulk {

class Archive;

/// Picks the agents that replan in a step: by urgency, and round-robin within each urgency.
class PlanQueue {
 public:
  /// `needs` has an entry for each agent. Returns at most `budget` indices, sorted. Stops once the
  /// weights of their plans add up to `most_weight`.
  [[nodiscard]] std::vector<std::uint32_t> next(std::span<const Agent> agents,
                                                std::span<const ReplanReason> needs,
                                                std::size_t budget, std::size_t most_weight);

  void serialize(Archive& archive);

 private:
  /// For each reason, the index of the agent whose turn is next.
  std::array<std::size_t, static_cast<std::size_t>(ReplanReason::kUrgent) + 1> next_{};
};

enum class ReplanOutcome : std::uint8_t {
  kDone,
  kUnreachable,  ///< The goal has just become unreachable.
  kTooLong,      ///< The plan passed its budget. The move task is now queued for a long plan.
};

/// Plans an agent's path within the substep's budget. Without `may_queue`, a plan that is too long
/// is given up, unless the agent's path is spoilt. Throws Cancelled, and can then be called again.
[[nodiscard]] ReplanOutcome replan(Agent& agent, const Substep& substep, bool may_queue,
                                   const CancelCheck& cancelled);

/// Meets the need of an agent's move task with a plan that was made in `world`. The agent keeps its
/// route unless the new one is cheaper by a margin, which grows with each change of route.
[[nodiscard]] ReplanOutcome adopt(const AgentPlan& plan, Agent& agent, const WorldStamp& world);

}  // namespace skulk
