#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "server/engine/geometry/grid.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// V at the centre of each cell of a grid. Immutable; copies share their tiles.
///
/// A cell holds a whole number of quanta, so that views can be added and taken back exactly.
/// A cell inside a wall holds NaN: it has no V, and must not pass for a shadow.
class VisibilityMap {
 public:
  static constexpr int kTileSide = 32;
  /// Cells row by row. A tile at the map's edge is whole; its cells past the edge are walls.
  using Tile = std::array<float, std::size_t{kTileSide} * kTileSide>;

  /// A dark map. `outlines` bound the areas that can be seen, by the even-odd rule.
  VisibilityMap(const Grid& grid, std::span<const Segment> outlines);
  /// The same, from a dark map whose outlines differed only within some boxes. It shares the tiles
  /// that meet none of them.
  VisibilityMap(const VisibilityMap& before, std::span<const Segment> outlines,
                std::span<const Box> changed);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The grid whose cells are this map's tiles.
  [[nodiscard]] const Grid& tile_grid() const { return tile_grid_; }
  /// The V that one step of a cell's value stands for.
  [[nodiscard]] double quantum() const { return quantum_; }

  /// V at a cell's centre; 0 in a wall.
  [[nodiscard]] float at(int column, int row) const;

  /// The mean of V along a line, split between its ends by how near to each the light lies.
  struct Trend {
    double early = 0;
    double late = 0;
  };

  /// From evenly spaced bilinear samples, which leave out cells in walls.
  [[nodiscard]] Trend trend(Vec2 a, Vec2 b, int samples) const;

  /// One such sample.
  [[nodiscard]] double sample(Vec2 point) const;

  /// Starts to load the cells round a point, for samples that will be taken soon.
  void prefetch(Vec2 point) const;

  /// The integral of V from `a` to `b`, by such samples at most `step` apart.
  [[nodiscard]] double exposure(Vec2 a, Vec2 b, double step) const;

  /// False only if no sample within `box` can be above 0.
  [[nodiscard]] bool may_be_lit(const Box& box) const;

  /// The indices, in rising order, of the tiles that differ from those of a map with this grid.
  [[nodiscard]] std::vector<int> tiles_unlike(const VisibilityMap& other) const;
  /// How many tiles it does not share with such a map.
  [[nodiscard]] std::size_t tiles_apart_from(const VisibilityMap& other) const;

 private:
  friend class MapCanvas;

  /// Makes dark tiles in place of those that are null.
  void fill_missing_tiles(std::span<const Segment> outlines);
  [[nodiscard]] float quanta(unsigned column, unsigned row) const;

  Grid grid_, tile_grid_;
  Vec2 first_center_;
  double fixed_scale_;  ///< From lengths to the fixed point that samples are placed in.
  Box samples_;         ///< Where those may lie: just inside the outermost cells' centres.
  double quantum_ = 1;
  std::vector<std::shared_ptr<const Tile>> tiles_;
  std::vector<std::uint8_t> lit_;  ///< For each tile: is any cell above 0?
};

/// The next version of a map while it is drawn. It copies a tile when that is first written.
class MapCanvas {
 public:
  /// `quantum` is the map's own, unless the map is dark.
  MapCanvas(VisibilityMap map, double quantum);

  [[nodiscard]] const Grid& grid() const { return map_.grid_; }
  [[nodiscard]] const Grid& tile_grid() const { return map_.tile_grid_; }

  /// Opens a tile for writing. Threads may open different tiles at once.
  [[nodiscard]] VisibilityMap::Tile& tile(int tile_column, int tile_row);

  /// Takes a tile, by its index in the tile grid, from a map that is dark or has this quantum.
  void share(int index, const VisibilityMap& from);

  /// Multiplies a tile cell by cell. Views can then no longer be taken back from it.
  void multiply(int index, const VisibilityMap::Tile& gains);

  /// The indices, in the tile grid, of the tiles that were opened.
  [[nodiscard]] std::vector<int> opened_tiles() const;

  [[nodiscard]] VisibilityMap finish() &&;

 private:
  VisibilityMap map_;
  std::vector<VisibilityMap::Tile*> opened_;
};

}  // namespace skulk
