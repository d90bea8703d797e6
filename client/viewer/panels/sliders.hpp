#pragma once

#include <optional>

#include "client/viewer/desk/desk.hpp"

namespace skulk::viewer {

/// Those of the query, and of the selected guards and agents, or of all if none is selected.
void show_sliders(Desk& desk);

/// The layer that has just been picked.
[[nodiscard]] std::optional<v1::Layer> layer_choice(v1::Layer current);

}  // namespace skulk::viewer
