#include "server/engine/corridor/touched_axis.hpp"

#include <algorithm>

namespace skulk {
namespace {

/// In lattice steps: far above rounding, and no gap that walls on the lattice tend to leave.
constexpr double kTouchSlack = 0.6180339;

/// The discs along an edge cover no more than those at its ends, and the area between its feet.
bool between_feet(const MedialAxis& axis, EdgeId edge, Vec2 point) {
  const AxisPoint a = axis.start_of(edge);
  const AxisPoint b = axis.end_of(edge);
  return side(a.right, b.right, point) >= 0 && side(b.right, b.left, point) >= 0 &&
         side(b.left, a.left, point) >= 0 && side(a.left, a.right, point) >= 0 &&
         Box::around(std::array{a.left, a.right, b.left, b.right}).contains(point);
}

}  // namespace

TouchedAxis::TouchedAxis(const MedialAxis& axis, std::span<const Walls> changes)
    : vertices_(axis.vertices().size()), pairs_(axis.edges().size() / 2) {
  for (const Walls& changed : changes) add(axis, changed);
  for (EdgeId edge = 0; edge < axis.edges().size(); ++edge) {
    if (has_edge(edge)) edges_.push_back(edge);
  }
}

void TouchedAxis::add(const MedialAxis& axis, const Walls& changed) {
  if (changed.empty()) return;
  Box box;
  for (const Segment& wall : changed) box.add_box(box_of(wall));

  for (VertexId id = 0; id < axis.vertices().size(); ++id) {
    const Vec2 center = axis.vertices()[id].center;
    const double reach = squared(axis.vertices()[id].clearance + kTouchSlack * axis.step());
    const auto reaches = [&](const Segment& wall) { return wall.squared_distance(center) < reach; };
    if (squared(box.nearest(center) - center) < reach && std::ranges::any_of(changed, reaches)) {
      vertices_[id] = 1;
      axis.visit_edges_from(id, [&](EdgeId edge) { pairs_[edge / 2] = 1; });
    }
  }
  // A wall that reaches neither end's disc lies wholly between the feet, or wholly outside.
  for (EdgeId edge = 0; edge < axis.edges().size(); edge += 2) {
    if (has_edge(edge) || !axis.cell_box(edge).meets(box)) continue;
    const auto within = [&](const Segment& wall) { return between_feet(axis, edge, wall.from); };
    if (std::ranges::any_of(changed, within)) pairs_[edge / 2] = 1;
  }
}

}  // namespace skulk
