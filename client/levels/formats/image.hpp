#pragma once

#include <functional>
#include <string_view>

#include "client/levels/cell_mask.hpp"

namespace skulk::levels {

struct Pixel {
  double brightness = 0;  ///< The mean of the colour channels, from 0 to 1.
  double opacity = 1;     ///< From 0 to 1.
};

using PixelTest = std::function<bool(Pixel)>;

/// Decodes a PNG or Netpbm (PGM, PBM, PPM) picture into a cell for each pixel, with the top row at
/// y = 0. Throws BadInput for a broken picture, and, before decoding, for a side over kMaxGridSide.
[[nodiscard]] CellMask decode_mask(std::string_view bytes, const PixelTest& is_blocked);

}  // namespace skulk::levels
