#include "server/engine/visibility/visibility_map.hpp"

#include <algorithm>
#include <cmath>

namespace skulk {
namespace {

constexpr unsigned kTile = VisibilityMap::kTileSide;
constexpr int kFractionBits = 16;

bool is_dark(const VisibilityMap::Tile& tile) {
  for (const float* row = tile.begin(); row != tile.end(); row += kTile) {
    int lit = 0;
    for (unsigned column = 0; column < kTile; ++column) lit |= static_cast<int>(row[column] > 0);
    if (lit != 0) return false;
  }
  return true;
}

template <typename T>
std::shared_ptr<const T> unowned(const T& object) {
  return {std::shared_ptr<void>(), &object};
}

}  // namespace

const VisibilityMap::Tile VisibilityMap::kZeroTile{};

const std::shared_ptr<const VisibilityMap::Block>& VisibilityMap::dark_block() {
  static const Block block = [] {
    Block tiles;
    tiles.fill(unowned(kZeroTile));
    return tiles;
  }();
  static const std::shared_ptr<const Block> pointer = unowned(block);
  return pointer;
}

VisibilityMap::VisibilityMap(const Grid& grid)
    : grid_(grid),
      tile_grid_{grid.origin, grid.cell_size * kTileSide, (grid.columns - 1) / kTileSide + 1,
                 (grid.rows - 1) / kTileSide + 1},
      block_columns_((tile_grid_.columns - 1) / kBlockSide + 1),
      first_center_(grid.center(0, 0)),
      fixed_scale_((1 << kFractionBits) / grid.cell_size),
      samples_{Vec2{0.001, 0.001} * (1 << kFractionBits),
               Vec2{std::max(grid.columns - 1.001, 0.001), std::max(grid.rows - 1.001, 0.001)} *
                   (1 << kFractionBits)},
      blocks_(std::size_t{block_columns_} * ((tile_grid_.rows - 1) / kBlockSide + 1),
              dark_block()) {}

float VisibilityMap::quanta(unsigned column, unsigned row) const {
  return (*tile(column / kTile, row / kTile))[row % kTile * kTile + column % kTile];
}

float VisibilityMap::at(int column, int row) const {
  return quanta(column, row) * static_cast<float>(quantum_);
}

// The four cells round a sample use four SIMD lanes. Positions are in fixed point.
double VisibilityMap::mean(Vec2 a, Vec2 b, int samples) const {
  using Floats = float __attribute__((vector_size(16)));
  using Ints = std::int32_t __attribute__((vector_size(16)));
  constexpr int kFraction = (1 << kFractionBits) - 1;

  const Vec2 from = samples_.nearest((a - first_center_) * fixed_scale_);
  const Vec2 to = samples_.nearest((b - first_center_) * fixed_scale_);
  const double share = 1.0 / samples;
  const auto stride_x = static_cast<std::int64_t>((to.x - from.x) * share);
  const auto stride_y = static_cast<std::int64_t>((to.y - from.y) * share);
  std::int64_t x = static_cast<std::int64_t>(from.x) + stride_x / 2;
  std::int64_t y = static_cast<std::int64_t>(from.y) + stride_y / 2;

  // Counting down gives the weight of the cell before a sample, and counting up that of the next.
  const auto fraction = [](std::int64_t place) { return static_cast<int>(place & kFraction); };
  Ints across{fraction(~x), fraction(x), fraction(~x), fraction(x)};
  Ints up{fraction(~y), fraction(~y), fraction(y), fraction(y)};
  const Ints across_stride = Ints{-1, 1, -1, 1} * fraction(stride_x);
  const Ints up_stride = Ints{-1, -1, 1, 1} * fraction(stride_y);
  Floats sum{};
  for (int i = 0; i < samples; ++i, x += stride_x, y += stride_y) {
    const unsigned column = x >> kFractionBits;
    const unsigned row = y >> kFractionBits;
    Floats cells;
    if (column % kTile == kTile - 1 || row % kTile == kTile - 1) [[unlikely]] {
      cells = Floats{quanta(column, row), quanta(column + 1, row), quanta(column, row + 1),
                     quanta(column + 1, row + 1)};
    } else {
      const float* cell =
          &(*tile(column / kTile, row / kTile))[row % kTile * kTile + column % kTile];
      cells = Floats{cell[0], cell[1], cell[kTile], cell[kTile + 1]};
    }
    sum += cells * __builtin_convertvector(across, Floats) * __builtin_convertvector(up, Floats);
    across = (across + across_stride) & kFraction;
    up = (up + up_stride) & kFraction;
  }
  return (sum[0] + sum[1] + sum[2] + sum[3]) * (quantum_ * share / squared(kFraction));
}

// With `mean` inlined, the compiler removes its loop and strides.
[[gnu::flatten]] double VisibilityMap::sample(Vec2 point) const { return mean(point, point, 1); }

void VisibilityMap::prefetch(Vec2 point) const {
  constexpr unsigned kRows = 6;
  const Vec2 place = samples_.nearest((point - first_center_) * fixed_scale_);
  const unsigned column = static_cast<std::int64_t>(place.x) >> kFractionBits;
  const unsigned row = static_cast<std::int64_t>(place.y) >> kFractionBits;
  const Tile& cells = *tile(column / kTile, row / kTile);
  if (&cells == &kZeroTile) return;
  const unsigned first = std::clamp(row % kTile, 2U, kTile - kRows + 2) - 2;
  for (unsigned i = first; i < first + kRows; ++i) {
    __builtin_prefetch(&cells[i * kTile + column % kTile]);
  }
}

double VisibilityMap::exposure(Vec2 a, Vec2 b, double step) const {
  const double size = distance(a, b);
  return mean(a, b, static_cast<int>(size / step) + 1) * size;
}

template <typename OtherBlock>
bool VisibilityMap::differs(const Box& box, const OtherBlock& other_block) const {
  constexpr unsigned kSide = kBlockSide;
  const auto tile_at = [&](Vec2 point, unsigned offset) {
    const Vec2 place = samples_.nearest((point - first_center_) * fixed_scale_);
    const auto along = [&](double fixed, int cells) {
      const unsigned cell = (static_cast<std::int64_t>(fixed) >> kFractionBits) + offset;
      return std::min<unsigned>(cell, cells - 1) / kTile;
    };
    return std::pair(along(place.x, grid_.columns), along(place.y, grid_.rows));
  };
  const auto [left, bottom] = tile_at(box.min, 0);
  const auto [right, top] = tile_at(box.max, 1);
  for (unsigned y = bottom; y <= top; y = (y | (kSide - 1)) + 1) {
    for (unsigned x = left; x <= right; x = (x | (kSide - 1)) + 1) {
      const unsigned index = y / kSide * block_columns_ + x / kSide;
      const Block& mine = *blocks_[index];
      const Block& theirs = other_block(index);
      if (&mine == &theirs) continue;
      for (unsigned row = y; row <= std::min(top, y | (kSide - 1)); ++row) {
        for (unsigned column = x; column <= std::min(right, x | (kSide - 1)); ++column) {
          const unsigned slot = row % kSide * kSide + column % kSide;
          if (mine[slot] != theirs[slot]) return true;
        }
      }
    }
  }
  return false;
}

bool VisibilityMap::may_be_visible(const Box& box) const {
  const Block& dark = *dark_block();
  return differs(box, [&](unsigned) -> const Block& { return dark; });
}

bool VisibilityMap::may_differ(const VisibilityMap& other, const Box& box) const {
  return grid_.cell_size != other.grid_.cell_size ||
         differs(box, [&](unsigned index) -> const Block& { return *other.blocks_[index]; });
}

std::size_t VisibilityMap::visible_tile_count() const {
  std::size_t count = 0;
  for (int row = 0; row < tile_grid_.rows; ++row) visit_lit_tiles(row, [&](int, int) { ++count; });
  return count;
}

MapCanvas::MapCanvas(VisibilityMap map, double quantum, CancelCheck cancelled)
    : map_(std::move(map)), cancelled_(std::move(cancelled)), rows_(map_.tile_grid_.rows) {
  map_.quantum_ = quantum;
}

MapCanvas::Slot& MapCanvas::slot(int column, int row) {
  rows_[row].resize(tile_grid().columns);
  return rows_[row][column];
}

MapCanvas::Slot MapCanvas::copy_of(const VisibilityMap::Tile& tile) {
  auto copy = std::make_shared<VisibilityMap::Tile>(tile);
  VisibilityMap::Tile* open = copy.get();
  return {std::move(copy), open};
}

VisibilityMap::Tile& MapCanvas::tile(int column, int row) {
  Slot& place = slot(column, row);
  if (place.open == nullptr) place = copy_of(*map_.tile(column, row));
  return *place.open;
}

void MapCanvas::add(int column, int row, const VisibilityMap::Tile& cells) {
  if (Slot& place = slot(column, row); place.open == nullptr && !map_.lit(column, row)) {
    place = copy_of(cells);
  } else {
    VisibilityMap::Tile& sums = tile(column, row);
    std::ranges::transform(sums, cells, sums.begin(), std::plus());
  }
}

void MapCanvas::share(int column, int row, const VisibilityMap& from) {
  slot(column, row) = {from.tile(column, row)};
}

std::vector<int> MapCanvas::opened_tiles() const {
  std::vector<int> indices;
  for (int row = 0; row < tile_grid().rows; ++row) {
    for (int column = 0; column < std::ssize(rows_[row]); ++column) {
      if (rows_[row][column].tile) indices.push_back(tile_grid().index(column, row));
    }
  }
  return indices;
}

VisibilityMap MapCanvas::finish() && {
  using Block = VisibilityMap::Block;
  constexpr int kSide = VisibilityMap::kBlockSide;
  std::vector<Block*> copies(map_.blocks_.size());
  for (const int index : opened_tiles()) {
    const int column = index % tile_grid().columns;
    const int row = index / tile_grid().columns;
    const unsigned block = row / kSide * map_.block_columns_ + column / kSide;
    if (copies[block] == nullptr) {
      auto copy = std::make_shared<Block>(*map_.blocks_[block]);
      copies[block] = copy.get();
      map_.blocks_[block] = std::move(copy);
    }
    auto& made = rows_[row][column].tile;
    (*copies[block])[row % kSide * kSide + column % kSide] =
        is_dark(*made) ? unowned(VisibilityMap::kZeroTile) : std::move(made);
  }
  const auto& dark = VisibilityMap::dark_block();
  for (std::size_t block = 0; block < copies.size(); ++block) {
    if (copies[block] != nullptr && *copies[block] == *dark) map_.blocks_[block] = dark;
  }
  return std::move(map_);
}

}  // namespace skulk
