#pragma once

#include <span>
#include <vector>

#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// A disc that moves among occluders.
struct DiscSweep {
  Segment move;  ///< The move of the disc's centre.
  double radius = 0;
  std::span<const Segment> occluders;
  std::span<const Vec2> targets;  ///< Points that the centre may gain or lose sight of.
  double step = 0;                ///< The walls' lattice step.
};

/// Adds the fractions of the move at which a line of sight within the disc grazes two points, each
/// a target or a corner of the occluders. A gap between occluders opens or closes only there.
void add_alignments(const DiscSweep& sweep, std::vector<double>& fractions);

}  // namespace skulk
