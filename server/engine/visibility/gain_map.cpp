#include "server/engine/visibility/gain_map.hpp"

#include <algorithm>

#include "server/engine/core/parallel.hpp"
#include "server/engine/visibility/band_mask.hpp"

namespace skulk {
namespace {

void add_ring(const Ring& ring, const Grid& grid, BandMask& band) {
  Vec2 last = grid.to_cells(ring.back());
  for (const Vec2 point : ring) {
    const Vec2 next = grid.to_cells(point);
    band.add_edge(std::exchange(last, next), next);
  }
}

void multiply(VisibilityMap::Tile& gains, const BandMask::TileMask& mask, float factor) {
  for (unsigned cell = 0; cell < gains.size(); ++cell) {
    if (BandMask::holds(mask, cell))
      gains[cell] = std::min(gains[cell] * factor, GainMap::kMostGain);
  }
}

}  // namespace

Box extent_of(const Polygon& shape) {
  Box box = Box::around(shape.outline);
  for (const Ring& hole : shape.holes) {
    for (const Vec2 point : hole) box.add(point);
  }
  return box;
}

GainMap::GainMap(const VisibilityMap& map, std::span<const Patch> patches, const GainMap* before,
                 std::span<const Box> changed) {
  const Grid& tiles = map.tile_grid();
  if (before != nullptr) tiles_ = before->tiles_;
  tiles_.resize(tiles.size());
  std::vector<bool> due(tiles.size());
  for (const Box& box : changed) {
    tiles.visit_box(box, [&](int tile) {
      tiles_[tile] = nullptr;
      due[tile] = true;
      return true;
    });
  }

  std::vector<std::vector<const Patch*>> row_patches(tiles.rows);
  for (const Patch& patch : patches) {
    tiles.visit_box(extent_of(*patch.shape), [&](int tile) {
      auto& row = row_patches[tile / tiles.columns];
      if (due[tile] && (row.empty() || row.back() != &patch)) row.push_back(&patch);
      return true;
    });
  }

  parallel_for(tiles.rows, [&](std::size_t row) {
    BandMask band(static_cast<int>(row), map.grid(), tiles);
    std::vector<VisibilityMap::Tile*> made(tiles.columns);
    for (const Patch* patch : row_patches[row]) {
      add_ring(patch->shape->outline, map.grid(), band);
      for (const Ring& hole : patch->shape->holes) add_ring(hole, map.grid(), band);
      band.drain([&](int column, const BandMask::TileMask& mask) {
        const int index = tiles.index(column, static_cast<int>(row));
        if (!due[index]) return;
        if (made[column] == nullptr) {
          auto tile = std::make_shared<VisibilityMap::Tile>();
          tile->fill(1);
          made[column] = tile.get();
          tiles_[index] = std::move(tile);
        }
        multiply(*made[column], mask, static_cast<float>(patch->factor));
      });
    }
  });
}

}  // namespace skulk
