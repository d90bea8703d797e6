#pragma once

#include <cstddef>
#include <vector>

#include "skulk/v1/environment.pb.h"

namespace skulk {

/// The most outline points that tracing may make. The service accepts no more.
inline constexpr std::size_t kMaxTracedPoints = 2'000'000;

/// The most cells along a side of a map or a picture.
inline constexpr int kMaxGridSide = 8192;

/// A level of square cells. Cell (x, y) covers [x, x + 1] x [y, y + 1].
struct CellMask {
  int width = 0;
  int height = 0;
  std::vector<bool> blocked;  ///< Row by row, from y = 0.
};

/// A level with the mask's bounds, and one wall for each group of blocked cells that share sides.
/// Rings have points only at corners, and never touch themselves. Where two cells meet only at a
/// corner, two rings share that point, so nothing can pass between them.
///
/// Throws BadInput past kMaxTracedPoints. Cost: linear in the cells.
[[nodiscard]] v1::Environment trace_walls(const CellMask& mask);

}  // namespace skulk
