#include "server/engine/nav/medial_axis/axis_walk.hpp"

namespace skulk {
namespace {

/// A tiny offset in lattice steps, in a direction that no chord of a hand-made level has.
constexpr Vec2 kHair{0.0113137, 0.0071803};

constexpr double kRadiansPerCurvePoint = radians(10);

}  // namespace

template <typename Leaves>
void AxisWalk::cross_chords(const Leaves& leaves) {
  for (bool moved = true; moved;) {
    const EdgeId current = edge();
    const AxisEdge& left = axis_.edges()[current];
    const AxisEdge& right = axis_.edges()[twin(current)];
    if (in_edge_cell_) {
      const bool onward = leaves(left.left_to, right.left_from);
      moved = onward || leaves(right.left_to, left.left_from);
      if (moved && !onward) go_along(twin(current));
      in_edge_cell_ = !moved;
      continue;
    }
    EdgeId out = twin(current);
    do {
      out = axis_.edges()[out].next_around;
      moved = leaves(axis_.edges()[out].left_from, axis_.edges()[twin(out)].left_to);
    } while (!moved && out != twin(current));
    if (moved && out != twin(current)) edges_.push_back(out);
    in_edge_cell_ = moved;
  }
}

// The point lies in its retraction's disc, in which the parts beyond different chords are disjoint.
AxisWalk::AxisWalk(const MedialAxis& axis, const Location& start)
    : axis_(axis), point_(start.point + kHair * axis.step()), edges_{start.edge} {
  cross_chords([&](Vec2 left, Vec2 right) { return cross(right - point_, left - point_) < 0; });
}

void AxisWalk::move_to(Vec2 target) {
  const Vec2 from = point_;
  point_ = target + kHair * axis_.step();
  cross_chords([&](Vec2 left, Vec2 right) {
    return cross(right - point_, left - point_) < 0 && side(from, point_, left) > 0 &&
           side(from, point_, right) < 0;
  });
}

void AxisWalk::go_along(EdgeId edge) {
  if (edge != twin(edges_.back())) {
    edges_.push_back(edge);
  } else if (edges_.size() > 1) {
    edges_.pop_back();
  } else {
    edges_.back() = edge;
  }
}

// Leaves by the same end whichever way the edge was entered, so that two walks in one cell meet.
void AxisWalk::leave_edge_cell() {
  if (in_edge_cell_ && edge() > twin(edge())) go_along(twin(edge()));
  in_edge_cell_ = false;
}

std::optional<std::vector<EdgeId>> AxisWalk::finish(const Location& end) && {
  AxisWalk back(axis_, end);
  leave_edge_cell();
  back.leave_edge_cell();
  if (axis_.to(edge()) != axis_.to(back.edge())) return std::nullopt;
  for (std::size_t i = back.edges_.size() - 1; i > 0; --i) go_along(twin(back.edges_[i]));
  if (edge() != back.edges_.front()) edges_.push_back(twin(back.edges_.front()));
  return std::move(edges_);
}

std::optional<Corridor> corridor_of(const MedialAxis& axis, std::span<const Vec2> route,
                                    const Location& start, const Location& end) {
  AxisWalk walk(axis, start);
  for (const Vec2 point : route.subspan(1)) walk.move_to(point);
  auto edges = std::move(walk).finish(end);
  if (!edges) return std::nullopt;
  const auto fraction_on = [](EdgeId edge, const Location& place) {
    return edge == place.edge ? place.fraction : 1 - place.fraction;
  };
  if (edges->size() == 1 && fraction_on(edges->front(), start) > fraction_on(edges->front(), end)) {
    edges->front() = twin(edges->front());
  }
  const double first_fraction = fraction_on(edges->front(), start);
  const double last_fraction = fraction_on(edges->back(), end);
  return Corridor{std::move(*edges), first_fraction, last_fraction};
}

void append_axis_points(const MedialAxis& axis, EdgeId edge, double from, double to,
                        std::vector<AxisPoint>& points) {
  const AxisPoint a = axis.point_at(edge, from);
  const AxisPoint b = axis.point_at(edge, to);
  int pieces = 1;
  if (axis.curved(edge)) {
    const Vec2 corner = axis.edges()[edge].corner ? a.left : a.right;
    const double turn = std::abs(angle_between(a.center - corner, b.center - corner));
    pieces += static_cast<int>(turn / kRadiansPerCurvePoint);
  }
  for (int i = 0; i <= pieces; ++i) {
    const AxisPoint point = axis.point_at(edge, std::lerp(from, to, double(i) / pieces));
    if (points.empty() || points.back() != point) points.push_back(point);
  }
}

std::vector<AxisPoint> axis_points(const MedialAxis& axis, const Corridor& corridor) {
  std::vector<AxisPoint> points;
  for (std::size_t i = 0; i < corridor.edges.size(); ++i) {
    append_axis_points(axis, corridor.edges[i], i == 0 ? corridor.first_fraction : 0,
                       i + 1 == corridor.edges.size() ? corridor.last_fraction : 1, points);
  }
  return points;
}

}  // namespace skulk
