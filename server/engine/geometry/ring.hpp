#pragma once

#include <algorithm>

#include "server/engine/geometry/polygon.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// The edge from point `i` to the next.
[[nodiscard]] inline Segment edge_of(const Ring& ring, std::size_t i) {
  return {ring[i], ring[(i + 1) % ring.size()]};
}

/// Point in polygon, by the even-odd rule. A point on an edge that two rings share is in one of
/// them.
[[nodiscard]] inline bool encloses(const Ring& ring, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const auto [from, to] = edge_of(ring, i);
    const bool rises = to.y > point.y;
    if (rises != (from.y > point.y) && rises == (side(from, to, point) > 0)) inside = !inside;
  }
  return inside;
}

[[nodiscard]] inline bool encloses(const Polygon& shape, Vec2 point) {
  return encloses(shape.outline, point) &&
         std::ranges::none_of(shape.holes, [&](const Ring& hole) { return encloses(hole, point); });
}

/// The point of a ring's outline that is nearest to `point`. The ring is not empty.
[[nodiscard]] inline Vec2 nearest_on(const Ring& ring, Vec2 point) {
  Vec2 nearest = ring.front();
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Segment edge = edge_of(ring, i);
    if (edge.squared_distance(point) < squared(nearest - point)) nearest = edge.nearest(point);
  }
  return nearest;
}

}  // namespace skulk
