#pragma once

#include <span>

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// The shortest line that goes round obstacles the way `route` does, between its two ends. It keeps
/// the preferred clearance where there is room.
[[nodiscard]] Polyline tighten(const CorridorMap& map, const Traveller& traveller,
                               std::span<const Vec2> route, const Location& start,
                               const Location& end);

}  // namespace skulk
