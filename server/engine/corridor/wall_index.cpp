#include "server/engine/corridor/wall_index.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace skulk {
namespace {

constexpr double kCellsPerWall = 4;
constexpr double kLeastCells = 1024;

Grid grid_for(const MedialAxis& axis) {
  Box box;
  for (const Segment& wall : axis.walls()) box.add(wall.from);
  const double cells = std::max(kCellsPerWall * axis.walls().size(), kLeastCells);
  const double cell_size = std::sqrt(box.size().x * box.size().y / cells);
  return Grid::covering(box, std::max(cell_size, box.longer_side() / cells));
}

/// Visits the cells within `margin` of a polygon, and those between them in a row.
template <typename Visit>
void visit_polygon(const Grid& grid, std::span<const Vec2> corners, double margin,
                   const Visit& visit) {
  const Box box = Box::around(corners).grown(margin);
  const int last_row = grid.index_at(box.max) / grid.columns;
  for (int row = grid.index_at(box.min) / grid.columns; row <= last_row; ++row) {
    const double middle = grid.center(0, row).y;
    const double low = middle - grid.cell_size / 2 - margin;
    const double high = middle + grid.cell_size / 2 + margin;
    Box slice;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec2 a = corners[i];
      const Vec2 b = corners[(i + 1) % corners.size()];
      if (a.y >= low && a.y <= high) slice.add(a);
      for (const double y : {low, high}) {
        if ((a.y < y) != (b.y < y)) slice.add(lerp(a, b, (y - a.y) / (b.y - a.y)));
      }
    }
    grid.visit_box({{slice.min.x - margin, middle}, {slice.max.x + margin, middle}}, visit);
  }
}

}  // namespace

WallIndex::WallIndex(const MedialAxis& axis) : walls_(axis.walls()), grid_(grid_for(axis)) {
  std::vector<Buckets<EdgeId>::Entry> covered;
  Polyline outline;
  for (EdgeId edge = 0; edge < axis.edges().size(); ++edge) {
    const AxisEdge& left = axis.edges()[edge];
    outline.assign({left.left_to, left.left_from});
    axis.append_line(edge, 0, outline);
    if (axis.curved(edge) && !left.corner && outline.size() == 5) {
      outline.erase(outline.begin() + 3);  // On this side it is the chord that covers the parabola.
    }
    visit_polygon(grid_, outline, axis.step(), [&](int cell) {
      covered.emplace_back(cell, edge);
      return true;
    });
  }
  half_cells_ = {static_cast<std::size_t>(grid_.size()), covered};

  std::vector<Buckets<NearWall>::Entry> near;
  std::vector<int> last_cell(walls_.size(), -1);
  const double cell_reach = grid_.cell_size * 0.7072;  // From the centre past a corner.
  for (int cell = 0; cell < grid_.size(); ++cell) {
    const auto first = static_cast<std::ptrdiff_t>(near.size());
    for (const EdgeId edge : half_cells_[cell]) {
      const std::uint32_t wall = axis.edges()[edge].wall;
      if (std::exchange(last_cell[wall], cell) == cell) continue;
      const double away = std::sqrt(walls_[wall].squared_distance(grid_.center(cell)));
      near.emplace_back(cell, NearWall{static_cast<float>(away * (1 - 1e-6) - cell_reach), wall});
    }
    std::sort(near.begin() + first, near.end(),
              [](const auto& a, const auto& b) { return a.second.distance < b.second.distance; });
  }
  near_walls_ = {static_cast<std::size_t>(grid_.size()), near};
}

double WallIndex::clearance(Vec2 a, Vec2 b, double enough) const {
  grid_.visit_segment(a, b, [&](int cell) {
    for (const NearWall& near : near_walls_[cell]) {
      if (near.distance >= enough) break;
      const double gap = squared_gap(walls_[near.wall], {a, b}, squared(enough));
      if (gap < squared(enough)) enough = std::sqrt(gap);
    }
    return enough > 0;
  });
  return enough;
}

double WallIndex::gather(Vec2 a, Vec2 b, double least, double shift, Walls& found) const {
  found.clear();
  const double reach = least + shift;
  double nearest = squared(reach + shift);
  Box box{a, a};
  box.add(b);
  std::array<std::uint32_t, 32> seen;  // A wall lies in several cells.
  seen.fill(~0U);
  grid_.visit_box(box.grown(shift), [&](int cell) {
    for (const NearWall& near : near_walls_[cell]) {
      if (near.distance >= reach + shift) break;
      if (std::exchange(seen[near.wall % seen.size()], near.wall) == near.wall) continue;
      const double gap = squared_gap(walls_[near.wall], {a, b}, std::max(nearest, squared(reach)));
      nearest = std::min(nearest, gap);
      if (gap < squared(reach)) found.push_back(walls_[near.wall]);
    }
    return true;
  });
  return std::sqrt(nearest);
}

bool WallIndex::clear(Vec2 a, Vec2 b, double least) const {
  return grid_.visit_segment(a, b, [&](int cell) {
    for (const NearWall& near : near_walls_[cell]) {
      if (near.distance >= least) break;
      if (squared_gap(walls_[near.wall], {a, b}, squared(least)) < squared(least)) return false;
    }
    return true;
  });
}

}  // namespace skulk
