#pragma once

#include <functional>

#include "server/engine/planning/path.hpp"
#include "server/engine/planning/route.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// Gives another path for an errand in place of one that has points. Goal indices are the errand's.
using Revise = std::function<Path(const Errand&, Allowance&, const Path&)>;

/// Answers a valid query, in the scene's frame: places the ends, searches, refines, follows and
/// measures. The path keeps the radius from every wall, less one lattice step. Throws Cancelled.
[[nodiscard]] Path plan_path(const Scene& scene, const PathQuery& query,
                             const CancelCheck& cancelled, const Revise& revise = {});

}  // namespace skulk
