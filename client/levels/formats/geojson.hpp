#pragma once

#include <string_view>

#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// Reads the polygons of GeoJSON as walls, and those tagged `building=roof` as overhead obstacles.
/// Points and lines are passed over. See level_with_footprints for the frame.
/// Throws BadInput with the line or the member's path, and the cause.
[[nodiscard]] v1::Environment parse_geojson(std::string_view text);

}  // namespace skulk::levels
