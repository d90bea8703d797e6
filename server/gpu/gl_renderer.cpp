#include "server/gpu/gl_renderer.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "server/engine/core/parallel.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"

namespace skulk {
namespace {

/// Mesa's software renderer silently ends a shader's loops after 65,535 iterations in total.
constexpr std::size_t kMostEdges = 30'000;

bool has_too_many_edges(const Fan& fan) {
  std::size_t edges = 0;
  fan.visit_rings([&](Vec2, const Polyline& rest) { edges += rest.size() + 1; });
  return edges > kMostEdges;
}

void add(const DrawQueue::Sums& sums, const std::vector<PageBatch::Tile>& tiles,
         MapCanvas& canvas) {
  parallel_for(tiles.back().row - tiles.front().row + 1, [&](std::size_t nth) {
    const int row = tiles.front().row + static_cast<int>(nth);
    auto tile = std::ranges::lower_bound(tiles, row, {}, &PageBatch::Tile::row);
    for (; tile != tiles.end() && tile->row == row; ++tile) {
      const std::size_t index = tile - tiles.begin();
      if (sums.changed[index] != 0) canvas.add(tile->column, row, sums.tiles[index]);
    }
  });
}

}  // namespace

void GlRenderer::draw(std::span<const Fan> fans, MapCanvas& canvas) {
  constexpr int kSide = PageBatch::kSide;
  const Grid pages{{},
                   kSide * VisibilityMap::kTileSide,
                   (canvas.tile_grid().columns - 1) / kSide + 1,
                   (canvas.tile_grid().rows - 1) / kSide + 1};
  std::map<int, std::vector<const Fan*>> paged;
  for (const Fan& fan : fans) {
    if (has_too_many_edges(fan)) {
      CpuRenderer().draw({&fan, 1}, canvas);
    } else if (fan.box.min.x <= fan.box.max.x) {
      pages.visit_box(fan.box, [&](int page) {
        paged[page].push_back(&fan);
        return true;
      });
    }
  }
  for (const auto& [page, page_fans] : paged) {
    canvas.poll();
    const PageBatch batch(page_fans, {page % pages.columns * kSide, page / pages.columns * kSide},
                          canvas);
    const DrawQueue::Sums sums = queue_.draw(batch);
    add(sums, batch.tiles, canvas);
  }
}

std::string GlRenderer::description() const { return "gl (" + queue_.renderer() + ")"; }

}  // namespace skulk
