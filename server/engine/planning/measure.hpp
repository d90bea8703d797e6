#pragma once

#include <span>
#include <vector>

#include "server/engine/corridor/wall_index.hpp"
#include "server/engine/planning/path.hpp"
#include "server/engine/visibility/lighting.hpp"

namespace skulk {

/// Who sees which stretch of a line, from the exact views, in order of where each begins.
[[nodiscard]] std::vector<Sighting> find_sightings(const Lighting& lighting,
                                                   std::span<const Vec2> line);

/// Whether any observer sees any of a line. It stops at the first that does.
[[nodiscard]] bool is_seen(const Lighting& lighting, std::span<const Vec2> line);

/// The least distance from a line through free space to a wall.
[[nodiscard]] double least_clearance(const WallIndex& walls, std::span<const Vec2> line);

}  // namespace skulk
