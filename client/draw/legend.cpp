#include "client/draw/legend.hpp"

#include <algorithm>

namespace skulk::draw {

Legend lay_out_legend(std::span<const LegendEntry> entries, const LegendFormat& format) {
  const double half_height = 7 * format.scale;
  const double before_name = 6 * format.scale;
  const double after_name = 14 * format.scale;
  Legend legend;
  Vec2 next{0, format.row_height / 2};
  for (const LegendEntry& entry : entries) {
    if (std::ranges::count(legend.names, entry.name, &Label::text) > 0) continue;
    const double sample_width = entry.width * format.scale;
    const double width = sample_width + before_name + format.text_width(entry.name);
    if (next.x > 0 && next.x + width > format.width) next = {0, next.y + format.row_height};
    entry.sample(legend.samples,
                 Box{{0, -half_height}, {sample_width, half_height}}.moved_by(next));
    legend.names.push_back({entry.name, kInk, next + Vec2{sample_width + before_name, 0}});
    next.x += width + after_name;
  }
  legend.height = next.y + format.row_height / 2;
  return legend;
}

}  // namespace skulk::draw
