#include "server/engine/visibility/visibility_map.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "server/engine/visibility/band_mask.hpp"

namespace skulk {
namespace {

constexpr unsigned kTile = VisibilityMap::kTileSide;
constexpr int kFractionBits = 16;
constexpr float kWall = std::numeric_limits<float>::quiet_NaN();

std::shared_ptr<const VisibilityMap::Tile> dark_tile(const BandMask::TileMask& open) {
  auto tile = std::make_shared<VisibilityMap::Tile>();
  for (unsigned cell = 0; cell < tile->size(); ++cell) {
    (*tile)[cell] = BandMask::holds(open, cell) ? 0 : kWall;
  }
  return tile;
}

}  // namespace

VisibilityMap::VisibilityMap(const Grid& grid, std::span<const Segment> outlines)
    : grid_(grid),
      tile_grid_{grid.origin, grid.cell_size * kTileSide, (grid.columns - 1) / kTileSide + 1,
                 (grid.rows - 1) / kTileSide + 1},
      first_center_(grid.center(0, 0)),
      fixed_scale_((1 << kFractionBits) / grid.cell_size),
      samples_{Vec2{0.001, 0.001} * (1 << kFractionBits),
               Vec2{std::max(grid.columns - 1.001, 0.001), std::max(grid.rows - 1.001, 0.001)} *
                   (1 << kFractionBits)},
      tiles_(tile_grid_.size()),
      lit_(tiles_.size()) {
  fill_missing_tiles(outlines);
}

VisibilityMap::VisibilityMap(const VisibilityMap& before, std::span<const Segment> outlines,
                             std::span<const Box> changed)
    : VisibilityMap(before) {
  for (const Box& box : changed) {
    tile_grid_.visit_box(box, [&](int tile) {
      tiles_[tile] = nullptr;
      return true;
    });
  }
  fill_missing_tiles(outlines);
}

void VisibilityMap::fill_missing_tiles(std::span<const Segment> outlines) {
  BandMask::TileMask all;
  all.fill(~0U);
  const auto open = dark_tile(all);
  const auto solid = dark_tile({});
  for (int row = 0; row < tile_grid_.rows; ++row) {
    const auto tiles = std::span(tiles_).subspan(tile_grid_.index(0, row), tile_grid_.columns);
    if (std::ranges::count(tiles, nullptr) == 0) continue;
    BandMask band(row, grid_, tile_grid_);
    for (const Segment& wall : outlines) {
      band.add_edge(grid_.to_cells(wall.from), grid_.to_cells(wall.to));
    }
    band.drain([&](int column, const BandMask::TileMask& mask) {
      if (!tiles[column]) tiles[column] = mask == all ? open : dark_tile(mask);
    });
    std::ranges::replace(tiles, nullptr, solid);
  }
}

float VisibilityMap::quanta(unsigned column, unsigned row) const {
  const Tile& tile = *tiles_[row / kTile * tile_grid_.columns + column / kTile];
  return tile[row % kTile * kTile + column % kTile];
}

float VisibilityMap::at(int column, int row) const {
  const float value = quanta(column, row);
  return std::isnan(value) ? 0 : value * static_cast<float>(quantum_);
}

// The four cells round a sample go through the four lanes of a vector. Places are in fixed point.
VisibilityMap::Trend VisibilityMap::trend(Vec2 a, Vec2 b, int samples) const {
  using Floats = float __attribute__((vector_size(16)));
  using Ints = std::int32_t __attribute__((vector_size(16)));
  constexpr int kFraction = (1 << kFractionBits) - 1;

  const Vec2 from = samples_.nearest((a - first_center_) * fixed_scale_);
  const Vec2 to = samples_.nearest((b - first_center_) * fixed_scale_);
  const float share = 1.0F / samples;
  const int stride_x = static_cast<int>((to.x - from.x) * share);
  const int stride_y = static_cast<int>((to.y - from.y) * share);
  int x = static_cast<int>(from.x) + stride_x / 2;
  int y = static_cast<int>(from.y) + stride_y / 2;
  // Counting down gives the weight of the cell before a sample, and counting up that of the next.
  Ints across{~x, x, ~x, x};
  Ints up{~y, ~y, y, y};
  const Ints across_stride{-stride_x, stride_x, -stride_x, stride_x};
  const Ints up_stride{-stride_y, -stride_y, stride_y, stride_y};

  Floats sum{};
  Floats sum_of_sums{};
  Floats weights{};
  for (int i = 0; i < samples; ++i, x += stride_x, y += stride_y) {
    const unsigned column = x >> kFractionBits;
    const unsigned row = y >> kFractionBits;
    Floats cells;
    if (column % kTile == kTile - 1 || row % kTile == kTile - 1) [[unlikely]] {
      cells = Floats{quanta(column, row), quanta(column + 1, row), quanta(column, row + 1),
                     quanta(column + 1, row + 1)};
    } else {
      const Tile& tile = *tiles_[row / kTile * tile_grid_.columns + column / kTile];
      const float* cell = &tile[row % kTile * kTile + column % kTile];
      cells = Floats{cell[0], cell[1], cell[kTile], cell[kTile + 1]};
    }
    const Floats weight = __builtin_convertvector(across & kFraction, Floats) *
                          __builtin_convertvector(up & kFraction, Floats);
    const Ints open = cells >= 0;  // Not NaN.
    sum += open ? cells * weight : 0;
    weights += open ? weight : 0;
    sum_of_sums += sum;
    across += across_stride;
    up += up_stride;
  }
  const auto total = [](Floats lanes) { return lanes[0] + lanes[1] + lanes[2] + lanes[3]; };
  const double scale = quantum_ / (total(weights) + 1);
  const double mean = total(sum) * scale;
  const double early = (total(sum_of_sums) * scale - mean / 2) * share;
  return {early, mean - early};
}

// With `trend` inlined, its loop and its strides fall away.
[[gnu::flatten]] double VisibilityMap::sample(Vec2 point) const {
  return 2 * trend(point, point, 1).early;
}

void VisibilityMap::prefetch(Vec2 point) const {
  constexpr unsigned kRows = 6;
  const Vec2 place = samples_.nearest((point - first_center_) * fixed_scale_);
  const unsigned column = static_cast<int>(place.x) >> kFractionBits;
  const unsigned row = static_cast<int>(place.y) >> kFractionBits;
  const unsigned index = row / kTile * tile_grid_.columns + column / kTile;
  if (lit_[index] == 0) return;
  const unsigned first = std::clamp(row % kTile, 2U, kTile - kRows + 2) - 2;
  for (unsigned i = first; i < first + kRows; ++i) {
    __builtin_prefetch(&(*tiles_[index])[i * kTile + column % kTile]);
  }
}

double VisibilityMap::exposure(Vec2 a, Vec2 b, double step) const {
  const double size = distance(a, b);
  const Trend seen = trend(a, b, static_cast<int>(size / step) + 1);
  return (seen.early + seen.late) * size;
}

bool VisibilityMap::may_be_lit(const Box& box) const {
  return !tile_grid_.visit_box(box.grown(grid_.cell_size),
                               [&](int tile) { return lit_[tile] == 0; });
}

std::vector<int> VisibilityMap::tiles_unlike(const VisibilityMap& other) const {
  std::vector<int> indices;
  for (int index = 0; this != &other && index < tile_grid_.size(); ++index) {
    const void* mine = tiles_[index].get();  // As bytes, since NaN equals nothing.
    const void* theirs = other.tiles_[index].get();
    if (mine != theirs && std::memcmp(mine, theirs, sizeof(Tile)) != 0) indices.push_back(index);
  }
  return indices;
}

std::size_t VisibilityMap::tiles_apart_from(const VisibilityMap& other) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < tiles_.size(); ++i) count += tiles_[i] != other.tiles_[i] ? 1 : 0;
  return count;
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

void MapCanvas::share(int index, const VisibilityMap& from) {
  opened_[index] = nullptr;
  map_.tiles_[index] = from.tiles_[index];
  map_.lit_[index] = from.lit_[index];
}

void MapCanvas::multiply(int index, const VisibilityMap::Tile& gains) {
  if (opened_[index] == nullptr && map_.lit_[index] == 0) return;
  VisibilityMap::Tile& cells = tile(index % tile_grid().columns, index / tile_grid().columns);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) cells[cell] *= gains[cell];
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
    for (unsigned i = 0; i < kTile && lit == 0; ++i, row += kTile) {
      for (unsigned column = 0; column < kTile; ++column) lit |= static_cast<int>(row[column] > 0);
    }
    map_.lit_[index] = lit;
  }
  return std::move(map_);
}

}  // namespace skulk
