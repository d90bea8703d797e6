#include "client/viewer/panels/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/viewer/panels/widgets.hpp"
#include "client/viewer/panels/words.hpp"

namespace skulk::viewer {
namespace {

constexpr Vec2 kLabelOffset{10, 6};  ///< Points at a scale of 1.

/// Returns the top of the next.
double show_banner(const Desk& desk, double top, const std::string& words, Colour colour) {
  const Box& room = desk.map_room;
  const Vec2 margin = Vec2{10, 6} * desk.scale;
  const auto wrap = static_cast<float>(room.size().x - 4 * margin.x);
  const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
  const Vec2 corner{std::round((room.min.x + room.max.x - size.x) / 2), top + 2 * margin.y};
  const Vec2 far_corner = corner + Vec2{size.x, size.y} + margin;
  ImDrawList& front = *ImGui::GetForegroundDrawList();
  front.AddRectFilled(to_imgui(corner - margin), to_imgui(far_corner), to_imgui(colour),
                      ImGui::GetStyle().FrameRounding);
  front.AddText(nullptr, 0, to_imgui(corner), to_imgui(draw::kWhite), words.c_str(), nullptr, wrap);
  return far_corner.y;
}

}  // namespace

void show_labels(const Desk& desk, std::span<const draw::Label> labels) {
  ImDrawList& back = *ImGui::GetBackgroundDrawList();
  std::vector<Box> taken;  // A label covers neither another, nor what another names.
  for (const draw::Label& label : labels) {
    const Vec2 point = desk.camera.to_window(label.place);
    taken.push_back({point, point});
  }
  const auto is_free = [&](const Box& box) {
    return desk.map_room.contains(box.min) && desk.map_room.contains(box.max) &&
           std::ranges::none_of(taken, [&](const Box& other) { return other.meets(box); });
  };
  for (const draw::Label& label : labels) {
    const Vec2 offset = kLabelOffset * desk.scale;
    const Vec2 size = size_of_text(label.text);
    Box box = Box{{}, size}.moved_by(desk.camera.to_window(label.place) + offset);
    if (!is_free(box)) box = box.moved_by({-size.x - 2 * offset.x, 0});
    if (!is_free(box)) continue;
    taken.push_back(box);
    const Box halo = box.grown(desk.scale);
    back.AddRectFilled(to_imgui(halo.min), to_imgui(halo.max), to_imgui(faded(draw::kWhite, 0.7)),
                       ImGui::GetStyle().FrameRounding);
    back.AddText(to_imgui(box.min), to_imgui(label.colour), label.text.c_str());
  }
}

void show_hover(const Desk& desk) {
  const std::optional<Vec2> place = desk.view.hover;
  if (!place) return;
  // As many digits as the cursor can tell apart.
  const int digits = std::max(0, static_cast<int>(std::ceil(std::log10(desk.camera.zoom))));
  const std::string words = fmt::format("{1:.{0}f}, {2:.{0}f}\n{3}", digits, place->x, place->y,
                                        words_for(*desk.scene->hovered));
  ImGui::SetTooltip("%s", words.c_str());
}

void show_messages(const Desk& desk, bool recent) {
  const Scene& scene = *desk.scene;
  double top = desk.map_room.min.y;
  if (!scene.open()) top = show_banner(desk, top, "Opening...", draw::kInk);
  if (!scene.trouble.empty()) top = show_banner(desk, top, scene.trouble, draw::kSeenRed);
  if (scene.revision.observers_in_doubt()) {
    top = show_banner(desk, top, "The server may have lost changes to the guards", draw::kSeenRed);
  }
  if (recent) show_banner(desk, top, scene.notice, draw::kInk);
}

bool ask_about_edits(Desk& desk) {
  constexpr const char* kTitle = "Save the edits?";
  if (desk.closing && desk.scene->unsaved && !ImGui::IsPopupOpen(kTitle)) ImGui::OpenPopup(kTitle);
  ImGui::SetNextWindowPos(to_imgui(desk.camera.window / 2), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(kTitle, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) return false;
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key)); };
  ImGui::TextUnformatted(desk.save_file.c_str());
  if (ImGui::Button("Save")) desk.save();
  ImGui::SameLine();
  const bool discard = ImGui::Button("Discard");
  ImGui::SameLine();
  if (ImGui::Button("Stay") || pressed(ImGuiKey_Escape)) {
    desk.closing = false;
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  return discard;
}

}  // namespace skulk::viewer
