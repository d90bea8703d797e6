#pragma once

#include <span>
#include <vector>

#include "server/engine/core/buckets.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/nav/medial_axis/medial_axis.hpp"

namespace skulk {

/// Extra flow field nodes along the medial axis, in gaps that fit the agent but that the grid might
/// miss. Immutable.
class AxisNodes {
 public:
  AxisNodes(const MedialAxis& axis, const Grid& grid, double radius);

  [[nodiscard]] int size() const { return static_cast<int>(points_.size()); }
  [[nodiscard]] Vec2 point(int node) const { return points_[node]; }
  /// True for at least one node in each door or passage too narrow for two agents to pass.
  [[nodiscard]] bool is_narrow(int node) const { return narrow_[node]; }
  /// The adjacent nodes along the axis. No wall blocks the way to them.
  [[nodiscard]] std::span<const int> neighbours(int node) const { return neighbours_[node]; }
  [[nodiscard]] std::span<const int> in_cell(int cell) const { return in_cells_[cell]; }

 private:
  std::vector<Vec2> points_;
  std::vector<bool> narrow_;
  Buckets<int> neighbours_;
  Buckets<int> in_cells_;
};

}  // namespace skulk
