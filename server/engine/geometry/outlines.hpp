#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/polygon.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// The points that clean walls end on: whole multiples of `step` in a frame centred on the bounds.
/// There are at most 2^25 along a side, so that products of differences are exact in a double.
struct Lattice {
  explicit Lattice(const Box& bounds);

  Vec2 origin;  ///< Of the local frame, in the world.
  double step;  ///< A power of two.
};

/// The boundary of an area, in the local frame: segments that meet only at their ends, on the
/// lattice, each with the area on its left. Empty if the area is.
using Walls = std::vector<Segment>;

/// Polygons in the world's frame, with rings of at least 3 points.
using Polygons = std::vector<const Polygon*>;

/// The walls round what `solids` leave of the bounds. Cost: O((n + crossings) log n).
///
/// A `window`, in the local frame, cuts the bounds down. The walls that stay clear of its sides
/// are the same as without it, and n counts only the rings that meet it.
[[nodiscard]] Walls outline_outside(const Box& bounds, const Polygons& solids,
                                    const CancelCheck& cancelled = {},
                                    const std::optional<Box>& window = {});

/// The walls round what `solids` leave of `areas`, within the bounds.
[[nodiscard]] Walls outline_inside(const Box& bounds, const Polygons& areas, const Polygons& solids,
                                   const CancelCheck& cancelled = {},
                                   const std::optional<Box>& window = {});

/// The walls round what `solids` leave of the area within some clean walls. Both are in the local
/// frame of a lattice with this step.
[[nodiscard]] Walls outline_without(const Walls& walls, std::span<const Ring> solids, double step,
                                    const CancelCheck& cancelled);

[[nodiscard]] double enclosed_area(std::span<const Segment> walls);

}  // namespace skulk
