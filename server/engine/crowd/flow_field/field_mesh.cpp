#include "server/engine/crowd/flow_field/field_mesh.hpp"

#include "server/engine/core/parallel.hpp"

namespace skulk {
namespace {

/// The fraction of its radius that an agent needs at and between nodes.
constexpr double kLeastFit = 0.99;

}  // namespace

FieldMesh::FieldMesh(const NavQuery& nav, const Grid& grid, double radius,
                     const std::optional<WallRepulsion>& repulsion)
    : grid_(grid),
      radius_(radius),
      repulsion_(repulsion),
      axis_nodes_(nav.map().axis(), grid, radius),
      cells_(grid.size()),
      pushes_(repulsion ? grid.size() : 0),
      clearances_(grid.size()) {}

// A row is joined and pushed once the row above it has its nodes.
void FieldMesh::build(const NavQuery& nav, double fraction) {
  const int end = static_cast<int>(fraction * grid_.rows);
  if (end <= rows_built_) return;
  const auto each_cell = [&](int first, int last, const auto& visit) {
    parallel_for(last - first, [&](std::size_t i) {
      for (int column = 0; column < grid_.columns; ++column)
        visit(column, first + static_cast<int>(i));
    });
  };
  each_cell(rows_built_, end, [&](int column, int row) { place_node(nav, column, row); });
  const int first = std::max(std::exchange(rows_built_, end) - 1, 0);
  const int last = end == grid_.rows ? end : end - 1;
  each_cell(first, last, [&](int column, int row) { join(nav, column, row); });
  if (repulsion_)
    each_cell(first, last, [&](int column, int row) { find_push(grid_.index(column, row)); });
  if (end < grid_.rows) return;

  clearances_ = std::vector<float>();
  for (int node = 0; node < axis_nodes_.size(); ++node) {
    const Vec2 point = axis_nodes_.point(node);
    grid_.visit_box(Box{point, point}.grown(grid_.cell_size / 2),
                    [&](int cell) { return cells_[cell].near_axis = true; });
  }
}

void FieldMesh::place_node(const NavQuery& nav, int column, int row) {
  const double size = grid_.cell_size;
  const double roomy = radius_ + size / 3;  // A chord between two such nodes clears a corner.
  const double far = radius_ + 2 * size + (repulsion_ ? 6 * repulsion_->decay : 0);
  const Vec2 center = grid_.center(column, row);
  std::optional<Location> place = nav.map().locate(center);
  if (!place || nav.excludes(center)) return;
  const double clearance =
      nav.has_barriers() ? nav.clearance(center, center, far) : std::min(place->clearance, far);
  clearances_[grid_.index(column, row)] = static_cast<float>(clearance);
  if (place->clearance < roomy)
    place = nav.map().axis().on_spoke(place->edge, place->fraction, roomy);
  cells_[grid_.index(column, row)] = {SmallVec2(place->point - center),
                                      nav.fits(*place, {radius_, kLeastFit * radius_}),
                                      clearance >= radius_ + 2 * size};
}

void FieldMesh::join(const NavQuery& nav, int column, int row) {
  const int cell = grid_.index(column, row);
  for (const int side : {0, 1}) {
    if (side == 0 ? column + 1 == grid_.columns : row + 1 == grid_.rows) continue;
    const int other = beside(cell, side);
    cells_[cell].joined[side] =
        has_node(cell) && has_node(other) &&
        (open(cell) || nav.clear(node(cell), node(other), kLeastFit * radius_));
  }
}

// The slope of the clearance is 1 near one wall, and falls to 0 midway between two.
void FieldMesh::find_push(int cell) {
  Vec2 slope;
  for (int side = 0; side < 4; ++side) {
    const double there = joined(cell, side) ? clearances_[beside(cell, side)] : 0;
    slope = slope + kSides[side] * (there / (2 * grid_.cell_size));
  }
  const double gap = std::max(clearances_[cell] - radius_, 0.0);
  const double strength = repulsion_->strength * std::exp(-gap / repulsion_->decay);
  pushes_[cell] = SmallVec2(slope * (strength / std::max(length(slope), 1.0)));
}

}  // namespace skulk
