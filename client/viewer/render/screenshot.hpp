#pragma once

#include <functional>
#include <string>

#include "server/engine/geometry/vec2.hpp"

namespace skulk::viewer {

/// The bytes of a PNG file with what `draw` paints. It paints off the screen, since the pixels of a
/// window that is hidden or covered are undefined. Throws std::runtime_error.
[[nodiscard]] std::string take_screenshot(Vec2 pixels, const std::function<void()>& draw);

}  // namespace skulk::viewer
