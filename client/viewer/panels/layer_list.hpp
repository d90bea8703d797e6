#pragma once

#include "client/viewer/desk/desk.hpp"

namespace skulk::viewer {

/// What the last frame took.
struct FrameCost {
  double seconds = 0;
  int map_calls = 0, panel_calls = 0;  ///< Draw calls.
};

/// The panel on the right: the layers, and the timings.
void show_layer_list(Desk& desk, const Box& room, const FrameCost& cost);

}  // namespace skulk::viewer
