#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/engine/nav/medial_axis/medial_axis.hpp"

namespace skulk {

/// Follows a moving point through free space, and records the axis edges that its retraction
/// passes, without the parts where it doubled back.
///
/// The *chord* of an axis point joins its two nearest wall points. Chords never cross, and the
/// chords at the edges' ends cut free space into convex cells: one for each vertex and each edge.
class AxisWalk {
 public:
  AxisWalk(const MedialAxis& axis, const Location& start);

  /// The straight line to `target` must meet no wall.
  void move_to(Vec2 target);

  /// The current position, nudged slightly from the target so that it lies on no chord.
  [[nodiscard]] Vec2 point() const { return point_; }
  /// The point is in the cell of this edge, or else of the vertex that the edge leads to.
  [[nodiscard]] EdgeId edge() const { return edges_.back(); }
  [[nodiscard]] bool in_edge_cell() const { return in_edge_cell_; }

  /// The edges from the start's edge to the edge of `end`, which must be the current position.
  /// Returns nullopt if the walk did not reach `end`.
  [[nodiscard]] std::optional<std::vector<EdgeId>> finish(const Location& end) &&;

 private:
  /// Crosses chords for as long as `leaves(left, right)` is true for a chord of the current cell.
  template <typename Leaves>
  void cross_chords(const Leaves& leaves);
  void go_along(EdgeId edge);
  void leave_edge_cell();

  const MedialAxis& axis_;
  Vec2 point_;
  std::vector<EdgeId> edges_;
  bool in_edge_cell_ = true;
};

/// The stretch of the medial axis that a route retracts to.
struct Corridor {
  std::vector<EdgeId> edges;  ///< Each edge leads to the next.
  double first_fraction = 0;  ///< Where the corridor begins on the first edge, from 0 to 1.
  double last_fraction = 1;   ///< Where the corridor ends on the last edge, from 0 to 1.
};

/// `route` leads from `start` to `end` and meets no wall; otherwise there may be no corridor.
[[nodiscard]] std::optional<Corridor> corridor_of(const MedialAxis& axis,
                                                  std::span<const Vec2> route,
                                                  const Location& start, const Location& end);

/// Appends the points of an edge from fraction `from` to `to` inclusive, with more on a curve.
void append_axis_points(const MedialAxis& axis, EdgeId edge, double from, double to,
                        std::vector<AxisPoint>& points);

[[nodiscard]] std::vector<AxisPoint> axis_points(const MedialAxis& axis, const Corridor& corridor);

}  // namespace skulk
