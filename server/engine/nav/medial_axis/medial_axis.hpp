#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/outlines.hpp"
#include "server/engine/nav/medial_axis/axis_point.hpp"

namespace skulk {

using VertexId = std::uint32_t;
/// One direction of an edge of the medial axis.
using EdgeId = std::uint32_t;

constexpr EdgeId twin(EdgeId edge) { return edge ^ 1U; }

struct AxisVertex {
  Vec2 center;
  double clearance = 0;
  EdgeId first_edge = 0;  ///< Any edge that leaves the vertex.
};

/// A directed piece of the axis, with the site on its left: one wall, or one corner. Clearance is
/// monotonic along the edge. The edge's *half-cell* is the area between the edge and that site.
struct AxisEdge {
  Vec2 left_from, left_to;  ///< The site's nearest points to the two ends.
  VertexId from = 0;
  EdgeId next_around = 0;  ///< The next edge that leaves `from`, anticlockwise.
  std::uint32_t wall = 0;  ///< The site's wall; for a corner, a wall that ends there.
  bool corner = false;
};

/// A place in free space, and its retraction onto the axis. The place lies on a left *spoke* of
/// `edge`: the line from the nearest wall point to the axis.
struct Location {
  Vec2 point;
  double clearance = 0;
  EdgeId edge = 0;
  double fraction = 0;  ///< How far along the edge, from 0 to 1.
};

/// The exact medial axis of an area, annotated with nearest wall points. Edges are straight, or
/// parabolic between a corner and a wall. The axis is disconnected where walls touch in a point.
class MedialAxis {
 public:
  /// `step` is the walls' lattice step. Cost: O(n log n).
  MedialAxis(const Walls& walls, double step, const CancelCheck& cancelled = {})
      : MedialAxis(walls, step, walls.size(), cancelled) {}

  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] const Walls& walls() const { return walls_; }
  [[nodiscard]] const std::vector<AxisVertex>& vertices() const { return vertices_; }
  [[nodiscard]] const std::vector<AxisEdge>& edges() const { return edges_; }

  [[nodiscard]] VertexId from(EdgeId edge) const { return edges_[edge].from; }
  [[nodiscard]] VertexId to(EdgeId edge) const { return from(twin(edge)); }
  /// The end with more clearance. A body that fits somewhere on the edge can get there.
  [[nodiscard]] VertexId wider_end(EdgeId edge) const {
    return vertices_[from(edge)].clearance > vertices_[to(edge)].clearance ? from(edge) : to(edge);
  }
  [[nodiscard]] double least_clearance(EdgeId edge) const {
    return std::min(vertices_[from(edge)].clearance, vertices_[to(edge)].clearance);
  }
  [[nodiscard]] bool curved(EdgeId edge) const {
    return edges_[edge].corner != edges_[twin(edge)].corner;
  }

  /// Bounds of the half-cells on both sides of the edge.
  [[nodiscard]] Box cell_box(EdgeId edge) const {
    const AxisPoint a = start_of(edge);
    const AxisPoint b = end_of(edge);
    return Box::around(std::array{a.center, a.left, a.right, b.center, b.left, b.right});
  }

  template <typename Visit>
  void visit_edges_from(VertexId vertex, const Visit& visit) const {
    const EdgeId first = vertices_[vertex].first_edge;
    EdgeId edge = first;
    do {
      visit(edge);
      edge = edges_[edge].next_around;
    } while (edge != first);
  }

  [[nodiscard]] AxisPoint start_of(EdgeId edge) const {
    const AxisVertex& vertex = vertices_[from(edge)];
    return {vertex.center, vertex.clearance, edges_[edge].left_from, edges_[twin(edge)].left_to};
  }
  [[nodiscard]] AxisPoint end_of(EdgeId edge) const {
    const AxisVertex& vertex = vertices_[to(edge)];
    return {vertex.center, vertex.clearance, edges_[edge].left_to, edges_[twin(edge)].left_from};
  }
  [[nodiscard]] AxisPoint point_at(EdgeId edge, double fraction) const;

  /// Appends a polyline from `fraction` to the edge's end, with as much clearance as that stretch
  /// has.
  void append_line(EdgeId edge, double fraction, Polyline& line) const;

  /// Where `point` retracts to, if it lies in the edge's half-cell.
  [[nodiscard]] std::optional<Location> retract(EdgeId edge, Vec2 point) const;

  /// The fraction along the edge that has this clearance, or else the end that comes nearest to it.
  [[nodiscard]] double fraction_with_clearance(EdgeId edge, double clearance) const;

  /// The point of a spoke that lies `clearance` from the wall, or the axis if that is nearer.
  [[nodiscard]] Location on_spoke(EdgeId edge, double fraction, double clearance) const;

  /// The place in the half-cell nearest to `point` that lies `clearance` from the wall. Places on
  /// the axis also count if they fall short of `clearance` by less than a lattice step.
  [[nodiscard]] Location nearest_with_clearance(EdgeId edge, Vec2 point, double clearance) const;

 private:
  friend class AxisBuilder;
  friend class AxisSplicer;

  /// Builds part of an axis, from a subset of an area's walls. For the first `complete` walls, the
  /// subset must include the adjoining walls and all axis neighbours of the walls and their ends.
  /// The result has every edge between two complete walls, and no edge that the whole axis lacks.
  MedialAxis(Walls walls, double step, std::size_t complete, const CancelCheck& cancelled = {});

  [[nodiscard]] Vec2 normal(EdgeId edge) const { return normals_[edges_[edge].wall]; }
  [[nodiscard]] double fraction_of_center(EdgeId edge, Vec2 center) const;
  /// The fraction along the edge whose spoke from the edge's corner has the unit direction `spoke`.
  [[nodiscard]] double fraction_of_spoke(EdgeId edge, Vec2 spoke) const;

  double step_;
  Walls walls_;
  std::vector<Vec2> normals_;  ///< For each wall, the unit vector into the area.
  std::vector<AxisVertex> vertices_;
  std::vector<AxisEdge> edges_;
};

}  // namespace skulk
