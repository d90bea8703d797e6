#include "server/engine/visibility/wedge.hpp"

#include <algorithm>

#include "server/engine/visibility/stretch.hpp"

namespace skulk {

Box Wedge::box(double reach) const {
  Box box{{}, {}};
  if (std::max(squared(right), squared(left)) <= squared(reach)) {
    box.add(right);
    box.add(left);
    return box;
  }
  box.add(unit(right) * reach);
  box.add(unit(left) * reach);
  for (const Vec2 axis : {Vec2{1, 0}, Vec2{0, 1}, Vec2{-1, 0}, Vec2{0, -1}}) {
    if (cross(right, axis) > 0 && cross(axis, left) > 0) box.add(axis * reach);
  }
  return box;
}

// The nearest point is the disc's own, or else lies on a side of the triangle.
double Wedge::distance_to_disc(Vec2 center, double radius) const {
  if (cross(right, left) <= 0) return kInfinity;
  const double gap = std::max(length(center) - radius, 0.0);
  const Vec2 nearest = unit(center) * gap;
  if (cross(right, nearest) >= 0 && cross(nearest, left) >= 0 && side(right, left, nearest) > 0) {
    return gap;
  }
  double least = kInfinity;
  for (const auto& [from, to] : {Segment{{}, right}, Segment{right, left}, Segment{{}, left}}) {
    const Stretch inside = within_reach(from - center, to - center, radius);
    if (inside.empty()) continue;
    const Segment part{lerp(from, to, inside.from), lerp(from, to, inside.to)};
    least = std::min(least, length(part.nearest({})));
  }
  return least;
}

void cut_wedges(std::vector<Wedge>& wedges, const Segment& face) {
  const Vec2 a = face.from;
  const Vec2 b = face.to;
  const double height = cross(a, b);
  const auto on_face = [&](Vec2 ray) {
    return ray * (height / std::max(cross(ray, b - a), height));
  };

  std::vector<Wedge> cut;
  cut.reserve(wedges.size() + 2);
  bool last_on_face = false;
  for (const auto& [right, left] : wedges) {
    Stretch hidden{0, 1};  // Of the wedge's far side.
    hidden.keep_positive(cross(a, right), cross(a, left));
    hidden.keep_positive(cross(right, b), cross(left, b));
    hidden.keep_positive(side(b, a, right), side(b, a, left));
    if (hidden.empty()) {
      cut.push_back({right, left});
      last_on_face = false;
      continue;
    }
    const Vec2 first = lerp(right, left, hidden.from);
    const Vec2 last = hidden.to < 1 ? lerp(right, left, hidden.to) : left;
    if (hidden.from > 0) cut.push_back({right, first});
    if (hidden.from > 0 || !last_on_face) cut.push_back({on_face(first), {}});
    cut.back().left = on_face(last);
    if (hidden.to < 1) cut.push_back({last, left});
    last_on_face = hidden.to >= 1;
  }
  wedges = std::move(cut);
}

}  // namespace skulk
