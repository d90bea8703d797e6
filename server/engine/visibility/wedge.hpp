#pragma once

#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/segment.hpp"
#include "server/engine/visibility/interval.hpp"

/// Positions in this file are relative to the eye.
namespace skulk {

/// A triangle of sight: from its right ray to its left one, as far as a wall.
struct Wedge {
  Vec2 right, left;

  /// Bounds of the part of the wedge within `reach`.
  [[nodiscard]] Box box(double reach) const;

  friend bool operator==(const Wedge&, const Wedge&) = default;
};

/// The part of the line from `a` to `b` that lies behind a face, which has the eye on its left.
inline Interval hidden_by(const Segment& face, Vec2 a, Vec2 b) {
  Interval hidden{0, 1};
  hidden.keep_positive(cross(face.from, a), cross(face.from, b));
  hidden.keep_positive(cross(a, face.to), cross(b, face.to));
  hidden.keep_positive(side(face.to, face.from, a), side(face.to, face.from, b));
  return hidden;
}

/// Clips wedges, ordered from right to left, against a face that has the eye on its left.
void cut_wedges(std::vector<Wedge>& wedges, const Segment& face);

}  // namespace skulk
