#include "client/viewer/panels/layer_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/viewer/panels/widgets.hpp"
#include "client/viewer/world/choices.hpp"

namespace skulk::viewer {
namespace {

void choose_among(const std::vector<std::string>& ids, std::string& wished) {
  if (ids.size() < 2) return;
  const std::size_t current = std::ranges::find(ids, *one_among(ids, wished)) - ids.begin();
  ImGui::SetNextItemWidth(-1);
  if (const auto picked = choice("##id", ids, current)) wished = ids[*picked];
}

void show_layers(Desk& desk) {
  const v1::CrowdChanges& crowd = desk.scene->crowd->specs();
  for (int layer = kLayerCount - 1; layer >= 0; --layer) {
    ImGui::PushID(layer);
    bool shown = desk.view.shown[layer];
    ImGui::Checkbox(kLayerNames[layer].title, &shown);
    desk.view.shown[layer] = shown;
    if (shown && layer == kField) choose_among(field_ids(crowd), desk.view.field);
    if (shown && layer == kProbability) choose_among(mapping_teams(crowd), desk.view.team);
    ImGui::PopID();
  }
}

void show_figure(std::string_view name, const std::string& figure) {
  hint(name);
  ImGui::SameLine(ImGui::GetContentRegionMax().x - static_cast<float>(size_of_text(figure).x));
  ImGui::TextUnformatted(figure.c_str());
}

void show_timings(const Scene& scene, const FrameCost& cost) {
  const auto in_milliseconds = [](double seconds) {
    return fmt::format("{:.1f} ms", 1e3 * seconds);
  };
  show_figure("draw calls", fmt::format("{} + {}", cost.map_calls, cost.panel_calls));
  show_figure("frame", in_milliseconds(cost.seconds));
  for (const auto& [name, seconds] : scene.timings) show_figure(name, in_milliseconds(seconds));
}

}  // namespace

void show_layer_list(Desk& desk, const Box& room, const FrameCost& cost) {
  begin_panel("Layers", room);
  if (heading("Layers")) show_layers(desk);
  if (heading("Timings")) show_timings(*desk.scene, cost);
  ImGui::End();
}

}  // namespace skulk::viewer
