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

/// Closes cracks, so that rings that nearly touch share their points exactly: points within
/// `tolerance` become one, and a point that near to a side is added to it. A ring no wider than
/// that may be left with no area, or with fewer than 3 points. Cost: O(n log n). Throws as
/// refuse_tangle does, and BadInput if too many points are added.
void weld(std::vector<Ring>& rings, double tolerance);

struct EdgeUse {
  std::size_t ring = 0;
  std::size_t edge = 0;  ///< As for edge_of.
};

/// A side that two rings have, in either direction.
struct SharedEdge {
  Segment line;
  EdgeUse first, second;
};

[[nodiscard]] std::vector<SharedEdge> shared_edges(std::span<const Ring> rings);

/// For before any work that visits each pair of sides that meet. Throws TooTangled past the
/// service's limits, with more room for the sides that a mesh's faces share.
void refuse_tangle(std::span<const Ring> rings);

}  // namespace skulk::levels
