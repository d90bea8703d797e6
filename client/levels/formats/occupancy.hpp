#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// Reads a picture as unit cells, with the top row at y = 0. A pixel is a wall if it is darker than
/// half when laid on white. Throws BadInput.
[[nodiscard]] v1::Environment parse_mask(std::string_view bytes);

/// Reads the YAML of a ROS map, and loads the picture that it names from `folder`. The level is in
/// the map's frame, in metres. Any cell that is not known to be free is a wall. Throws BadInput
/// with the line or the key, and the cause.
[[nodiscard]] v1::Environment parse_ros_map(const std::string& text,
                                            const std::filesystem::path& folder);

}  // namespace skulk::levels
