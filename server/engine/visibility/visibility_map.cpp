#include "server/engine/visibility/visibility_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "server/engine/visibility/band_mask.hpp"

namespace skulk {
namespace {

constexpr unsigned kSide = VisibilityMap::kTileSide;
constexpr float kWall = std::numeric_limits<float>::quiet_NaN();

std::shared_ptr<const VisibilityMap::Tile> dark_tile(const BandMask::TileMask& open) {
  auto tile = std::make_shared<VisibilityMap::Tile>();
  for (unsigned cell = 0; cell < tile->size(); ++cell) {
    (*tile)[cell] = (open[cell / kSide] >> (cell % kSide) & 1U) != 0 ? 0 : kWall;
  }
  return tile;
}

}  // namespace

VisibilityMap::VisibilityMap(const Grid& grid, std::span<const Segment> outlines)
    : grid_(grid),
      tile_grid_{grid.origin, grid.cell_size * kTileSide, (grid.columns - 1) / kTileSide + 1,
                 (grid.rows - 1) / kTileSide + 1},
      tiles_(tile_grid_.size(), dark_tile({})),
      lit_(tiles_.size()) {
  BandMask::TileMask all;
  all.fill(~0U);
  const auto open = dark_tile(all);
  for (int row = 0; row < tile_grid_.rows; ++row) {
    BandMask band(row, grid_, tile_grid_);
    for (const Segment& wall : outlines) {
      band.add_edge(grid.to_cells(wall.from), grid.to_cells(wall.to));
    }
    band.drain([&](int column, const BandMask::TileMask& mask) {
      tiles_[tile_grid_.index(column, row)] = mask == all ? open : dark_tile(mask);
    });
  }
}

float VisibilityMap::quanta(int column, int row) const {
  const Tile& tile = *tiles_[tile_grid_.index(column / kTileSide, row / kTileSide)];
  return tile[row % kSide * kSide + column % kSide];
}

float VisibilityMap::at(int column, int row) const {
  const float value = quanta(column, row);
  return std::isnan(value) ? 0 : value * static_cast<float>(quantum_);
}

// The cells that are not walls share the whole weight.
float VisibilityMap::sample_beside_wall(float x, float y) const {
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  float sum = 0;
  float weights = 1e-9F;
  for (const int r : {row, row + 1}) {
    for (const int c : {column, column + 1}) {
      const float value = c < grid_.columns && r < grid_.rows ? quanta(c, r) : kWall;
      if (std::isnan(value)) continue;
      const float weight = (1 - std::abs(x - c)) * (1 - std::abs(y - r));
      sum += weight * value;
      weights += weight;
    }
  }
  return sum / weights;
}

inline float VisibilityMap::sample(float x, float y) const {
  const auto column = static_cast<unsigned>(static_cast<int>(x));
  const auto row = static_cast<unsigned>(static_cast<int>(y));
  if (column % kSide == kSide - 1 || row % kSide == kSide - 1) return sample_beside_wall(x, y);
  const Tile& tile = *tiles_[row / kSide * tile_grid_.columns + column / kSide];
  const float* cell = &tile[row % kSide * kSide + column % kSide];
  const float across = x - static_cast<int>(column);
  const float low = cell[0] + (cell[1] - cell[0]) * across;
  const float high = cell[kSide] + (cell[kSide + 1] - cell[kSide]) * across;
  const float value = low + (high - low) * (y - static_cast<int>(row));
  return std::isnan(value) ? sample_beside_wall(x, y) : value;
}

double VisibilityMap::exposure(Vec2 a, Vec2 b, double step) const {
  const Box centers{{}, {grid_.columns - 1.0, grid_.rows - 1.0}};
  const Vec2 from = centers.nearest(grid_.to_cells(a) - Vec2{0.5, 0.5});
  const Vec2 to = centers.nearest(grid_.to_cells(b) - Vec2{0.5, 0.5});
  const double size = distance(a, b);
  const int count = static_cast<int>(size / step) + 1;
  const Vec2 stride = (to - from) / count;
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    const Vec2 at = from + stride * (i + 0.5);
    sum += sample(static_cast<float>(at.x), static_cast<float>(at.y));
  }
  return sum * quantum_ * size / count;
}

bool VisibilityMap::may_be_lit(const Box& box) const {
  return !tile_grid_.visit_box(box.grown(grid_.cell_size),
                               [&](int tile) { return lit_[tile] == 0; });
}

MapCanvas::MapCanvas(VisibilityMap map, double quantum)
    : map_(std::move(map)), opened_(map_.tiles_.size()) {
  map_.quantum_ = quantum;
}

VisibilityMap::Tile& MapCanvas::tile(int tile_column, int tile_row) {
  const int index = tile_grid().index(tile_column, tile_row);
  if (opened_[index] == nullptr) {
    auto copy = std::make_shared<VisibilityMap::Tile>(*map_.tiles_[index]);
    opened_[index] = copy.get();
    map_.tiles_[index] = std::move(copy);
  }
  return *opened_[index];
}

std::vector<int> MapCanvas::opened_tiles() const {
  std::vector<int> indices;
  for (int index = 0; index < tile_grid().size(); ++index) {
    if (opened_[index] != nullptr) indices.push_back(index);
  }
  return indices;
}

VisibilityMap MapCanvas::finish() && {
  for (const int index : opened_tiles()) {
    int lit = 0;
    const float* row = opened_[index]->data();
    for (unsigned i = 0; i < kSide && lit == 0; ++i, row += kSide) {
      for (unsigned column = 0; column < kSide; ++column) lit |= static_cast<int>(row[column] > 0);
    }
    map_.lit_[index] = lit;
  }
  return std::move(map_);
}

}  // namespace skulk
