#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/grid.hpp"

namespace skulk {

/// Visibility V at the centre of each cell of a grid. Immutable; copies share their tiles.
///
/// A cell holds a whole number of quanta, so that views can be added and subtracted exactly. Only
/// tiles with a cell above 0 are stored, so memory is proportional to the area in view.
class VisibilityMap {
 public:
  static constexpr int kTileSide = 32;
  static constexpr int kBlockSide = 16;  ///< In tiles.
  /// Cells row by row. A tile at the map's edge is whole, and its cells past the edge are 0.
  using Tile = std::array<float, std::size_t{kTileSide} * kTileSide>;

  /// A map with V = 0 everywhere.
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

  /// One bilinear sample of V.
  [[nodiscard]] double sample(Vec2 point) const;

  /// Prefetches the cells round a point, for samples that will be taken soon.
  void prefetch(Vec2 point) const;

  /// The integral of V from `a` to `b`, from bilinear samples at most `step` apart.
  [[nodiscard]] double exposure(Vec2 a, Vec2 b, double step) const;

  /// False only if no sample within `box` can be above 0.
  [[nodiscard]] bool may_be_visible(const Box& box) const;

  /// False only if all samples within `box` equal those of `other`, which this map was drawn from.
  [[nodiscard]] bool may_differ(const VisibilityMap& other, const Box& box) const;

  /// The number of stored tiles, which are those with a cell above 0.
  [[nodiscard]] std::size_t visible_tile_count() const;

  /// Calls `visit(column, row)` for each stored tile in one row of tiles.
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
    return tile(column, row).get() != &kZeroTile;
  }

 private:
  friend class MapCanvas;
  using Block = std::array<std::shared_ptr<const Tile>, std::size_t{kBlockSide} * kBlockSide>;
  static const Tile kZeroTile;

  /// The block whose tiles are all kZeroTile. Pointers to this block and to kZeroTile have no
  /// owner, so copying them updates no reference count.
  [[nodiscard]] static const std::shared_ptr<const Block>& dark_block();
  /// The block that contains a tile.
  [[nodiscard]] const std::shared_ptr<const Block>& block(unsigned column, unsigned row) const {
    return blocks_[row / kBlockSide * block_columns_ + column / kBlockSide];
  }
  [[nodiscard]] float quanta(unsigned column, unsigned row) const;
  /// Whether any tile near a box differs from the same tile of `other_block(block index)`.
  template <typename OtherBlock>
  [[nodiscard]] bool differs(const Box& box, const OtherBlock& other_block) const;

  Grid grid_, tile_grid_;
  unsigned block_columns_;
  Vec2 first_center_;
  double fixed_scale_;  ///< Converts lengths to the fixed-point coordinates of samples.
  Box samples_;         ///< Where samples may lie: just inside the centres of the outermost cells.
  double quantum_ = 1;
  std::vector<std::shared_ptr<const Block>> blocks_;
};

/// The next version of a map while it is drawn. Tiles are copied on first write. Threads may work
/// on different rows of tiles at once.
class MapCanvas {
 public:
  /// `quantum` must equal the map's quantum, unless the map is all zero.
  MapCanvas(VisibilityMap map, double quantum, CancelCheck cancelled = {});

  /// Throws Cancelled once the map is no longer wanted. Renderers call this as they draw.
  void poll() const { throw_if_cancelled(cancelled_); }

  [[nodiscard]] const Grid& grid() const { return map_.grid_; }
  [[nodiscard]] const Grid& tile_grid() const { return map_.tile_grid_; }

  /// Opens a tile for writing.
  [[nodiscard]] VisibilityMap::Tile& tile(int column, int row);
  /// Adds to each cell of a tile, and opens the tile. For a dark tile, that is one copy.
  void add(int column, int row, const VisibilityMap::Tile& cells);
  /// Shares a tile of `from`, which has the same grid and quantum. The tile must not be open.
  void share(int column, int row, const VisibilityMap& from);

  /// The indices, in the tile grid, of the tiles that were opened or shared.
  [[nodiscard]] std::vector<int> opened_tiles() const;
  [[nodiscard]] VisibilityMap finish() &&;

 private:
  struct Slot {
    std::shared_ptr<const VisibilityMap::Tile> tile;
    VisibilityMap::Tile* open = nullptr;  ///< Points to `tile` if this canvas owns it.
  };
  [[nodiscard]] Slot& slot(int column, int row);
  [[nodiscard]] static Slot copy_of(const VisibilityMap::Tile& tile);

  VisibilityMap map_;
  CancelCheck cancelled_;
  std::vector<std::vector<Slot>> rows_;  ///< A row is empty until it is written.
};

}  // namespace skulk
