#pragma once

#include <span>

#include "client/viewer/desk/desk.hpp"

/// The text that lies over the map.
namespace skulk::viewer {

void show_labels(const Desk& desk, std::span<const draw::Label> labels);

/// Who sees the place under the cursor.
void show_hover(const Desk& desk);

/// What is wrong with the world just now, and what came of the last action if that is `recent`.
void show_messages(const Desk& desk, bool recent);

/// Asks what to do with unsaved edits, while the desk is closing. True: leave without them.
[[nodiscard]] bool ask_about_edits(Desk& desk);

}  // namespace skulk::viewer
