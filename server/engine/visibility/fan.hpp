#pragma once

#include "server/engine/visibility/renderer.hpp"
#include "server/engine/visibility/view.hpp"

namespace skulk {

/// A view of bodies with this sight radius as a renderer takes it, for a map with this grid and
/// quantum. Its margins are not cut at walls, so they reach up to the radius past a thin one.
[[nodiscard]] Fan fan_of(const View& view, double radius, const Grid& grid, double quantum);

}  // namespace skulk
