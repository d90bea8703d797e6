#pragma once

#include <string_view>

#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// Reads GeoJSON polygons as walls, or as overhead obstacles if tagged `building=roof`. Ignores
/// points and lines. level_with_footprints() describes the frame. Throws BadInput with the line or
/// the member's path, and the cause.
[[nodiscard]] v1::Environment parse_geojson(std::string_view text);

}  // namespace skulk::levels
