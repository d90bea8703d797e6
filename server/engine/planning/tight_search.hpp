#pragma once

#include "server/engine/planning/route.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// For an errand that can be done, on which `search` has missed a winding gap beside a barrier. It
/// builds a corridor map in which the barriers are walls, and takes the shortest route on that. So
/// its cost is that of building a level.
[[nodiscard]] Route search_among_barriers(const Scene& scene, const Body& body,
                                          const Errand& errand, const CancelCheck& cancelled);

}  // namespace skulk
