#pragma once

#include <vector>

#include "server/engine/corridor/medial_axis.hpp"
#include "server/engine/geometry/cell_mesh.hpp"

namespace skulk {

/// The convex cells between a medial axis's chords, as a mesh to push view cones through.
/// A gap narrower than 3 lattice steps is shut: rounding may have opened it.
class SightCells {
 public:
  /// An eye just inside a cell.
  struct Eye {
    Vec2 point;
    std::uint32_t side = 0;  ///< Any side of the cell.
  };

  explicit SightCells(const MedialAxis& axis);

  [[nodiscard]] const CellMesh& mesh() const { return mesh_; }

  /// `axis` is the one that the cells were made from.
  [[nodiscard]] Eye eye_at(const MedialAxis& axis, const Location& place) const;

 private:
  CellMesh mesh_;
  std::vector<std::uint32_t>
      vertex_sides_;                       ///< For each edge, its chord in its first vertex's cell.
  std::vector<std::uint32_t> edge_sides_;  ///< For each edge, that chord in its own cell.
};

}  // namespace skulk
