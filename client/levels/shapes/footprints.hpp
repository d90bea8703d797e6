#pragma once

#include <vector>

#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// A polygon on the Earth.
struct Footprint {
  std::vector<Ring> rings;  ///< The outline, then holes; longitude and latitude in WGS 84 degrees.
  v1::ObstacleKind kind = v1::OBSTACLE_KIND_WALL;
};

/// The level round one or more footprints, in metres east and north on the plane that touches the
/// Earth at their middle, its `geo_origin`. Footprints of a kind that are within 2 cm are merged,
/// and the bounds leave 10 m round them all.
///
/// Throws BadInput for a point more than 200 km from the middle.
[[nodiscard]] v1::Environment level_with_footprints(const std::vector<Footprint>& footprints);

}  // namespace skulk::levels
