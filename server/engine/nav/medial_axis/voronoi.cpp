// Builds the medial axis from the Voronoi diagram of the walls.

#include <bit>

#include "server/engine/nav/medial_axis/medial_axis.hpp"
#include "server/engine/nav/medial_axis/voronoi_builder.hpp"

namespace skulk {

namespace {

/// The largest power of two that divides every coordinate. Scaling by it changes no result, and
/// shortens the integers of Boost's exact arithmetic where a level is made of tiles.
double coarsest_unit(const Walls& walls, double step) {
  std::uint32_t bits = 0;
  for (const auto& [from, to] : walls) {
    for (const double coordinate : {from.x, from.y, to.x, to.y})
      bits |= static_cast<std::uint32_t>(std::abs(coordinate / step));
  }
  return bits == 0 ? step : std::ldexp(step, std::countr_zero(bits));
}

}  // namespace

class AxisBuilder {
 public:
  AxisBuilder(MedialAxis& axis, std::size_t complete, const CancelCheck& cancelled)
      : axis_(axis), complete_(complete), diagram_(cancelled) {
    VoronoiBuilder builder;
    const auto whole = [&](double coordinate) { return static_cast<int>(coordinate / unit_); };
    for (const Segment& wall : axis.walls_) {
      builder.insert_segment(whole(wall.from.x), whole(wall.from.y), whole(wall.to.x),
                             whole(wall.to.y));
    }
    builder.construct(&diagram_);
    leaving_.assign(diagram_.num_edges(), kNone);
    vertex_ids_.assign(diagram_.num_vertices(), kNone);
  }

  void build() {
    for (const Edge& edge : diagram_.edges()) {
      diagram_.poll();
      if (&edge < edge.twin() && edge.is_primary() && edge.is_finite() && inside(edge)) add(edge);
    }
    for (const Vertex& vertex : diagram_.vertices()) link_edges_around(vertex);
  }

 private:
  /// Polls as Boost's builder adds edges.
  class Diagram : public boost::polygon::voronoi_diagram<double> {
   public:
    explicit Diagram(const CancelCheck& cancelled) : cancelled_(cancelled) {}

    template <typename... Arguments>
    std::pair<void*, void*> _insert_new_edge(const Arguments&... arguments) {
      poll();
      return voronoi_diagram::_insert_new_edge(arguments...);
    }
    void poll() {
      if (++count_ % 1024 == 0) throw_if_cancelled(cancelled_);
    }

   private:
    const CancelCheck& cancelled_;
    std::size_t count_ = 0;
  };
  using Cell = Diagram::cell_type;
  using Edge = Diagram::edge_type;
  using Vertex = Diagram::vertex_type;

  static constexpr std::uint32_t kNone = ~0U;
  /// In lattice steps: far above the diagram's rounding, and far below any real distance.
  static constexpr double kSame = 1e-3;

  [[nodiscard]] bool same(Vec2 a, Vec2 b) const {
    return squared(a - b) < squared(kSame * axis_.step_);
  }

  [[nodiscard]] Vec2 place(const Vertex& vertex) const {
    return Vec2{vertex.x(), vertex.y()} * unit_;
  }

  [[nodiscard]] const Segment& wall(const Cell& cell) const {
    return axis_.walls_[cell.source_index()];
  }

  /// The nearest point of a cell's site, snapped to a wall's end so that cells share corners.
  [[nodiscard]] Vec2 nearest(const Cell& cell, Vec2 point) const {
    const Segment& site = wall(cell);
    if (cell.contains_point()) {
      const bool start =
          cell.source_category() == boost::polygon::SOURCE_CATEGORY_SEGMENT_START_POINT;
      return start ? site.from : site.to;
    }
    const Vec2 foot = site.nearest(point);
    if (same(foot, site.from)) return site.from;
    return same(foot, site.to) ? site.to : foot;
  }

  /// Whether a finite edge lies on the free side of a wall whose cell is exact there.
  [[nodiscard]] bool before_complete_wall(const Edge& edge, const Cell& cell) const {
    const Vec2 middle = lerp(place(*edge.vertex0()), place(*edge.vertex1()), 0.5);
    return cell.source_index() < complete_ && side(wall(cell).from, wall(cell).to, middle) > 0;
  }

  /// A corner's cell lies wholly inside or outside, so the edges beside the corner's walls decide.
  [[nodiscard]] bool corner_inside(const Cell& corner) const {
    const Edge* edge = corner.incident_edge();
    do {
      if (edge->is_secondary() && edge->is_finite() &&
          before_complete_wall(*edge, *edge->twin()->cell())) {
        return true;
      }
      edge = edge->next();
    } while (edge != corner.incident_edge());
    return false;
  }

