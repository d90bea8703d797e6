#include "server/engine/visibility/wedge.hpp"

#include <algorithm>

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
    const Interval hidden = hidden_by(face, right, left);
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
