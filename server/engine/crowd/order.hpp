#pragma once

#include <optional>

#include "server/engine/path/query/path.hpp"

namespace skulk {

/// What an agent with a tree is to do from now on.
struct Order {
  std::optional<Vec2> goal;  ///< Unset: the agent stops, or stays where it has arrived.
  double pace = 1;
  double stealth_weight = 0;
  const Path* path = nullptr;  ///< From the agent to a new goal. Null: the crowd plans the path.
};

}  // namespace skulk
