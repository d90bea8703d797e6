#pragma once

#include <span>

#include "client/draw/display_list.hpp"

namespace skulk::viewer {

/// The points that a legend takes at the foot of the map, unless it needs more.
[[nodiscard]] double legend_height(double scale);

/// A legend's background and samples, in points from a corner in the window.
struct LegendPanel {
  draw::DisplayList list;
  Vec2 corner;
};

/// Writes the entries' names at the foot of `room`, and returns the rest of the legend.
[[nodiscard]] LegendPanel show_legend(std::span<const draw::LegendEntry> entries, const Box& room,
                                      double scale);

}  // namespace skulk::viewer
