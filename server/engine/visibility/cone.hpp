#pragma once

#include <cstdint>
#include <vector>

#include "server/engine/geometry/cell_mesh.hpp"
#include "server/engine/visibility/wedge.hpp"

namespace skulk {

/// A view cone that starts inside a cell of a mesh.
struct Cone {
  Vec2 eye;
  std::uint32_t cell_side = 0;  ///< Any side of the eye's cell.
  double first_angle = 0;       ///< Of the right edge, in radians.
  double width = 0;             ///< Radians, at most a full turn.
  double range = kInfinity;
};

/// Pushes a cone from cell to cell, narrowing it at each side, and returns what it sees from right
/// to left. A wedge may end anywhere beyond the range. Cost follows the cells that are seen.
[[nodiscard]] std::vector<Wedge> push_cone(const CellMesh& mesh, const Cone& cone);

/// The first side that stops a ray from inside a cell: a solid one, or one beyond the ray's end.
[[nodiscard]] const CellSide& side_stopping(const CellMesh& mesh, Vec2 eye, std::uint32_t cell_side,
                                            Vec2 ray);

}  // namespace skulk