  [[nodiscard]] bool inside(const Edge& edge) const {
    for (const Cell* cell : {edge.cell(), edge.twin()->cell()}) {
      if (cell->contains_segment()) return before_complete_wall(edge, *cell);
    }
    return corner_inside(*edge.cell()) || corner_inside(*edge.twin()->cell());
  }

  VertexId add_vertex(Vec2 center, double clearance) {
    axis_.vertices_.push_back({center, clearance});
    return axis_.vertices_.size() - 1;
  }

  /// A vertex on a wall belongs to one edge alone: nothing passes through it.
  VertexId start_vertex(const Edge& edge) {
    const Vec2 center = place(*edge.vertex0());
    const Vec2 foot = nearest(*edge.cell(), center);
    if (same(center, foot)) return add_vertex(foot, 0);
    VertexId& id = vertex_ids_[edge.vertex0() - diagram_.vertices().data()];
    if (id == kNone) id = add_vertex(center, distance(center, foot));
    return id;
  }

  EdgeId add_directed(const Cell& left, VertexId from, VertexId to) {
    const EdgeId id = axis_.edges_.size();
    axis_.vertices_[from].first_edge = id;
    axis_.edges_.push_back({.left_from = nearest(left, axis_.vertices_[from].center),
                            .left_to = nearest(left, axis_.vertices_[to].center),
                            .from = from,
                            .next_around = id,
                            .wall = static_cast<std::uint32_t>(left.source_index()),
                            .corner = left.contains_point()});
    return id;
  }

  EdgeId add_pair(const Edge& edge, VertexId from, VertexId to) {
    add_directed(*edge.cell(), from, to);
    return twin(add_directed(*edge.twin()->cell(), to, from));
  }

  /// The shortest line between an edge's sites, if the edge crosses it between `a` and `b`.
  [[nodiscard]] std::optional<Segment> bottleneck(const Edge& edge, Vec2 a, Vec2 b) const {
    const Cell* corner = edge.cell();
    const Cell* other = edge.twin()->cell();
    if (!corner->contains_point()) std::swap(corner, other);
    if (!corner->contains_point()) return std::nullopt;
    const Vec2 tip = nearest(*corner, a);
    const Segment gap{tip, nearest(*other, tip)};
    const Vec2 across =
        other->contains_point() ? unit(gap.to - gap.from) : axis_.normals_[other->source_index()];
    const auto [before, after] = std::minmax({cross(across, a - tip), cross(across, b - tip)});
    if (std::min(-before, after) < kSame * axis_.step_) return std::nullopt;
    return gap;
  }

  void add(const Edge& edge) {
    const VertexId from = start_vertex(edge);
    const VertexId to = start_vertex(*edge.twin());
    EdgeId& forward = leaving_[&edge - diagram_.edges().data()];
    EdgeId& backward = leaving_[edge.twin() - diagram_.edges().data()];
    if (const auto gap = bottleneck(edge, place(*edge.vertex0()), place(*edge.vertex1()))) {
      const VertexId middle =
          add_vertex(lerp(gap->from, gap->to, 0.5), distance(gap->from, gap->to) / 2);
      forward = add_pair(edge, from, middle);
      backward = twin(add_pair(edge, middle, to));
      std::swap(axis_.edges_[twin(forward)].next_around, axis_.edges_[twin(backward)].next_around);
    } else {
      forward = add_pair(edge, from, to);
      backward = twin(forward);
    }
  }

  void link_edges_around(const Vertex& vertex) {
    if (vertex_ids_[&vertex - diagram_.vertices().data()] == kNone) return;
    EdgeId previous = kNone;
    const Edge* edge = vertex.incident_edge();
    do {
      if (const EdgeId id = leaving_[edge - diagram_.edges().data()]; id != kNone) {
        if (previous != kNone) {
          std::swap(axis_.edges_[previous].next_around, axis_.edges_[id].next_around);
        }
        previous = id;
      }
      edge = edge->rot_next();
    } while (edge != vertex.incident_edge());
  }

  MedialAxis& axis_;
  std::size_t complete_;
  double unit_ = coarsest_unit(axis_.walls_, axis_.step_);
  Diagram diagram_;
  std::vector<EdgeId> leaving_;       ///< For each Voronoi edge, the axis edge with the same start.
  std::vector<VertexId> vertex_ids_;  ///< For each vertex of the diagram.
};

MedialAxis::MedialAxis(Walls walls, double step, std::size_t complete, const CancelCheck& cancelled)
    : step_(step), walls_(std::move(walls)) {
  normals_.reserve(walls_.size());
  for (const Segment& wall : walls_) normals_.push_back(left_of(unit(wall.to - wall.from)));
  if (complete > 0) AxisBuilder(*this, complete, cancelled).build();
}

}  // namespace skulk
