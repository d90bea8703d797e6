#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "server/engine/visibility/visibility_map.hpp"

namespace skulk {

/// Finds the cells of one row of tiles whose centres lie inside an outline, by the even-odd rule.
/// Lengths are in cells.
class BandMask {
 public:
  static constexpr int kSide = VisibilityMap::kTileSide;
  /// For each row of a tile, a bit for each cell; the lowest is the first column.
  using TileMask = std::array<std::uint32_t, kSide>;

  /// `cell` is an index into a tile.
  [[nodiscard]] static bool holds(const TileMask& mask, unsigned cell) {
    return (mask[cell / kSide] >> (cell % kSide) & 1U) != 0;
  }

  BandMask(int tile_row, const Grid& grid, const Grid& tile_grid)
      : first_row_(tile_row * kSide),
        rows_(std::min(kSide, grid.rows - first_row_)),
        columns_(grid.columns),
        flips_(tile_grid.columns + 1) {}

  [[nodiscard]] bool meets(double low, double high) const {
    return high > first_row_ && low < first_row_ + rows_;
  }

  void add_edge(Vec2 a, Vec2 b) {
    if (a.y > b.y) std::swap(a, b);
    if (!meets(a.y, b.y)) return;
    const double slope = (b.x - a.x) / (b.y - a.y);
    const int end = centers_before(b.y - first_row_, rows_);
    for (int row = centers_before(a.y - first_row_, rows_); row < end; ++row) {
      const int column = centers_before(a.x + (first_row_ + row + 0.5 - a.y) * slope, columns_);
      flips_[column / kSide][row] ^= ~0U << (column % kSide);
      first_ = std::min(first_, column / kSide);
      last_ = std::max(last_, column / kSide);
    }
  }

  void add_fan(Vec2 eye, const Polyline& rim) {
    Vec2 previous = eye;
    for (const Vec2 point : rim) add_edge(std::exchange(previous, point), point);
    add_edge(previous, eye);
  }

  /// Calls `visit(tile_column, mask)` for each tile with a cell inside, and forgets the outline.
  template <typename Visit>
  void drain(const Visit& visit) {
    TileMask mask{};
    for (int tile = first_; tile <= last_; ++tile) {
      std::uint32_t any = 0;
      for (int row = 0; row < kSide; ++row) {
        mask[row] = (0U - (mask[row] >> (kSide - 1))) ^ flips_[tile][row];
        any |= mask[row];
      }
      flips_[tile] = {};
      if (any != 0) visit(tile, mask);
    }
    first_ = kNone;
    last_ = -1;
  }

 private:
  static constexpr int kNone = 1 << 30;

  /// How many of `count` cells have their centre at or before `place`.
  static int centers_before(double place, int count) {
    return static_cast<int>(std::clamp(place + 0.5, 0.0, static_cast<double>(count)));
  }

  int first_row_, rows_, columns_;
  std::vector<TileMask> flips_;  ///< Each crossing flips its cell and the later ones of its tile.
  int first_ = kNone;
  int last_ = -1;
};

}  // namespace skulk
