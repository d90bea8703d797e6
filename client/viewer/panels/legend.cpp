#include "client/viewer/panels/legend.hpp"

#include <algorithm>

#include "client/draw/geometry.hpp"
#include "client/draw/legend.hpp"
#include "client/viewer/panels/widgets.hpp"

namespace skulk::viewer {
namespace {

/// Points at a scale of 1.
constexpr double kRowHeight = 21;
constexpr Vec2 kLegendPadding{12, 3};

constexpr int kUsualRows = 3;

}  // namespace

double legend_height(double scale) {
  return (kUsualRows * kRowHeight + 2 * kLegendPadding.y) * scale;
}

LegendPanel show_legend(std::span<const draw::LegendEntry> entries, const Box& room, double scale) {
  const Vec2 padding = kLegendPadding * scale;
  const draw::Legend legend =
      lay_out_legend(entries, {room.size().x - 2 * padding.x, kRowHeight * scale, scale,
                               [](const std::string& name) { return size_of_text(name).x; }});
  const double height = std::max(legend.height + 2 * padding.y, legend_height(scale));
  LegendPanel panel{.corner = Vec2{room.min.x, room.max.y - height} + padding};
  panel.list.fill({draw::ring_of({-padding, room.max - panel.corner})}, {draw::kWhite});
  for (const draw::Shape& shape : legend.samples.shapes()) panel.list.add(shape);
  for (const draw::Label& name : legend.names) {
    ImGui::GetBackgroundDrawList()->AddText(
        to_imgui(panel.corner + name.place - Vec2{0, ImGui::GetFontSize() / 2}),
        to_imgui(name.colour), name.text.c_str());
  }
  return panel;
}

}  // namespace skulk::viewer
