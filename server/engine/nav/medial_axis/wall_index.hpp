#pragma once

#include <span>

#include "server/engine/core/buckets.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/nav/medial_axis/axis_repair.hpp"

namespace skulk {

/// A grid that lists, for each cell, the half-cells that meet it and their walls. So a cell lists
/// the nearest wall of each of its free points, however far away that wall is.
class WallIndex {
 public:
  WallIndex(const MedialAxis& axis, const CancelCheck& cancelled);
  /// Repairs `before`. `edit` leads from its axis to `axis`. Keeps the old grid if it still suits.
  WallIndex(const WallIndex& before, const MedialAxis& axis, const AxisEdit& edit,
            const CancelCheck& cancelled);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] std::span<const EdgeId> half_cells(int cell) const { return half_cells_[cell]; }

  /// The distance from a segment to the nearest wall, capped at `enough`. Exact if any point of the
  /// segment is free. A smaller `enough` makes the query cheaper.
  [[nodiscard]] double clearance(Vec2 a, Vec2 b, double enough = kInfinity) const;

  /// The distance from a free point to the nearest wall, capped at `enough`.
  [[nodiscard]] double clearance(Vec2 point, double enough) const;
  /// False only within a wall.
  [[nodiscard]] bool may_be_free(Vec2 point) const {
    return !near_walls_[grid_.index_at(point)].empty();
  }

  /// Whether a segment keeps `least` (> 0) from every wall. Some point of the segment must be free.
  [[nodiscard]] bool clear(Vec2 a, Vec2 b, double least) const;

  /// Replaces `found` with the walls that are nearest to some free point within `shift` of a
  /// segment, and come within `least + shift` of the segment. Returns the distance to the nearest
  /// wall, capped at `least + 2 * shift`.
  double gather(Vec2 a, Vec2 b, double least, double shift, Walls& found) const;

 private:
  struct NearWall {
    float distance = 0;  ///< No point of the cell is nearer to the wall.
    std::uint32_t wall = 0;
  };

  void fill(const MedialAxis& axis, const CancelCheck& cancelled);
  void refill(const WallIndex& before, const MedialAxis& axis, const AxisEdit& edit,
              const CancelCheck& cancelled);
  /// Fills the next cell of `near_walls_`. `last_cells` holds the last cell that listed each wall.
  void add_near_walls(const MedialAxis& axis, int cell, std::vector<int>& last_cells);

  Walls walls_;
  Grid grid_;
  Buckets<EdgeId> half_cells_;
  Buckets<NearWall> near_walls_;  ///< Nearest first.
};

}  // namespace skulk
