#pragma once

#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/segment.hpp"

/// Places are relative to the eye.
namespace skulk {

/// A triangle of sight: from its right ray to its left one, as far as a wall.
struct Wedge {
  Vec2 right, left;

  /// Round its part within `reach`.
  [[nodiscard]] Box box(double reach) const;

  /// How near to the eye its part within a disc comes. Infinite if it has none.
  [[nodiscard]] double distance_to_disc(Vec2 center, double radius) const;

  friend bool operator==(const Wedge&, const Wedge&) = default;
};

/// Ends neighbouring wedges, in order from right to left, where they meet a segment that has the
/// eye on its left.
void cut_wedges(std::vector<Wedge>& wedges, const Segment& face);

}  // namespace skulk
