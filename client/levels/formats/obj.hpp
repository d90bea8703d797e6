#pragma once

#include <string_view>

#include "client/levels/import_options.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// Reads a navigation mesh in Wavefront OBJ, in which every face is walkable. The level's plane is
/// (x, z) if y is up, and (x, y) if z is up. Throws BadInput with the line and the cause.
[[nodiscard]] v1::Environment parse_obj(std::string_view text, const StoreyOptions& options,
                                        const Warn& warn);

}  // namespace skulk::levels
