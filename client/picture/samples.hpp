#pragma once

#include "client/picture/legend.hpp"

/// Legend samples from the functions that draw marks.
namespace skulk::picture {

template <class Mark>
Legend::Sample point_sample(Mark mark) {
  return [mark](Canvas& canvas, Spot low, Spot high) {
    mark(canvas, {high.x - 8, (low.y + high.y) / 2});
  };
}

template <class Mark>
Legend::Sample line_sample(Mark mark) {
  return [mark](Canvas& canvas, Spot low, Spot high) {
    const double middle = (low.y + high.y) / 2;
    mark(canvas, Line{{low.x + 1, middle}, {high.x - 1.5, middle}});
  };
}

inline Legend::Sample pen_sample(const Pen& pen) {
  return line_sample([pen](Canvas& canvas, const Line& line) { canvas.stroke({&line, 1}, pen); });
}

}  // namespace skulk::picture
