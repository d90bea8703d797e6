#pragma once

#include <optional>

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// Where a path or a field sends an agent now.
struct Guidance {
  Vec2 direction;        ///< A unit vector, or zero.
  double remaining = 0;  ///< The distance left to the goal.
  /// How far the agent may go straight on. The agent must be slow enough to turn there.
  double straight = kInfinity;
  std::optional<Vec2> goal;    ///< Unset: any of many places will do.
  double slack = 0;            ///< The agent has arrived once `remaining` is this small.
  double speed = kInfinity;    ///< The speed that keeps the agent on its timetable.
  bool avoids_bodies = false;  ///< The route goes round standing bodies.
};

}  // namespace skulk
