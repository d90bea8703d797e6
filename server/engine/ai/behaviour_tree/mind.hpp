#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/engine/ai/behaviour_tree/tree.hpp"
#include "server/engine/crowd/spec/member_spec.hpp"

namespace skulk {

enum class NodeStatus { kRunning, kSuccess, kFailure };

/// The state of one node of one agent's tree. All but `ready_at` is reset when the node starts.
struct NodeState {
  double since = 0;     ///< When the node, or its current stage, began.
  double ready_at = 0;  ///< When a cooldown ends.
  Vec2 place;  ///< An action's destination, or the direction that the agent faced on arrival.
  std::uint64_t done = 0;  ///< A bit for each child that has finished, or has been drawn.
  std::uint32_t count = 0;
  std::uint16_t stage = 0;  ///< An action's stage, or the index of the running child.
  bool running = false;
};

/// The behaviour tree state of one agent. Times are seconds that the crowd has been stepped.
struct Mind {
  double next_tick = 0;
  std::uint32_t slot = 0;  ///< The agent's slot at its last tick.
  std::string id;
  std::shared_ptr<const Tree> tree;
  std::vector<NodeState> progress;  ///< For each node.
  std::uint64_t draws = 0;
  std::optional<double> look_degrees;  ///< Unset: the agent looks where it is going.

  Vec2 position;                        ///< The agent's position at its last tick.
  std::uint64_t level_change = 0;       ///< The level's change count at the last tick.
  std::vector<Vec2> dead_ends;          ///< Goals that the agent has found to be unreachable.
  std::vector<Vec2> patrol_points;      ///< The points of the agent's territory and route.
  std::optional<std::size_t> waypoint;  ///< The index of the next waypoint of the route.
  std::optional<Vec2> searched;     ///< The last sighting of an enemy that the agent has searched.
  std::optional<Vec2> search_goal;  ///< Teammates search elsewhere.
};

}  // namespace skulk
