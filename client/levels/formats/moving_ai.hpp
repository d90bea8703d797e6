#pragma once

#include <string_view>

#include "client/levels/cell_mask.hpp"

namespace skulk::levels {

/// Reads a Moving AI `.map`: the lines `type`, `height`, `width` and `map`, then the rows from
/// y = 0. `.`, `G` and `S` are free; `@`, `O`, `T` and `W` are blocked. Letter case, blank lines,
/// white space round a line and a byte-order mark make no difference.
/// Throws BadInput with the line and the cause.
[[nodiscard]] CellMask parse_moving_ai(std::string_view text);

}  // namespace skulk::levels
