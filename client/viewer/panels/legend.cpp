#include "client/viewer/panels/legend.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "client/viewer/panels/widgets.hpp"

namespace skulk::viewer {
namespace {

/// Points at a scale of 1.
constexpr double kRowHeight = 21;
constexpr double kSwatchWidth = 24;
constexpr double kKeyGap = 6;

constexpr int kUsualRows = 3;

void draw_swatch(Sketch& sketch, const Box& box, const Pen& pen) {
  const double y = (box.min.y + box.max.y) / 2;
  sketch.stroke({{box.min.x, y}, {box.max.x, y}}, pen);
}

void draw_swatch(Sketch& sketch, const Box& box, const Area& area) {
  sketch.fill(ring_of(box), area);
}

void draw_swatch(Sketch& sketch, const Box& box, Glyph glyph) {
  glyph.radius = std::clamp(glyph.radius, 4.0, 9.0);
  sketch.mark(lerp(box.min, box.max, 0.5), glyph);
}

void draw_swatch(Sketch& sketch, const Box& box, const Ramp& ramp) {
  const Vec2 middle = lerp(box.min, box.max, 0.5);
  sketch.fill(ring_of({box.min, {middle.x, box.max.y}}), {ramp.faint});
  sketch.fill(ring_of({{middle.x, box.min.y}, box.max}), {ramp.full});
}

}  // namespace

double legend_height(double scale) { return (kUsualRows * kRowHeight + kKeyGap) * scale; }

Sketch show_legend(std::span<const Key> keys, const Box& room, double scale) {
  const double gap = kKeyGap * scale;
  const double row_height = kRowHeight * scale;
  const Vec2 swatch = Vec2{kSwatchWidth, kSwatchWidth / 2} * scale;

  std::vector<std::pair<const Key*, Vec2>> placed;
  std::set<std::string_view> names;
  Vec2 next{2 * gap, 0};
  for (const Key& key : keys) {
    if (!names.insert(key.name).second) continue;
    const double width = swatch.x + size_of_text(key.name).x + 3 * gap;
    if (next.x + width > room.size().x) next = {2 * gap, next.y + row_height};
    placed.emplace_back(&key, next);
    next.x += width;
  }

  const double height = std::max(next.y + row_height + gap, legend_height(scale));
  const Box strip{{room.min.x, room.max.y - height}, room.max};
  Sketch sketch;
  sketch.fill(ring_of(strip), {palette::kWhite});
  for (const auto& [key, offset] : placed) {
    const Vec2 left = strip.min + offset + Vec2{0, (row_height + gap) / 2};
    const Box box{left - Vec2{0, swatch.y / 2}, left + Vec2{swatch.x, swatch.y / 2}};
    std::visit([&](const auto& look) { draw_swatch(sketch, box, look); }, key->look);
    ImGui::GetBackgroundDrawList()->AddText(
        to_imgui(left + Vec2{swatch.x + gap, -ImGui::GetFontSize() / 2}), to_imgui(palette::kInk),
        key->name.c_str());
  }
  return sketch;
}

}  // namespace skulk::viewer
