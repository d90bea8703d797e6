#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "client/draw/palette.hpp"
#include "server/engine/geometry/box.hpp"

/// Dear ImGui's widgets for our types. Text is shown as it is, never read as a format or an id.
namespace skulk::viewer {

using draw::Colour;

[[nodiscard]] inline ImVec2 to_imgui(Vec2 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

[[nodiscard]] ImU32 to_imgui(Colour colour);
[[nodiscard]] Vec2 size_of_text(std::string_view text);

/// Begins a window that fills a box of points. End it with ImGui::End.
void begin_panel(const char* name, const Box& room);

[[nodiscard]] bool heading(const char* title);
void text(std::string_view words, Colour colour = draw::kInk);
void hint(std::string_view words);

/// The index of the option that has just been picked.
[[nodiscard]] std::optional<std::size_t> choice(const char* label,
                                                std::span<const std::string> options,
                                                std::size_t current);

struct Span {
  double least, most;
  const char* format = "%.2f";
  bool logarithmic = false;
};

/// The value to which it has just been moved. While it is held it shows that and not `value`, which
/// may lag behind.
[[nodiscard]] std::optional<double> slider(const char* label, double value, const Span& span);

}  // namespace skulk::viewer
