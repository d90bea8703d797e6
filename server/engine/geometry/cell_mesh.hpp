#pragma once

#include <cstdint>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// A side of a convex cell, with the cell on its left.
struct CellSide {
  static constexpr std::uint32_t kSolid = ~0U;

  Segment segment;
  std::uint32_t next = 0;       ///< Anticlockwise round the cell.
  std::uint32_t twin = kSolid;  ///< The neighbouring cell's matching side; kSolid if opaque.
  std::uint32_t line = 0;       ///< Equal for sides that are parts of one straight wall.
};

/// An area cut into convex cells, whose corners all lie on its walls.
using CellMesh = std::vector<CellSide>;

/// Merges neighbouring cells wherever the result is convex, and merges each zero-area cell into a
/// neighbour. Returns, for each old side, a side of the merged cell that contains its old cell.
[[nodiscard]] std::vector<std::uint32_t> merge_cells(CellMesh& mesh, const CancelCheck& cancelled);

}  // namespace skulk
