#pragma once

#include <array>
#include <vector>

#include "server/engine/crowd/flow_field/axis_nodes.hpp"
#include "server/engine/crowd/spec/field_spec.hpp"
#include "server/engine/nav/features/nav_query.hpp"

namespace skulk {

/// Half the size of a Vec2, for per-cell data.
struct SmallVec2 {
  float x = 0, y = 0;

  SmallVec2() = default;
  explicit SmallVec2(Vec2 v) : x(static_cast<float>(v.x)), y(static_cast<float>(v.y)) {}
  [[nodiscard]] Vec2 operator*() const { return {x, y}; }
};

/// The grid that a flow field is solved on. A cell's node is its centre, shifted away from a nearby
/// wall until the agent fits, so passages need not line up with the cells. Two nodes are joined
/// only if the agent can walk between them. Nodes on the medial axis are numbered after the cells'
/// nodes, and lead through the gaps that the cells miss.
class FieldMesh {
 public:
  /// +x, +y, -x and -y.
  static constexpr std::array<Vec2, 4> kSides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

  /// The mesh can be used once `build` has reached 1.
  FieldMesh(const NavQuery& nav, const Grid& grid, double radius,
            const std::optional<WallRepulsion>& repulsion);
  /// Builds the mesh up to a fraction from 0 to 1. `nav` is the constructor's.
  void build(const NavQuery& nav, double fraction);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool has_node(int cell) const { return cells_[cell].has_node; }
  [[nodiscard]] int node_count() const { return grid_.size() + axis_nodes_.size(); }
  [[nodiscard]] bool is_cell(int node) const { return node < grid_.size(); }
  [[nodiscard]] Vec2 node(int id) const {
    return is_cell(id) ? grid_.center(id) + *cells_[id].shift
                       : axis_nodes_.point(id - grid_.size());
  }
  /// Calls `visit(node)` for each cell node and axis node in the cells that overlap a box.
  template <typename Visit>
  void visit_nodes(const Box& box, const Visit& visit) const {
    grid_.visit_box(box, [&](int cell) {
      if (has_node(cell)) visit(cell);
      for (const int node : axis_nodes_.in_cell(cell)) visit(grid_.size() + node);
      return true;
    });
  }
  [[nodiscard]] bool has_bottleneck(const Box& box) const {
    return !grid_.visit_box(box, [&](int cell) {
      return std::ranges::none_of(axis_nodes_.in_cell(cell),
                                  [&](int node) { return axis_nodes_.is_narrow(node); });
    });
  }
  /// Calls `visit(other)` for the nodes that may connect straight to node `id` through a gap:
  /// nearby nodes of the other kind, and neighbours along the axis.
  template <typename Visit>
  void visit_gap_ways(int id, const Visit& visit) const {
    if (is_cell(id) && !cells_[id].near_axis) return;
    const Vec2 middle = is_cell(id) ? grid_.center(id) : node(id);
    visit_nodes(Box{middle, middle}.grown((is_cell(id) ? 1 : 0.5) * grid_.cell_size),
                [&](int other) {
                  if (is_cell(other) != is_cell(id)) visit(other);
                });
    if (is_cell(id)) return;
    for (const int other : axis_nodes_.neighbours(id - grid_.size())) visit(grid_.size() + other);
  }
  /// Whether an agent can walk straight to the cell's centre from anywhere within two cells.
  [[nodiscard]] bool open(int cell) const { return cells_[cell].open; }
  /// The wall repulsion at a cell: the downhill gradient of the walls' potential.
  [[nodiscard]] Vec2 push(int cell) const { return pushes_.empty() ? Vec2{} : *pushes_[cell]; }

  [[nodiscard]] int beside(int cell, int side) const {
    return cell + (side < 2 ? 1 : -1) * (side % 2 == 0 ? 1 : grid_.columns);
  }
  [[nodiscard]] bool joined(int cell, int side) const {
    if (side < 2) return cells_[cell].joined[side];
    const int other = beside(cell, side);
    return other >= 0 && cells_[other].joined[side - 2];
  }

 private:
  struct Cell {
    SmallVec2 shift;
    bool has_node = false;
    bool open = false;
    bool near_axis = false;        ///< An axis node is within a cell of its centre.
    std::array<bool, 2> joined{};  ///< Towards +x and +y.
  };

  void place_node(const NavQuery& nav, int column, int row);
  void join(const NavQuery& nav, int column, int row);
  void find_push(int cell);

  Grid grid_;
  double radius_;
  std::optional<WallRepulsion> repulsion_;
  AxisNodes axis_nodes_;
  std::vector<Cell> cells_;
  std::vector<SmallVec2> pushes_;
  std::vector<float> clearances_;  ///< Kept while the mesh is being built.
  int rows_built_ = 0;
};

}  // namespace skulk
