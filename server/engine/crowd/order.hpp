#pragma once

#include <optional>

#include "server/engine/path/query/path.hpp"

namespace skulk {

/// What an agent with a tree is to do from now on.
struct Order {
  std::optional<Vec2> goal;  ///< Unset: it stops, or stays where it has arrived.
  double pace = 1;
  double stealth_weight = 0;
  const Path* path = nullptr;  ///< To a new goal, from where the agent is. Null: one is planned.
};

}  // namespace skulk
