#pragma once

#include <span>

#include "server/engine/crowd/agent.hpp"

namespace skulk {

/// Picks who gets a new path: those in urgent need before the others, and each sort in turn.
class PlanQueue {
 public:
  /// `needs` has one for each agent. Gives at most `budget` indices, in rising order.
  [[nodiscard]] std::vector<std::uint32_t> next(std::span<const Need> needs, std::size_t budget);

 private:
  std::size_t next_urgent_ = 0;
  std::size_t next_better_ = 0;
  std::size_t next_detour_ = 0;
};

/// Plans an agent's path. It keeps to its old route unless a new one is clearly cheaper, and more
/// so each time that it has changed its mind. Returns whether its goal has become unreachable.
bool replan(Agent& agent, const WorldStamp& world, double time);

}  // namespace skulk
