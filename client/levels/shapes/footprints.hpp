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

/// A level round one or more footprints, in metres east and north on the tangent plane at their
/// middle, which becomes the `geo_origin`. Footprints of one kind within 2 cm of each other are
/// merged. The bounds leave a margin of 10 m.
///
/// Throws BadInput for a point more than 200 km from the middle.
[[nodiscard]] v1::Environment level_with_footprints(const std::vector<Footprint>& footprints);

}  // namespace skulk::levels
