#pragma once

#include <span>

#include "server/engine/geometry/geos.hpp"
#include "server/engine/geometry/segment.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// The union of the areas that the rings enclose. Ignores rings of fewer than 3 points.
[[nodiscard]] Geos::Area union_of(const Geos& geos, std::span<const Ring> rings);

[[nodiscard]] double size_of(const Geos& geos, const Geos::Area& area);

v1::Obstacle& add_obstacle(v1::Environment& level, const Ring& outline,
                           v1::ObstacleKind kind = v1::OBSTACLE_KIND_WALL);

/// Adds an obstacle for each connected part of the area.
void add_obstacles(v1::Environment& level, const Geos& geos, const Geos::Area& area,
                   v1::ObstacleKind kind = v1::OBSTACLE_KIND_WALL);

/// A level whose free space is the union of `floors`, with tight bounds. Each fence becomes a wall
/// whose thickness is two millionths of the level's size. Throws BadInput if the floors have no
/// area.
[[nodiscard]] v1::Environment level_with_floors(std::span<const Ring> floors,
                                                std::span<const Segment> fences = {});

}  // namespace skulk::levels
