#pragma once

#include <string_view>

#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// Reads a `.mesh` of version 2 (Polyanya) or 3 (Iron Harvest). A side that is marked as a wall
/// between two walkable faces becomes a thin wall. Throws BadInput with the line and the cause.
[[nodiscard]] v1::Environment parse_mesh(std::string_view text);

}  // namespace skulk::levels
