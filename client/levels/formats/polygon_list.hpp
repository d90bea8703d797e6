#pragma once

#include <string_view>

#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// Reads a `[SCALE]` section with a factor, and `[BORDER]` and `[OBSTACLE]` sections with one point
/// on each line. Everything outside the one border is wall. Throws BadInput with the line and the
/// cause.
[[nodiscard]] v1::Environment parse_polygon_list(std::string_view text);

}  // namespace skulk::levels
