#include "server/engine/visibility/view.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// The part of the segment from `a` to `b` within `reach` of the origin; `from >= to` for none.
Stretch within_reach(Vec2 a, Vec2 b, double reach) {
  if (std::max(squared(a), squared(b)) <= squared(reach)) return {0, 1};
  const Vec2 along = b - a;
  const double size = squared(along);
  const double spare = squared(reach) * size - squared(cross(a, along));
  if (spare <= 0) return {};
  const double middle = -dot(a, along);
  return {std::max((middle - std::sqrt(spare)) / size, 0.0),
          std::min((middle + std::sqrt(spare)) / size, 1.0)};
}

/// Narrows a stretch to where a linear function with these values at 0 and 1 is not negative.
void keep_positive(Stretch& stretch, double first, double last) {
  if (first < 0 && last < 0) {
    stretch.to = stretch.from;
  } else if (first < 0) {
    stretch.from = std::max(stretch.from, first / (first - last));
  } else if (last < 0) {
    stretch.to = std::min(stretch.to, first / (first - last));
  }
}

/// Round the part of a wedge within `reach`.
Box box_of(const Wedge& wedge, double reach) {
  Box box{{}, {}};
  if (std::max(squared(wedge.right), squared(wedge.left)) <= squared(reach)) {
    box.add(wedge.right);
    box.add(wedge.left);
    return box;
  }
  box.add(unit(wedge.right) * reach);
  box.add(unit(wedge.left) * reach);
  for (const Vec2 axis : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}}) {
    if (cross(wedge.right, axis) > 0 && cross(axis, wedge.left) > 0) box.add(axis * reach);
  }
  return box;
}

}  // namespace

View::View(Observer observer, const CellMesh& mesh, Vec2 eye, std::uint32_t cell_side,
           bool eye_moved)
    : observer_(std::move(observer)), eye_(eye), eye_moved_(eye_moved) {
  const double first_angle =
      radians(std::remainder(observer_.heading_degrees, 360) - observer_.fov_degrees / 2);
  wedges_ = push_cone(
      mesh, {eye, cell_side, first_angle, radians(observer_.fov_degrees), observer_.range});
  right_edge_ = wedges_.front().right;

  bearings_.reserve(wedges_.size());
  double last = 0;
  for (const Wedge& wedge : wedges_) {
    // No wedge spans half a turn, so a larger jump is rounding across the right edge.
    const double next = bearing(wedge.left);
    last = next < last - 2 ? 4 : next > last + 2 ? last : std::max(last, next);
    bearings_.push_back(last);
    const Box box = box_of(wedge, observer_.range);
    box_.add(eye + box.min);
    box_.add(eye + box.max);
  }
  if (full_turn()) bearings_.back() = 4;
}

double View::bearing(Vec2 ray) const {
  const double x = dot(right_edge_, ray);
  const double y = cross(right_edge_, ray);
  const double size = std::abs(x) + std::abs(y);
  const double ahead = size > 0 ? x / size : 1;
  return y >= 0 ? 1 - ahead : 3 + ahead;
}

std::size_t View::wedge_at(double ray_bearing) const {
  return std::ranges::lower_bound(bearings_, ray_bearing) - bearings_.begin();
}

double View::visibility(Vec2 point) const {
  const Vec2 ray = point - eye_;
  const double away = length(ray);
  const std::size_t index = wedge_at(bearing(ray));
  if (away > observer_.range || index == wedges_.size() ||
      side(wedges_[index].right, wedges_[index].left, ray) <= 0) {
    return 0;
  }
  return observer_.intensity *
         std::pow(1 - away / observer_.range, static_cast<int>(observer_.falloff));
}

void View::find_seen_leftwards(Vec2 a, Vec2 b, Stretch within, std::vector<Stretch>& seen) const {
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
      Stretch lit{from, to};
      keep_positive(lit, side(wedge.right, wedge.left, a), side(wedge.right, wedge.left, b));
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

void View::find_seen(const Segment& segment, std::vector<Stretch>& seen) const {
  seen.clear();
  const Vec2 a = segment.from - eye_;
  const Vec2 b = segment.to - eye_;
  const Stretch near = within_reach(a, b, observer_.range);
  if (near.from >= near.to) return;
  if (cross(a, b) >= 0) return find_seen_leftwards(a, b, near, seen);
  find_seen_leftwards(b, a, {1 - near.to, 1 - near.from}, seen);
  std::ranges::reverse(seen);
  for (Stretch& stretch : seen) stretch = {1 - stretch.to, 1 - stretch.from};
}

double View::exposure(const Segment& segment, Stretch stretch) const {
  const Vec2 along = segment.to - segment.from;
  const double size = length(along);
  const double walked = size * (stretch.to - stretch.from);
  if (observer_.falloff == Falloff::kNone || observer_.range == kInfinity || walked == 0) {
    return observer_.intensity * walked;
  }
  // In ranges: x runs along the line from its nearest point to the eye, which is `height` away.
  const double scale = 1 / (size * observer_.range);
  const Vec2 start = segment.from - eye_;
  const double height2 = squared(cross(along, start) * scale);
  const double x0 = dot(along, start + along * stretch.from) * scale;
  const double x1 = dot(along, start + along * stretch.to) * scale;
  const double d0 = std::sqrt(squared(x0) + height2);
  const double d1 = std::sqrt(squared(x1) + height2);
  const auto rise = [&](double x, double d) { return x >= 0 ? x + d : height2 / (d - x); };
  const double spread = height2 > 1e-30 ? height2 * std::log(rise(x1, d1) / rise(x0, d0)) : 0;
  const double distance_sum = (x1 * d1 - x0 * d0 + spread) / 2;
  const double square_sum = (x1 - x0) * (height2 + (squared(x0) + x0 * x1 + squared(x1)) / 3);
  const double lost =
      observer_.falloff == Falloff::kLinear ? distance_sum : 2 * distance_sum - square_sum;
  return observer_.intensity * std::clamp(walked - lost * observer_.range, 0.0, walked);
}

Polyline View::rim(double reach, double arc_step) const {
  Polyline rim;
  const Vec2 turn = direction(arc_step);
  const auto add_arc = [&](Vec2 from, Vec2 to) {
    Vec2 ray = unit(from) * reach;
    do {
      extend(rim, eye_ + ray);
      ray = rotated(ray, turn);
    } while (cross(ray, to) > 0);
    extend(rim, eye_ + unit(to) * reach);
  };
  for (const auto& [right, left] : wedges_) {
    const Stretch near = within_reach(right, left, reach);
    if (near.from >= near.to) {
      add_arc(right, left);
      continue;
    }
    const Vec2 first = lerp(right, left, near.from);
    const Vec2 last = near.to < 1 ? lerp(right, left, near.to) : left;
    if (near.from > 0) add_arc(right, first);
    extend(rim, eye_ + first);
    extend(rim, eye_ + last);
    if (near.to < 1) add_arc(last, left);
  }
  if (full_turn()) extend(rim, rim.front());
  return rim;
}

}  // namespace skulk
