#pragma once

#include "server/engine/corridor/axis_walk.hpp"
#include "server/engine/corridor/corridor_map.hpp"

namespace skulk {

/// The most that a finished path turns at one point.
inline constexpr double kMaxTurn = radians(15);

/// The shortest line through a corridor from `start` to `end`, which lie on its first and last
/// spokes. It rounds corners just outside the body's radius, and keeps `preferred_clearance`
/// where there is room. Cost: linear in the corridor's edges.
[[nodiscard]] Polyline pull_taut(const MedialAxis& axis, const Corridor& corridor,
                                 const Location& start, const Location& end, const Body& body,
                                 double preferred_clearance);

}  // namespace skulk
