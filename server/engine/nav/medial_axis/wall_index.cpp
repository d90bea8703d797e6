#include "server/engine/nav/medial_axis/wall_index.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace skulk {
namespace {

constexpr double kCellsPerWall = 4;
constexpr double kLeastCells = 1024;

/// A wall lies in several cells. This remembers most of the walls that a query has met.
class SeenWalls {
 public:
  SeenWalls() { walls_.fill(~0U); }

  /// False only if the wall was added before.
  bool add(std::uint32_t wall) { return std::exchange(walls_[wall % walls_.size()], wall) != wall; }

 private:
  std::array<std::uint32_t, 32> walls_;
};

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

/// For each cell, the half-cells that meet it, of those from `first` on.
Buckets<EdgeId> half_cells_from(EdgeId first, const MedialAxis& axis, const Grid& grid,
                                const CancelCheck& cancelled) {
  std::vector<Buckets<EdgeId>::Entry> covered;
  Polyline outline;
  for (EdgeId edge = first; edge < axis.edges().size(); ++edge) {
    poll_at(edge, cancelled);
    const AxisEdge& left = axis.edges()[edge];
    outline.assign({left.left_to, left.left_from});
    axis.append_line(edge, 0, outline);
    if (axis.curved(edge) && !left.corner && outline.size() == 5) {
      outline.erase(outline.begin() + 3);  // On this side it is the chord that covers the parabola.
    }
    visit_polygon(grid, outline, axis.step(), [&](int cell) {
      covered.emplace_back(cell, edge);
      return true;
    });
  }
  return {static_cast<std::size_t>(grid.size()), covered};
}

/// Whether a grid covers the walls, with cells that are not much larger than the ideal one's.
bool serves_for(const Grid& grid, const Grid& ideal, const Walls& walls) {
  const Box box = Box{grid.center(0), grid.center(grid.size() - 1)}.grown(0.50001 * grid.cell_size);
  return grid.cell_size < 1.5 * ideal.cell_size &&
         std::ranges::all_of(walls, [&](const Segment& wall) { return box.contains(wall.from); });
}

}  // namespace

WallIndex::WallIndex(const MedialAxis& axis, const CancelCheck& cancelled)
    : walls_(axis.walls()), grid_(grid_for(axis)) {
  fill(axis, cancelled);
}

WallIndex::WallIndex(const WallIndex& before, const MedialAxis& axis, const AxisEdit& edit,
                     const CancelCheck& cancelled)
    : walls_(axis.walls()), grid_(grid_for(axis)) {
  if (serves_for(before.grid_, grid_, walls_)) {
    refill(before, axis, edit, cancelled);
  } else {
    fill(axis, cancelled);
  }
}

void WallIndex::fill(const MedialAxis& axis, const CancelCheck& cancelled) {
  half_cells_ = half_cells_from(0, axis, grid_, cancelled);
  near_walls_.reserve(grid_.size(), half_cells_.items().size());
  std::vector<int> last_cells(walls_.size(), -1);
  for (int cell = 0; cell < grid_.size(); ++cell) {
    poll_at(cell, cancelled);
    add_near_walls(axis, cell, last_cells);
  }
}

void WallIndex::refill(const WallIndex& before, const MedialAxis& axis, const AxisEdit& edit,
                       const CancelCheck& cancelled) {
  grid_ = before.grid_;
  const Buckets<EdgeId> added = half_cells_from(edit.first_new_edge, axis, grid_, cancelled);
  half_cells_.reserve(grid_.size(), before.half_cells_.items().size() + added.items().size());
  near_walls_.reserve(grid_.size(), before.near_walls_.items().size() + added.items().size());
  std::vector<int> last_cells(walls_.size(), -1);
  int done = 0;  // Cells.
  const auto copy_cells_before = [&](int end) {
    const int first = std::exchange(done, end + 1);
    for (EdgeId& edge : half_cells_.add_keys(before.half_cells_, first, end))
      edge = edit.edges[edge];
    for (NearWall& near : near_walls_.add_keys(before.near_walls_, first, end))
      near.wall = edit.walls[near.wall];
  };
  const std::vector<EdgeId>& old = before.half_cells_.items();
  const auto is_lost = [&](EdgeId edge) { return edit.edges[edge] == kGone; };
  auto next_lost = std::ranges::find_if(old, is_lost);
  for (int cell = 0; cell < grid_.size(); ++cell) {
    const auto cell_end = old.begin() + before.half_cells_.start(cell + 1);
    if (next_lost >= cell_end && added[cell].empty()) continue;
    copy_cells_before(cell);
    for (const EdgeId edge : before.half_cells_[cell]) {
      if (!is_lost(edge)) half_cells_.add(edit.edges[edge]);
    }
    for (const EdgeId edge : added[cell]) half_cells_.add(edge);
    half_cells_.end_key();
    add_near_walls(axis, cell, last_cells);
    if (next_lost < cell_end) next_lost = std::find_if(cell_end, old.end(), is_lost);
  }
  copy_cells_before(grid_.size());
}

void WallIndex::add_near_walls(const MedialAxis& axis, int cell, std::vector<int>& last_cells) {
  const double cell_reach = grid_.cell_size * 0.7072;  // From the centre past a corner.
  for (const EdgeId edge : half_cells_[cell]) {
    const std::uint32_t wall = axis.edges()[edge].wall;
    if (std::exchange(last_cells[wall], cell) == cell) continue;
    const double away = std::sqrt(walls_[wall].squared_distance(grid_.center(cell)));
    near_walls_.add({static_cast<float>(away * (1 - 1e-6) - cell_reach), wall});
  }
  std::ranges::sort(near_walls_.end_key(), {}, &NearWall::distance);
}

double WallIndex::clearance(Vec2 a, Vec2 b, double enough) const {
  SeenWalls seen;
  grid_.visit_segment(a, b, [&](int cell) {
    for (const NearWall& near : near_walls_[cell]) {
      if (near.distance >= enough) break;
      if (!seen.add(near.wall)) continue;
      const double gap = squared_gap(walls_[near.wall], {a, b}, squared(enough));
      if (gap < squared(enough)) enough = std::sqrt(gap);
    }
    return enough > 0;
  });
  return enough;
}

double WallIndex::clearance(Vec2 point, double enough) const {
  double least = squared(enough);
  for (const NearWall& near : near_walls_[grid_.index_at(point)]) {
    if (near.distance >= enough) break;
    least = std::min(least, walls_[near.wall].squared_distance(point));
  }
  return std::sqrt(least);
}

double WallIndex::gather(Vec2 a, Vec2 b, double least, double shift, Walls& found) const {
  found.clear();
  const double reach = least + shift;
  double nearest = squared(reach + shift);
  SeenWalls seen;
  grid_.visit_box(box_of({a, b}).grown(shift), [&](int cell) {
    for (const NearWall& near : near_walls_[cell]) {
      if (near.distance >= reach + shift) break;
      if (!seen.add(near.wall)) continue;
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
