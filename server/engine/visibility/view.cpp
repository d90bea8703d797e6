#include "server/engine/visibility/view.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// The angle of the cone's right side, in radians.
double first_angle_of(const Observer& observer) {
  return radians(std::remainder(observer.heading_degrees, 360) - observer.fov_degrees / 2);
}

}  // namespace

ViewCone cone_of(const Observer& observer, Vec2 eye) {
  ViewCone cone{.eye = eye, .range = observer.range, .wide = observer.fov_degrees > 180};
  if (observer.fov_degrees < 360) {
    const double first_angle = first_angle_of(observer);
    cone.right = direction(first_angle);
    cone.left = direction(first_angle + radians(observer.fov_degrees));
  }
  return cone;
}

View::View(Observer observer, const Eye& eye, double step,
           std::span<const DoorOccluder> door_occluders, const OpenBehind& open_behind)
    : observer_(std::move(observer)),
      eye_(eye.point),
      eye_moved_(eye.moved),
      step_(step),
      cone_(cone_of(observer_, eye_)) {
  wedges_ = push_cone(*eye.mesh, {eye_, eye.cell_side, first_angle_of(observer_),
                                  radians(observer_.fov_degrees), reach()});
  index_wedges();
  // The box of a view that reaches its range has a diagonal of at least that range.
  extent_ = box_.grown(kOvershoot * std::min(observer_.range, length(box_.size())));
  stop_at(door_occluders);
  const auto open_at = [&](Vec2 ray) { return open_behind(eye_ + ray); };
  border_ = border_of(wedges_, observer_.range, full_turn(), step,
                      open_behind ? OpenBehind(open_at) : nullptr);
}

std::size_t View::bytes() const {
  return sizeof(View) + wedges_.capacity() * sizeof(Wedge) + bearings_.capacity() * sizeof(double) +
         border_.edges.capacity() * sizeof(OpenEdge) + border_.arcs.capacity() * sizeof(OpenArc);
}

void View::stop_at(std::span<const DoorOccluder> door_occluders) {
  std::vector<Segment> faces;
  std::vector<Interval> seen;
  for (const DoorOccluder& door_occluder : door_occluders) {
    if (!door_occluder.box().meets(box_)) continue;
    door_occluder.visit_faces(eye_, [&](const Segment& face) {
      find_seen(face, seen);
      if (!seen.empty()) faces.push_back({face.from - eye_, face.to - eye_});
    });
  }
  for (const Segment& face : faces) cut_wedges(wedges_, face);
  if (!faces.empty()) index_wedges();
}

void View::index_wedges() {
  right_edge_ = wedges_.front().right;
  box_ = {};
  bearings_.clear();
  bearings_.reserve(wedges_.size());
  double last = 0;
  for (const Wedge& wedge : wedges_) {
    // No wedge spans half a turn, so a larger jump is rounding across the right edge.
    const double next = bearing(wedge.left);
    last = next < last - 2 ? 4 : next > last + 2 ? last : std::max(last, next);
    bearings_.push_back(last);
    const Box box = wedge.box(observer_.range);
    box_.add(eye_ + box.min);
    box_.add(eye_ + box.max);
  }
  if (full_turn()) bearings_.back() = 4;
}

double View::bearing(Vec2 ray) const {
  return pseudo_angle({dot(right_edge_, ray), cross(right_edge_, ray)});
}

std::size_t View::wedge_at(double ray_bearing) const {
  return std::ranges::lower_bound(bearings_, ray_bearing) - bearings_.begin();
}

bool View::sees(Vec2 point) const {
  const Vec2 ray = point - eye_;
  if (squared(ray) > squared(observer_.range)) return false;
  const std::size_t index = wedge_at(bearing(ray));
  return index < wedges_.size() && side(wedges_[index].right, wedges_[index].left, ray) > 0;
}

void View::find_seen_leftwards(Vec2 a, Vec2 b, Interval within, std::vector<Interval>& seen) const {
  const double first = bearing(lerp(a, b, within.from));
  double last = bearing(lerp(a, b, within.to));
  if (last < first - 1) last += 4;  // It crosses the right edge.
  if (last > first + 3) last = first;

  // One index past the wedges stands for the rest of the turn, which is not seen.
  double from = within.from;
  for (std::size_t index = wedge_at(first);; ++index) {
    if (index > wedges_.size()) {
      index = 0;
      last -= 4;
    }
    const bool blind = index == wedges_.size();
    const bool ends_here = last <= (blind ? 4 : bearings_[index]);
    double to = within.to;
    if (!ends_here) {
      const Vec2 ray = blind ? right_edge_ : wedges_[index].left;
      const double turn = cross(ray, a - b);
      to = turn < 0 ? std::clamp(cross(ray, a) / turn, from, to) : from;
    }
    if (!blind) {
      const Wedge& wedge = wedges_[index];
      Interval lit{from, to};
      lit.keep_positive(side(wedge.right, wedge.left, a), side(wedge.right, wedge.left, b));
      if (lit.from < lit.to && !seen.empty() && seen.back().to == lit.from) {
        seen.back().to = lit.to;
      } else if (lit.from < lit.to) {
        seen.push_back(lit);
      }
    }
    if (ends_here) return;
    from = to;
  }
}

void View::find_seen(const Segment& segment, std::vector<Interval>& seen) const {
  seen.clear();
  const Vec2 a = segment.from - eye_;
  const Vec2 b = segment.to - eye_;
  const Interval near = within_reach(a, b, observer_.range);
  if (near.empty()) return;
  if (cross(a, b) >= 0) return find_seen_leftwards(a, b, near, seen);
  find_seen_leftwards(b, a, {1 - near.to, 1 - near.from}, seen);
  std::ranges::reverse(seen);
  for (Interval& interval : seen) interval = {1 - interval.to, 1 - interval.from};
}

// An arc runs on from wedge to wedge, so the rim does not depend on what lies beyond the limit.
Polyline View::rim(double limit, double arc_step) const {
  Polyline rim;
  const Vec2 turn = direction(arc_step);
  bool in_arc = false;
  Vec2 ray;  // From the eye to the arc's next point.
  Vec2 arc_end;
  const auto add_arc = [&](Vec2 from, Vec2 to) {
    if (!in_arc) ray = unit(from) * limit;
    for (; !in_arc || cross(ray, to) > 0; ray = rotated(ray, turn)) {
      extend(rim, eye_ + ray);
      in_arc = true;
    }
    arc_end = to;
  };
  const auto end_arc = [&] {
    if (in_arc) extend(rim, eye_ + unit(arc_end) * limit);
    in_arc = false;
  };
  for (const auto& [right, left] : wedges_) {
    const Interval near = within_reach(right, left, limit);
    if (near.empty()) {
      add_arc(right, left);
      continue;
    }
    const Vec2 first = lerp(right, left, near.from);
    const Vec2 last = near.to < 1 ? lerp(right, left, near.to) : left;
    if (near.from > 0) add_arc(right, first);
    end_arc();
    extend(rim, eye_ + first);
    extend(rim, eye_ + last);
    if (near.to < 1) add_arc(last, left);
  }
  end_arc();
  if (full_turn()) extend(rim, rim.front());
  return rim;
}

}  // namespace skulk
