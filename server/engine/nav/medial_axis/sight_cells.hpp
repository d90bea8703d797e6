#pragma once

#include <vector>

#include "server/engine/geometry/cell_mesh.hpp"
#include "server/engine/nav/medial_axis/axis_repair.hpp"

namespace skulk {

/// The convex cells between a medial axis's chords, as a mesh to cast view cones through. A gap
/// narrower than 3 lattice steps blocks sight, because rounding may have opened it.
class SightCells {
 public:
  /// An eye just inside a cell.
  struct Eye {
    Vec2 point;
    std::uint32_t side = 0;  ///< Any side of the cell.
  };

  SightCells(const MedialAxis& axis, const CancelCheck& cancelled);
  /// Repairs `before`. `edit` leads from its axis to `axis`. Cost: O(n) to copy unchanged cells.
  SightCells(const SightCells& before, const MedialAxis& axis, const AxisEdit& edit);

  [[nodiscard]] const CellMesh& mesh() const { return mesh_; }

  /// `axis` must be the axis that the cells were built from.
  [[nodiscard]] Eye eye_at(const MedialAxis& axis, const Location& place) const;

 private:
  void keep_cells(const SightCells& before, const MedialAxis& axis, const AxisEdit& edit);
  void add_missing_cells(const MedialAxis& axis, const CancelCheck& cancelled);
  /// Builds a cell for each vertex and edge that has none yet. All the new sides are solid.
  CellMesh missing_cells(const MedialAxis& axis);

  CellMesh mesh_;
  /// For each edge, the chord at its start, as a side of the vertex's cell and of the edge's cell.
  /// Where the two cells were merged, any side of the merged cell.
  std::vector<std::uint32_t> vertex_sides_, edge_sides_;
};

}  // namespace skulk
