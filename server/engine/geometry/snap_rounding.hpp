#pragma once

#include <span>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/geos.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// Snap-rounds the boundary of an area to whole coordinates. The rings must not cross, and have the
/// area on their left. So do the resulting edges, which meet only at their ends. Slivers vanish,
/// and collinear edges are merged, except where another edge touches them.
///
/// GEOS has this operation too, but cannot be cancelled while it rounds.
[[nodiscard]] std::vector<Segment> snap_rounded(std::span<const Ring> rings, const Geos& geos,
                                                const CancelCheck& cancelled);

}  // namespace skulk
