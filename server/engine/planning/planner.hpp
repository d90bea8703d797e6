#pragma once

#include "server/engine/planning/path.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// Answers a valid query, in the scene's frame: places the ends, searches, refines, follows and
/// measures. The path keeps the radius from every wall, less one lattice step. Throws Cancelled.
[[nodiscard]] Path plan_path(const Scene& scene, const PathQuery& query,
                             const CancelCheck& cancelled);

}  // namespace skulk
