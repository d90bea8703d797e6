#pragma once

#include <span>

#include "client/viewer/sketch/sketch.hpp"

namespace skulk::viewer {

/// The points that a legend takes at the foot of the map, unless it needs more.
[[nodiscard]] double legend_height(double scale);

/// Writes the names of the keys at the foot of `room`, and returns the rest for a flat camera.
[[nodiscard]] Sketch show_legend(std::span<const Key> keys, const Box& room, double scale);

}  // namespace skulk::viewer
