#pragma once

#include <array>
#include <vector>

#include "server/engine/crowd/field_spec.hpp"
#include "server/engine/planning/ground.hpp"

namespace skulk {

/// Half the size of a Vec2, for what there is one of in each cell.
struct SmallVec2 {
  float x = 0, y = 0;

  SmallVec2() = default;
  explicit SmallVec2(Vec2 v) : x(static_cast<float>(v.x)), y(static_cast<float>(v.y)) {}
  [[nodiscard]] Vec2 operator*() const { return {x, y}; }
};

/// The grid that a field is solved on. A cell's node is its centre, or beside a wall a place near
/// that where the body has room, so that a passage need not be lined up with the cells. Two nodes
/// are joined only if the body can walk from one to the other. Immutable.
class FieldMesh {
 public:
  /// +x, +y, -x and -y.
  static constexpr std::array<Vec2, 4> kSides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

  FieldMesh(const Ground& ground, const Grid& grid, double radius,
            const std::optional<WallRepulsion>& repulsion);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool has_node(int cell) const { return cells_[cell].has_node; }
  [[nodiscard]] Vec2 node(int cell) const { return grid_.center(cell) + *cells_[cell].shift; }
  /// Whether all within two cells of its centre can walk straight to it.
  [[nodiscard]] bool open(int cell) const { return cells_[cell].open; }
  /// The slope of the walls' potential, downwards.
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
    std::array<bool, 2> joined{};  ///< Towards +x and +y.
  };

  void find_pushes(const std::vector<float>& clearances, double radius,
                   const WallRepulsion& repulsion);

  Grid grid_;
  std::vector<Cell> cells_;
  std::vector<SmallVec2> pushes_;
};

}  // namespace skulk
