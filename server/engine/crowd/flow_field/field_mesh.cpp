#include "server/engine/crowd/flow_field/field_mesh.hpp"

#include "server/engine/core/parallel.hpp"

namespace skulk {

FieldMesh::FieldMesh(const NavQuery& nav, const Grid& grid, double radius,
                     const std::optional<WallRepulsion>& repulsion)
    : grid_(grid), axis_nodes_(nav.map().axis(), grid, radius), cells_(grid.size()) {
  const double size = grid.cell_size;
  const double least = 0.99 * radius;
  const double roomy = radius + size / 3;  // A chord between two such nodes clears a corner.
  const double far = radius + 2 * size + (repulsion ? 6 * repulsion->decay : 0);
  std::vector<float> clearances(grid.size());
  const auto each_cell = [&](const auto& visit) {
    parallel_for(grid.rows, [&](std::size_t row) {
      for (int column = 0; column < grid.columns; ++column) visit(column, static_cast<int>(row));
    });
  };

  each_cell([&](int column, int row) {
    const Vec2 center = grid.center(column, row);
    std::optional<Location> place = nav.map().locate(center);
    if (!place || nav.excludes(center)) return;
    const double clearance =
        nav.has_barriers() ? nav.clearance(center, center, far) : std::min(place->clearance, far);
    clearances[grid.index(column, row)] = static_cast<float>(clearance);
    if (place->clearance < roomy) {
      place = nav.map().axis().on_spoke(place->edge, place->fraction, roomy);
    }
    cells_[grid.index(column, row)] = {SmallVec2(place->point - center),
                                       nav.fits(*place, {radius, least}),
                                       clearance >= radius + 2 * size};
  });

  each_cell([&](int column, int row) {
    const int cell = grid.index(column, row);
    for (const int side : {0, 1}) {
      if (side == 0 ? column + 1 == grid.columns : row + 1 == grid.rows) continue;
      const int other = beside(cell, side);
      cells_[cell].joined[side] = has_node(cell) && has_node(other) &&
                                  (open(cell) || nav.clear(node(cell), node(other), least));
    }
  });
  for (int node = 0; node < axis_nodes_.size(); ++node) {
    const Vec2 point = axis_nodes_.point(node);
    grid.visit_box(Box{point, point}.grown(size / 2),
                   [&](int cell) { return cells_[cell].near_axis = true; });
  }
  if (repulsion) find_pushes(clearances, radius, *repulsion);
}

// The slope of the clearance is 1 near one wall, and falls to 0 midway between two.
void FieldMesh::find_pushes(const std::vector<float>& clearances, double radius,
                            const WallRepulsion& repulsion) {
  pushes_.resize(cells_.size());
  for (int cell = 0; cell < grid_.size(); ++cell) {
    Vec2 slope;
    for (int side = 0; side < 4; ++side) {
      const double there = joined(cell, side) ? clearances[beside(cell, side)] : 0;
      slope = slope + kSides[side] * (there / (2 * grid_.cell_size));
    }
    const double gap = std::max(clearances[cell] - radius, 0.0);
    const double strength = repulsion.strength * std::exp(-gap / repulsion.decay);
    pushes_[cell] = SmallVec2(slope * (strength / std::max(length(slope), 1.0)));
  }
}

}  // namespace skulk
