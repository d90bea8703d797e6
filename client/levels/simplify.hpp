#pragma once

#include "skulk/v1/scenario.pb.h"

namespace skulk::levels {

/// Drops points from the obstacles' rings, which move by at most `tolerance`. No gap opens or
/// closes, whether between obstacles, at the bounds or at a door. Observers, and the ends of links
/// and queries, stay on their side of every wall. Boxes, discs, and obstacles with a position or a
/// heading stay as they are.
void simplify_obstacles(v1::Scenario& scenario, double tolerance);

}  // namespace skulk::levels
