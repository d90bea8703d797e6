#include "server/engine/visibility/view_border.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace skulk {
namespace {

/// In lattice steps: a shorter jump in an outline is rounding, or the side of a door's slab.
constexpr double kLeastEdge = 3;

/// Walks round an outline anticlockwise, and keeps its open parts.
class BorderTracer {
 public:
  BorderTracer(double range, double step, const OpenBehind& open_behind)
      : range_(range), step_(step), open_behind_(open_behind) {}

  void add_wedge(const Wedge& wedge) {
    const Interval near = within_reach(wedge.right, wedge.left, range_);
    if (near.empty()) return add_arc(wedge.right, wedge.left);
    const Vec2 first = lerp(wedge.right, wedge.left, near.from);
    const Vec2 last = near.to < 1 ? lerp(wedge.right, wedge.left, near.to) : wedge.left;
    if (near.from > 0) add_arc(wedge.right, first);
    add_wall(first, last);
    if (near.to < 1) add_arc(last, wedge.left);
  }

  void add_eye() { jump_to({}, false); }

  ViewBorder close() && {
    if (start_) jump_to(start_->point, start_->on_arc);
    for (const WholeArc& arc : arcs_) split(arc);
    return std::move(border_);
  }

 private:
  struct Place {
    Vec2 point;
    bool on_arc = false;
  };

  struct WholeArc {
    OpenArc ends;
    double sweep = 0;  ///< Roughly, in quarter turns.
  };

  /// Goes along a ray to the start of the next part.
  void jump_to(Vec2 point, bool on_arc) {
    if (!start_) {
      start_ = {point, on_arc};
    } else if (squared(point - end_.point) > squared(kLeastEdge * step_)) {
      add_edge(end_.point, point);
    } else if (on_arc != end_.on_arc) {
      border_.edges.push_back({without_noise(point), {1, 0}, 0});
    }
    end_ = {point, on_arc};
  }

  /// Rounds far below a step, so that a border does not depend on how the mesh cut up a wall.
  [[nodiscard]] Vec2 without_noise(Vec2 point) const {
    const Vec2 large = Vec2{1, 1} * (0x1.8p44 * step_);
    return point + large - large;
  }

  void add_edge(Vec2 from, Vec2 to) {
    from = without_noise(from);
    to = without_noise(to);
    const double size = distance(from, to);
    if (size > 0) border_.edges.push_back({from, (to - from) / size, size});
  }

  void add_wall(Vec2 from, Vec2 to) {
    jump_to(from, false);
    end_.point = to;
    if (!open_behind_) return;
    if (open_behind_(lerp(from, to, 0.5) - left_of(unit(to - from)) * step_)) add_edge(from, to);
  }

  void add_arc(Vec2 from, Vec2 to) {
    const OpenArc arc{unit(from), unit(to)};
    const bool goes_on = end_.on_arc;
    jump_to(arc.right * range_, true);
    end_.point = arc.left * range_;
    if (!goes_on) arcs_.push_back({arc});
    arcs_.back().ends.left = arc.left;
    arcs_.back().sweep +=
        pseudo_angle({dot(arc.right, arc.left), std::max(cross(arc.right, arc.left), 0.0)});
  }

  /// Splits an arc into equal parts, so that the parts do not depend on walls beyond the range.
  void split(const WholeArc& arc) {
    const Vec2 right = unit(without_noise(arc.ends.right * std::max(range_, step_)));
    const Vec2 left = unit(without_noise(arc.ends.left * std::max(range_, step_)));
    if (arc.sweep < 1 && dot(right, left) > 0.01) return border_.arcs.push_back({right, left});
    double angle = angle_between(right, left);
    if (angle < (arc.sweep > 2 ? 0.1 : 0)) angle += radians(360);
    const int parts = static_cast<int>(angle / radians(127)) + 1;
    const Vec2 turn = direction(angle / parts);
    Vec2 ray = right;
    for (int part = 1; part <= parts; ++part) {
      const Vec2 next = part < parts ? rotated(ray, turn) : left;
      border_.arcs.push_back({std::exchange(ray, next), next});
    }
  }

  double range_, step_;
  const OpenBehind& open_behind_;
  ViewBorder border_;
  std::vector<WholeArc> arcs_;
  std::optional<Place> start_;
  Place end_;
};

/// Whether only rounding gave a wedge a width, as between two corners in line with the eye.
bool is_sliver(const Wedge& wedge, double step) {
  const double width = cross(wedge.right, wedge.left);
  const double right = squared(wedge.right);
  const double left = squared(wedge.left);
  return width <= 0 ||
         squared(width) < std::min(squared(step) * std::max(right, left), 1e-12 * right * left);
}

}  // namespace

// The capsule round a segment is convex, so its intersection with a line is one interval.
Interval OpenEdge::within(Vec2 a, Vec2 b, double reach) const {
  const Vec2 p = local(a);
  const Vec2 q = local(b);
  Interval found{0, 1};
  found.keep_positive(reach - p.y, reach - q.y);
  found.keep_positive(reach + p.y, reach + q.y);
  if (found.empty() || (std::min(p.x, q.x) >= 0 && std::max(p.x, q.x) <= length)) return found;
  found.keep_positive(p.x, q.x);
  found.keep_positive(length - p.x, length - q.x);
  for (const Vec2 end : {Vec2{}, Vec2{length, 0}}) {
    const Interval cap = within_reach(p - end, q - end, reach);
    if (cap.empty()) continue;
    found =
        found.empty() ? cap : Interval{std::min(found.from, cap.from), std::max(found.to, cap.to)};
  }
  return found;
}

Interval OpenArc::within(Vec2 a, Vec2 b, double reach) const {
  Interval found = within_reach(a, b, reach);
  found.keep_positive(cross(right, a), cross(right, b));
  found.keep_positive(cross(a, left), cross(b, left));
  return found;
}

ViewBorder border_of(std::span<const Wedge> wedges, double range, bool full_turn, double step,
                     const OpenBehind& open_behind) {
  BorderTracer tracer(range, step, open_behind);
  if (!full_turn) tracer.add_eye();
  for (const Wedge& wedge : wedges) {
    if (wedges.size() == 1 || !is_sliver(wedge, step)) tracer.add_wedge(wedge);
  }
  return std::move(tracer).close();
}

}  // namespace skulk
