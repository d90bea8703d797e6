#pragma once

#include "server/engine/planning/ground.hpp"

namespace skulk {

/// The corridor map knows nothing of barriers; this moves what it gives out of their margins.
/// Bends a line that starts at a free point until the body fits all along it. A leg's bend depends
/// on that leg alone. False if it crosses a wall or a barrier, or there is no room.
[[nodiscard]] bool skirt(const Ground& ground, const Body& body, Polyline& line);

}  // namespace skulk
