#pragma once

#include "client/viewer/desk/desk.hpp"

namespace skulk::viewer {

/// The panel on the left: the clock, the tools, the sliders, the latest events, and saving.
void show_controls(Desk& desk, const Box& room);

}  // namespace skulk::viewer
