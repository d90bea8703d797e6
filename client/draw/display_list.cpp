#include "client/draw/display_list.hpp"

#include <algorithm>
#include <utility>

#include "client/draw/geometry.hpp"

namespace skulk::draw {

void DisplayList::fill(std::vector<Ring> rings, const AreaStyle& style, std::string_view name) {
  add_legend(name, style);
  if (style.fill.alpha > 0) add(Fill{rings, style.fill, style.hatch});
  for (Ring& ring : rings) ring = closed(std::move(ring));
  stroke_all(std::move(rings), {style.edge});
}

void DisplayList::stroke_all(std::vector<Polyline> lines, const LineStyle& style,
                             std::string_view name) {
  std::erase_if(lines, [](const Polyline& line) { return line.size() < 2; });
  if (lines.empty() || style.pen.colour.alpha == 0) return;
  add_legend(name, style);
  if (style.under.colour.alpha > 0) add(Stroke{lines, style.under});
  add(Stroke{std::move(lines), style.pen});
}

void DisplayList::stroke(Polyline line, const LineStyle& style, std::string_view name) {
  stroke_all({std::move(line)}, style, name);
}

void DisplayList::mark(Vec2 place, const Icon& icon, std::string_view name) {
  mark(place, std::span(&icon, 1), name);
}

void DisplayList::mark(Vec2 place, std::span<const Icon> icons, std::string_view name) {
  add_legend(name, icons);
  for (const Icon& icon : icons) add(Marker{place, icon});
}

void DisplayList::shade(const v1::MapGrid& grid, std::span<const float> values, float peak,
                        const Ramp& ramp, std::string_view name) {
  if (peak <= 0 || values.empty()) return;
  Raster raster{to_box(grid), static_cast<int>(grid.columns()), {}, ramp};
  raster.cells.resize(values.size());
  std::ranges::transform(values, raster.cells.begin(), [peak](float value) {
    return static_cast<std::uint8_t>(value > 0 ? 1 + 254 * std::min(value / peak, 1.0F) : 0);
  });
  add(std::move(raster));
  add_legend(name, 40, [ramp](DisplayList& list, const Box& box) {
    Raster steps{box, 32, {}, ramp};
    for (int cell = 7; cell <= 255; cell += 8) steps.cells.push_back(cell);
    list.add(std::move(steps));
  });
}

void DisplayList::add_label(Label label) {
  if (takes_labels()) labels_.push_back(std::move(label));
}

bool DisplayList::is_new(std::string_view name) const {
  return !name.empty() && std::ranges::count(legend_, name, &LegendEntry::name) == 0;
}

void DisplayList::add_legend(std::string_view name, double width, LegendEntry::Sample sample) {
  if (is_new(name)) legend_.push_back({std::string(name), width, std::move(sample)});
}

void DisplayList::add_legend(std::string_view name, const AreaStyle& style) {
  if (!is_new(name)) return;
  add_legend(name, 24,
             [style](DisplayList& list, const Box& box) { list.fill({ring_of(box)}, style); });
}

void DisplayList::add_legend(std::string_view name, const LineStyle& style) {
  if (!is_new(name)) return;
  add_legend(name, 24, [style](DisplayList& list, const Box& box) {
    list.stroke(midline_of(box, 1.5), style);
  });
}

void DisplayList::add_legend(std::string_view name, std::span<const Icon> icons, Vec2 facing) {
  if (!is_new(name)) return;
  const std::vector<Icon> kept(icons.begin(), icons.end());
  add_legend(name, 18, [kept, facing](DisplayList& list, const Box& box) {
    for (const Icon& icon : kept) list.add(Marker{middle_of(box), icon, facing});
  });
}

}  // namespace skulk::draw
