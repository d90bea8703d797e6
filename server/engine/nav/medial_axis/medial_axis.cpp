#include "server/engine/nav/medial_axis/medial_axis.hpp"

#include <cmath>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// In lattice steps. Half-cells overlap by this much, so that rounding leaves no crack.
constexpr double kOverlap = 1e-4;

}  // namespace

// `fraction` is linear in the centre on a straight edge, and in the wall point on a curved edge.
AxisPoint MedialAxis::point_at(EdgeId edge, double fraction) const {
  if (fraction <= 0) return start_of(edge);
  if (fraction >= 1) return end_of(edge);
  const AxisPoint a = start_of(edge);
  const AxisPoint b = end_of(edge);
  AxisPoint point{lerp(a.center, b.center, fraction), 0, lerp(a.left, b.left, fraction),
                  lerp(a.right, b.right, fraction)};
  if (!curved(edge)) {
    point.clearance = distance(point.center, point.left);
    return point;
  }
  const bool corner_is_left = edges_[edge].corner;
  const Vec2 foot = corner_is_left ? point.right : point.left;
  const Vec2 to_corner = (corner_is_left ? point.left : point.right) - foot;
  const Vec2 up = normal(corner_is_left ? twin(edge) : edge);
  point.clearance =
      std::clamp(squared(to_corner) / (2 * dot(up, to_corner)), std::min(a.clearance, b.clearance),
                 std::max(a.clearance, b.clearance));
  point.center = foot + up * point.clearance;
  return point;
}

// A chord of a parabola comes too near its corner. The two tangents keep clear of both sites.
void MedialAxis::append_line(EdgeId edge, double fraction, Polyline& line) const {
  const AxisPoint a = point_at(edge, fraction);
  const AxisPoint b = end_of(edge);
  extend(line, a.center);
  if (curved(edge)) {
    const Vec2 middle = point_at(edge, (fraction + 1) / 2).center;
    extend(line, middle * 2 - lerp(a.center, b.center, 0.5));
  }
  extend(line, b.center);
}

double MedialAxis::fraction_of_center(EdgeId edge, Vec2 center) const {
  const AxisEdge& right = edges_[twin(edge)];
  const Segment base = right.corner
                           ? Segment{vertices_[from(edge)].center, vertices_[to(edge)].center}
                           : Segment{right.left_to, right.left_from};
  return base.nearest_fraction(center);
}

double MedialAxis::fraction_of_spoke(EdgeId edge, Vec2 spoke) const {
  const Vec2 corner = edges_[edge].left_from;
  const AxisEdge& right = edges_[twin(edge)];
  const Vec2 across = right.left_from - corner;
  const double clearance =
      right.corner ? squared(across) / (2 * dot(spoke, across))
                   : dot(across, normal(twin(edge))) / (dot(spoke, normal(twin(edge))) - 1);
  const double most = vertices_[wider_end(edge)].clearance;
  return fraction_of_center(edge,
                            corner + spoke * (clearance > 0 ? std::min(clearance, most) : most));
}

std::optional<Location> MedialAxis::retract(EdgeId edge, Vec2 point) const {
  const AxisEdge& left = edges_[edge];
  const double overlap = kOverlap * step_;
  const Vec2 offset = point - left.left_from;
  Location location{.point = point, .edge = edge};
  if (left.corner) {
    const AxisVertex& a = vertices_[left.from];
    const AxisVertex& b = vertices_[to(edge)];
    const Vec2 first = a.center - left.left_from;
    const Vec2 last = b.center - left.left_from;
    if (cross(first, offset) < -overlap * a.clearance ||
        cross(offset, last) < -overlap * b.clearance ||
        (dot(first, offset) <= 0 && dot(last, offset) <= 0)) {
      return std::nullopt;
    }
    location.clearance = length(offset);
    location.fraction = fraction_of_spoke(edge, offset / location.clearance);
  } else {
    const Vec2 up = normal(edge);
    const double along = cross(up, offset);
    const double span = cross(up, left.left_to - left.left_from);
    location.clearance = dot(up, offset);
    if (along < -overlap || along > span + overlap || location.clearance < 0) return std::nullopt;
    location.fraction = span > 0 ? std::clamp(along / span, 0.0, 1.0) : 0;
  }
  if (location.clearance > point_at(edge, location.fraction).clearance + overlap)
    return std::nullopt;
  return location;
}

double MedialAxis::fraction_with_clearance(EdgeId edge, double clearance) const {
  const AxisEdge& left = edges_[edge];
  const AxisEdge& right = edges_[twin(edge)];
  const double first = vertices_[left.from].clearance;
  const double last = vertices_[right.from].clearance;
  if (clearance <= std::min(first, last)) return first <= last ? 0 : 1;
  if (clearance >= std::max(first, last)) return first <= last ? 1 : 0;

  // A function of clearance that is linear in `fraction`.
  const Vec2 across = right.left_from - left.left_from;
  const auto linear = [&](double value) {
    if (!left.corner && !right.corner) return value;
    const double square =
        curved(edge) ? 2 * value - std::abs(dot(across, normal(left.corner ? twin(edge) : edge)))
                     : squared(value) - squared(across) / 4;
    return std::sqrt(std::max(square, 0.0));
  };
  const double span = linear(last) - linear(first);
  return span != 0 ? (linear(clearance) - linear(first)) / span : 0;
}

Location MedialAxis::on_spoke(EdgeId edge, double fraction, double clearance) const {
  const AxisPoint top = point_at(edge, fraction);
  if (top.clearance <= clearance) return {top.center, top.clearance, edge, fraction};
  return {lerp(top.left, top.center, clearance / top.clearance), clearance, edge, fraction};
}

Location MedialAxis::nearest_with_clearance(EdgeId edge, Vec2 point, double clearance) const {
  const double limit = fraction_with_clearance(edge, clearance - 0.75 * step_);
  const bool widens = wider_end(edge) == to(edge);
  const Location first = on_spoke(edge, widens ? limit : 0, clearance);
  const Location last = on_spoke(edge, widens ? 1 : limit, clearance);
  if (!edges_[edge].corner) {
    const double along = Segment{first.point, last.point}.nearest_fraction(point);
    return on_spoke(edge, std::lerp(first.fraction, last.fraction, along), clearance);
  }
  const Vec2 corner = edges_[edge].left_from;
  if (side(corner, first.point, point) > 0 && side(corner, last.point, point) < 0) {
    return on_spoke(edge, fraction_of_spoke(edge, unit(point - corner)), clearance);
  }
  return squared(first.point - point) < squared(last.point - point) ? first : last;
}

}  // namespace skulk
