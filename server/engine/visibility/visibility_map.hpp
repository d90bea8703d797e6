#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/grid.hpp"

namespace skulk {

/// V at the centre of each cell of a grid. Immutable; copies share their tiles.
///
/// A cell holds a whole number of quanta, so that views can be added and taken back exactly.
/// Only tiles with a cell above 0 take memory, so its size follows the area in view.
class VisibilityMap {
 public:
  static constexpr int kTileSide = 32;
  static constexpr int kBlockSide = 16;  ///< In tiles.
  /// Cells row by row. A tile at the map's edge is whole, and its cells past the edge are 0.
  using Tile = std::array<float, std::size_t{kTileSide} * kTileSide>;

  /// A dark map.
  explicit VisibilityMap(const Grid& grid);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The grid whose cells are this map's tiles.
  [[nodiscard]] const Grid& tile_grid() const { return tile_grid_; }
  /// The V that one step of a cell's value stands for.
  [[nodiscard]] double quantum() const { return quantum_; }

  /// V at a cell's centre.
  [[nodiscard]] float at(int column, int row) const;

  /// The mean of V along a line, from evenly spaced bilinear samples.
  [[nodiscard]] double mean(Vec2 a, Vec2 b, int samples) const;

  /// One such sample.
  [[nodiscard]] double sample(Vec2 point) const;

  /// Starts to load the cells round a point, for samples that will be taken soon.
  void prefetch(Vec2 point) const;

  /// The integral of V from `a` to `b`, by such samples at most `step` apart.
  [[nodiscard]] double exposure(Vec2 a, Vec2 b, double step) const;

  /// False only if no sample within `box` can be above 0.
  [[nodiscard]] bool may_be_lit(const Box& box) const;

  /// False only if all samples within `box` are those of another map, from which this was drawn.
  [[nodiscard]] bool may_differ(const VisibilityMap& other, const Box& box) const;

  /// The tiles that take memory.
  [[nodiscard]] std::size_t lit_tile_count() const;

  /// Calls `visit(column, row)` for each such tile of one row of tiles.
  template <typename Visit>
  void visit_lit_tiles(int row, const Visit& visit) const {
    for (int first = 0; first < tile_grid_.columns; first += kBlockSide) {
      if (block(first, row) == dark_block()) continue;
      for (int column = first; column < first + kBlockSide; ++column) {
        if (lit(column, row)) visit(column, row);
      }
    }
  }

  /// Maps share a tile for as long as it does not change.
  [[nodiscard]] const std::shared_ptr<const Tile>& tile(unsigned column, unsigned row) const {
    return (*block(column, row))[row % kBlockSide * kBlockSide + column % kBlockSide];
  }
  [[nodiscard]] bool lit(unsigned column, unsigned row) const {
    return tile(column, row).get() != &kDarkTile;
  }

 private:
  friend class MapCanvas;
  using Block = std::array<std::shared_ptr<const Tile>, std::size_t{kBlockSide} * kBlockSide>;
  static const Tile kDarkTile;

  /// All its tiles are kDarkTile. Neither has an owner, so copying a pointer to them counts
  /// nothing.
  [[nodiscard]] static const std::shared_ptr<const Block>& dark_block();
  /// That of a tile.
  [[nodiscard]] const std::shared_ptr<const Block>& block(unsigned column, unsigned row) const {
    return blocks_[row / kBlockSide * block_columns_ + column / kBlockSide];
  }
  [[nodiscard]] float quanta(unsigned column, unsigned row) const;
  /// Whether a tile near a box is not that of `other_block(index of its block)`.
  template <typename OtherBlock>
  [[nodiscard]] bool differs(const Box& box, const OtherBlock& other_block) const;

  Grid grid_, tile_grid_;
  unsigned block_columns_;
  Vec2 first_center_;
  double fixed_scale_;  ///< From lengths to the fixed point that samples are placed in.
  Box samples_;         ///< Where those may lie: just inside the outermost cells' centres.
  double quantum_ = 1;
  std::vector<std::shared_ptr<const Block>> blocks_;
};

/// The next version of a map while it is drawn. It copies a tile when that is first written.
/// Threads may work on different rows of tiles at once.
class MapCanvas {
 public:
  /// `quantum` is the map's own, unless the map is dark.
  MapCanvas(VisibilityMap map, double quantum);

  [[nodiscard]] const Grid& grid() const { return map_.grid_; }
  [[nodiscard]] const Grid& tile_grid() const { return map_.tile_grid_; }

  /// Opens a tile for writing.
  [[nodiscard]] VisibilityMap::Tile& tile(int column, int row);
  /// Takes a tile that is not open from a map with this grid and quantum.
  void share(int column, int row, const VisibilityMap& from);

  /// The indices, in the tile grid, of the tiles that were opened or taken.
  [[nodiscard]] std::vector<int> opened_tiles() const;
  [[nodiscard]] VisibilityMap finish() &&;

 private:
  struct Slot {
    std::shared_ptr<const VisibilityMap::Tile> tile;
    VisibilityMap::Tile* open = nullptr;  ///< The same, if it is this canvas's own.
  };
  [[nodiscard]] Slot& slot(int column, int row);

  VisibilityMap map_;
  std::vector<std::vector<Slot>> rows_;  ///< Each is empty until it is written.
};

}  // namespace skulk
