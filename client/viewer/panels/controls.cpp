#include "client/viewer/panels/controls.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "client/viewer/panels/sliders.hpp"
#include "client/viewer/panels/widgets.hpp"
#include "client/viewer/panels/words.hpp"

namespace skulk::viewer {
namespace {

constexpr int kMostNewAgents = 500;

struct ToolButton {
  const char* title;
  const char* hint;
};

/// In the order of Tool.
constexpr std::array<ToolButton, 9> kToolButtons{{
    {"Move", "Drag a path's end, a guard or its knob. Click a door. Drag the floor to pan."},
    {"Select", "Drag a box round agents. Right-click to send them."},
    {"Path", "Drag from the start to the goal."},
    {"Guard", "Press where it stands, and drag to where it looks."},
    {"Block", "Drag from corner to corner."},
    {"Outline", "Click each corner. Enter ends it, and Esc drops it."},
    {"Agents", "Click to add them. Right-click to send them."},
    {"Disc", "Press, and drag it through the crowd."},
    {"Box", "Press, and drag it through the crowd."},
}};

void show_time_slider(Desk& desk) {
  const auto& times = desk.scene->path->times();
  std::optional<double>& foreseen = desk.view.foreseen;
  if (times.empty() || desk.playing) foreseen.reset();
  if (times.empty()) return;
  if (const auto time = slider("##time", foreseen.value_or(times[0]),
                               {times[0], *times.rbegin(), "foresee %.1f s"})) {
    foreseen = time;
    desk.playing = false;
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(!foreseen);
  if (ImGui::Button("Now")) foreseen.reset();
  ImGui::EndDisabled();
}

void show_clock(Desk& desk) {
  ImGui::BeginDisabled(!desk.editing);
  const ImVec2 wide{4 * ImGui::GetFontSize(), 0};
  if (ImGui::Button(desk.playing ? "Pause###play" : "Play###play", wide)) desk.toggle_playing();
  ImGui::SameLine();
  if (ImGui::Button("Step", wide)) desk.step();
  if (!desk.attached) {
    ImGui::SameLine();
    if (ImGui::Button("Restart", wide)) desk.send(Restart{});
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  text(fmt::format("{:.2f} s", desk.scene->revision.time()));
  ImGui::BeginDisabled(!desk.editing);
  if (const auto pace = slider("pace", desk.pace, {0.1, 8, "%.2f", true})) {
    desk.pace = std::clamp(*pace, 0.01, 100.0);
  }
  ImGui::EndDisabled();
  show_time_slider(desk);
}

void show_tool_options(Desk& desk) {
  if (desk.tool == Tool::kBlock || desk.tool == Tool::kOutline) {
    std::vector<std::string> kinds;
    for (int kind = v1::OBSTACLE_KIND_WALL; kind <= v1::ObstacleKind_MAX; ++kind) {
      kinds.emplace_back(kLayerNames[layer_of(static_cast<v1::ObstacleKind>(kind))].title);
    }
    if (const auto picked = choice("kind", kinds, desk.new_kind - v1::OBSTACLE_KIND_WALL)) {
      desk.new_kind = static_cast<v1::ObstacleKind>(v1::OBSTACLE_KIND_WALL + *picked);
    }
  }
  if (desk.tool == Tool::kAgents) {
    ImGui::SliderInt("at a time", &desk.new_agents, 1, kMostNewAgents, "%d",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    if (const auto layer = layer_choice(desk.new_layer)) desk.new_layer = *layer;
  }
}

void show_tools(Desk& desk) {
  const float width = (ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3;
  for (std::size_t i = 0; i < kToolButtons.size(); ++i) {
    const auto tool = static_cast<Tool>(i);
    const bool in_hand = tool == desk.tool;
    if (i % 3 != 0) ImGui::SameLine();
    if (in_hand) {
      ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(draw::kWhite));
      ImGui::PushStyleColor(ImGuiCol_Button, to_imgui(draw::kPathBlue));
      ImGui::PushStyleColor(ImGuiCol_ButtonHovered, to_imgui(draw::kPathBlue));
    }
    ImGui::BeginDisabled(!desk.can_use(tool));
    const std::string title = fmt::format("{} {}", i + 1, kToolButtons[i].title);
    if (ImGui::Button(title.c_str(), {width, 0})) desk.tool = tool;
    ImGui::EndDisabled();
    if (in_hand) ImGui::PopStyleColor(3);
  }
  hint(kToolButtons[static_cast<std::size_t>(desk.tool)].hint);
  show_tool_options(desk);
}

void show_saving(Desk& desk) {
  ImGui::InputText("##file", &desk.save_file);
  ImGui::SameLine();
  if (ImGui::Button("Save")) desk.save();
  if (desk.attached) return;
  ImGui::SameLine();
  if (ImGui::Button("Undo")) desk.send(Undo{});
}

}  // namespace

void show_controls(Desk& desk, const Box& room) {
  begin_panel("Controls", room);
  if (desk.attached) ImGui::Checkbox("Edit the live environment", &desk.editing);
  show_clock(desk);
  show_saving(desk);
  if (heading("Tools")) show_tools(desk);
  show_sliders(desk);
  const std::vector<v1::Event>& events = desk.scene->events;
  if (!events.empty() && heading("Events")) {
    std::for_each(events.rbegin(), events.rend(),
                  [](const v1::Event& one) { hint(words_for(one)); });
  }
  ImGui::End();
}

}  // namespace skulk::viewer
