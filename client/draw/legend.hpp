#pragma once

#include "client/draw/display_list.hpp"

namespace skulk::draw {

/// A legend's rows, in points from its top left corner.
struct Legend {
  DisplayList samples;
  std::vector<Label> names;  ///< Each place is the middle of the text's left edge.
  double height = 0;
};

struct LegendFormat {
  double width = 0, row_height = 0;
  double scale = 1;  ///< Of the samples and the gaps.
  std::function<double(const std::string&)> text_width;
};

/// Fills one row after another. Of entries with the same name, the first counts.
[[nodiscard]] Legend lay_out_legend(std::span<const LegendEntry> entries,
                                    const LegendFormat& format);

}  // namespace skulk::draw
