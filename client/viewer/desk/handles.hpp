#pragma once

#include "client/viewer/desk/mouse.hpp"

namespace skulk::viewer {

/// What follows the hand at once, without the service: the ends of the path, knobs, the selection,
/// and what is being drawn.
[[nodiscard]] draw::DisplayList draw_handles(const Desk& desk, const Mouse& mouse);

}  // namespace skulk::viewer
