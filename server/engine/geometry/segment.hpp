#pragma once

#include <algorithm>
#include <optional>

#include "server/engine/geometry/box.hpp"

namespace skulk {

struct Segment {
  Vec2 from, to;

  /// How far along the segment, from 0 to 1, its nearest point to `point` lies.
  [[nodiscard]] double nearest_fraction(Vec2 point) const {
    const Vec2 along = to - from;
    const double reach = dot(point - from, along);
    const double whole = std::max(squared(along), std::numeric_limits<double>::min());
    return std::min(std::max(reach, 0.0), whole) / whole;
  }

  [[nodiscard]] Vec2 nearest(Vec2 point) const { return lerp(from, to, nearest_fraction(point)); }

  [[nodiscard]] double squared_distance(Vec2 point) const {
    return squared(nearest(point) - point);
  }

  [[nodiscard]] bool crosses(const Segment& other) const {
    return side(from, to, other.from) * side(from, to, other.to) < 0 &&
           side(other.from, other.to, from) * side(other.from, other.to, to) < 0;
  }

  /// Like crosses(), but an end on the other segment's line counts as right of that line. So in a
  /// ring, exactly the segments that take a move from one side of the ring to the other count.
  [[nodiscard]] bool changes_side(Vec2 a, Vec2 b) const {
    return (side(from, to, a) > 0) != (side(from, to, b) > 0) &&
           (side(a, b, from) > 0) != (side(a, b, to) > 0);
  }

  /// Where a move crosses the segment, as a fraction of the move. A point on the segment counts as
  /// right of it, so that two moves that join at that point cross once.
  [[nodiscard]] std::optional<double> crossing(Vec2 a, Vec2 b) const {
    const double before = side(from, to, a);
    const double after = side(from, to, b);
    if ((before > 0) == (after > 0) || side(a, b, from) * side(a, b, to) > 0) return std::nullopt;
    return before / (before - after);
  }

  [[nodiscard]] double squared_distance(const Segment& other) const {
    if (crosses(other)) return 0;
    return std::min({squared_distance(other.from), squared_distance(other.to),
                     other.squared_distance(from), other.squared_distance(to)});
  }
};

inline Box box_of(const Segment& segment) {
  Box box{segment.from, segment.from};
  box.add(segment.to);
  return box;
}

/// Whether the infinite line through a segment meets the box.
inline bool line_meets(const Segment& line, const Box& box) {
  const auto at = [&](double x, double y) { return side(line.from, line.to, {x, y}); };
  const auto [least, most] = std::minmax({at(box.min.x, box.min.y), at(box.max.x, box.min.y),
                                          at(box.min.x, box.max.y), at(box.max.x, box.max.y)});
  return least <= 0 && most >= 0;
}

/// The squared distance between two segments. Exact below `enough`, and otherwise >= `enough`.
inline double squared_gap(const Segment& wall, const Segment& line, double enough) {
  const Vec2 along = line.to - line.from;
  const double first = cross(along, wall.from - line.from);
  const double second = cross(along, wall.to - line.from);
  if (first * second > 0 && std::min(squared(first), squared(second)) >= enough * squared(along)) {
    return enough;
  }
  return line.squared_distance(wall);
}

}  // namespace skulk
