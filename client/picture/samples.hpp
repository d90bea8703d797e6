#pragma once

#include <array>
#include <cstdint>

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

/// `pixel` gives the colour for a share from 0 to 1.
inline Legend::Sample ramp_sample(std::uint32_t (*pixel)(double)) {
  return [pixel](Canvas& canvas, Spot low, Spot high) {
    std::array<std::uint32_t, 32> pixels{};
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixel((i + 1.0) / pixels.size());
    canvas.image(pixels, pixels.size(), low, high);
  };
}

inline Legend::Sample pen_sample(const Pen& pen) {
  return line_sample([pen](Canvas& canvas, const Line& line) { canvas.stroke({&line, 1}, pen); });
}

}  // namespace skulk::picture
