#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// A limit on planning work. The default is none.
struct Budget {
  double max_seconds = kInfinity;  ///< From when the work begins, > 0.
  std::uint32_t max_expansions = std::numeric_limits<std::uint32_t>::max();
};

/// Asks for the path of least length + stealth_weight * exposure. Lengths are in world units.
struct PathQuery {
  Vec2 start, goal;
  double radius = 0;
  double stealth_weight = 10;  ///< Length worth walking to avoid one unit of exposure.
  /// How far an end where the body does not fit may move. Unset: twice the radius.
  std::optional<double> snap_distance;
  bool allow_partial = false;      ///< Go as near as possible to a goal that cannot be reached.
  double preferred_clearance = 0;  ///< From the centre to walls, kept where there is room.
  bool include_corridor = false;
  Budget budget;
};

}  // namespace skulk
