#pragma once

#include <span>
#include <vector>

#include "server/engine/tactics/flood.hpp"

namespace skulk::tactics {

/// Tells ways out from blind alleys, at the rim of a flood that has settled `nodes` and stopped at
/// an effort of `horizon`. Indexed by node, it gives each of those a rating from 0.1 to 1: on the
/// rim, by how much room lies beyond it, against the most that lies beyond any. All get 1 if there
/// is no rim. Cost: at most a fixed number of nodes for each part of the rim.
[[nodiscard]] std::vector<float> rate_exits(const Flood& flood, std::span<const NodeId> nodes,
                                            double horizon);

}  // namespace skulk::tactics
