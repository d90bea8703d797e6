#pragma once

#include <vector>

#include "server/engine/geometry/vec2.hpp"

namespace skulk::levels {

/// Simplifies `rings`, so that each dropped point is within `tolerance` of the side that replaces
/// it. No side sweeps over a point of any ring or of `fixed`, and every touch and crossing stays,
/// so no gap opens or closes. A fixed shape may be a ring, a line or a point.
///
/// A ring keeps at least 4 points. Cost: about O(n log^2 n).
void thin_out(std::vector<Ring>& rings, const std::vector<Ring>& fixed, double tolerance);

}  // namespace skulk::levels
