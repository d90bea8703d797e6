#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/ring.hpp"

namespace skulk::levels {

/// Positive for an anticlockwise ring.
[[nodiscard]] double signed_area(const Ring& ring);

[[nodiscard]] Box box_round(std::span<const Ring> rings);
[[nodiscard]] Box box_round(const Segment& line);

/// Anticlockwise.
[[nodiscard]] Ring ring_round(const Box& box);

/// Closes cracks, so that rings that nearly touch share their points exactly. Points within
/// `tolerance` of each other merge, and a point within `tolerance` of a side is inserted into that
/// side. A thinner ring may end up with no area, or with fewer than 3 points. Cost: O(n log n).
/// Throws as check_intersection_limits does, and BadInput if too many points are inserted.
void weld(std::vector<Ring>& rings, double tolerance);

struct EdgeUse {
  std::size_t ring = 0;
  std::size_t edge = 0;  ///< As for edge_of.
};

/// A side that two rings share, in either direction.
struct SharedEdge {
  Segment line;
  EdgeUse first, second;
};

[[nodiscard]] std::vector<SharedEdge> shared_edges(std::span<const Ring> rings);

/// Call before any work that visits each pair of intersecting sides. Throws TooManyIntersections
/// beyond the service's limits, with extra room for the sides that a mesh's faces share.
void check_intersection_limits(std::span<const Ring> rings);

}  // namespace skulk::levels
