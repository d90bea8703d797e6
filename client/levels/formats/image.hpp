#pragma once

#include <functional>
#include <string_view>

#include "client/levels/cell_mask.hpp"

namespace skulk::levels {

struct Pixel {
  double brightness = 0;  ///< The mean of its colours, from 0 to 1.
  double opacity = 1;     ///< From 0 to 1.
};

using PixelTest = std::function<bool(Pixel)>;

/// A cell for each pixel of a PNG or Netpbm (PGM, PBM, PPM) picture, with the top row at y = 0.
/// Throws BadInput for a broken picture, and before decoding one with a side past kMaxGridSide.
[[nodiscard]] CellMask decode_mask(std::string_view bytes, const PixelTest& is_blocked);

}  // namespace skulk::levels
