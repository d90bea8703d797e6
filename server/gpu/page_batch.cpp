#include "server/gpu/page_batch.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/core/parallel.hpp"

namespace skulk {
namespace {

constexpr std::size_t kFansPerTask = 64;

/// The tile at a place in cells, or the nearest tile of the page.
int tile_at(double place, int first, int map_tiles) {
  const int last = std::min(first + PageBatch::kSide, map_tiles) - 1;
  return static_cast<int>(std::clamp<double>(place / VisibilityMap::kTileSide, first, last));
}

}  // namespace

PageBatch::PageBatch(std::span<const Fan* const> page_fans, Tile first, const MapCanvas& canvas)
    : map(canvas.grid()), first_edges{0}, slots(kTiles) {
  const Grid& tile_grid = canvas.tile_grid();
  fans.reserve(page_fans.size());
  std::array<std::uint64_t, kSide> met{};  // For each row of the page, a bit for each tile.
  for (const Fan* fan : page_fans) {
    const int left = tile_at(fan->box.min.x, first.column, tile_grid.columns);
    const int columns = tile_at(fan->box.max.x, first.column, tile_grid.columns) - left + 1;
    const int bottom = tile_at(fan->box.min.y, first.row, tile_grid.rows);
    const int rows = tile_at(fan->box.max.y, first.row, tile_grid.rows) - bottom + 1;
    for (std::uint64_t& row : std::span(met).subspan(bottom - first.row, rows)) {
      row |= ~std::uint64_t{0} >> (kSide - columns) << (left - first.column);
    }
    const auto first_ring = static_cast<std::uint32_t>(first_edges.size() - 1);
    fan->visit_rings([&](Vec2, const Polyline& rest) {
      first_edges.push_back(first_edges.back() + rest.size() + 1);
    });
    fans.push_back({fan->eye,
                    {left, bottom},
                    static_cast<std::uint32_t>(columns),
                    groups,
                    first_ring,
                    static_cast<std::uint32_t>(first_edges.size() - 1),
                    fan->inverse_range,
                    fan->reach(),
                    fan->strength,
                    static_cast<std::int32_t>(fan->falloff),
                    static_cast<std::int32_t>(fan->sign)});
    groups += columns * rows;
  }

  edges.resize(first_edges.back());
  parallel_for(fans.size(), kFansPerTask, [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) {
      ScanEdge* edge = &edges[first_edges[fans[i].first_ring]];
      page_fans[i]->visit_rings([&](Vec2 start, const Polyline& rest) {
        Vec2 previous = start;
        for (const Vec2 point : rest)
          *edge++ = ScanEdge::between(std::exchange(previous, point), point);
        *edge++ = ScanEdge::between(previous, start);
      });
    }
  });

  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide && met[row] >> column != 0; ++column) {
      if ((met[row] >> column & 1U) == 0) continue;
      slots[row * kSide + column] = static_cast<std::int32_t>(tiles.size());
      tiles.push_back({first.column + column, first.row + row});
    }
  }
}

std::size_t PageBatch::input_bytes() const {
  return std::span(fans).size_bytes() + std::span(slots).size_bytes() +
         std::span(first_edges).size_bytes() + std::span(edges).size_bytes();
}

}  // namespace skulk
