#include "server/engine/geometry/margin.hpp"

#include <array>

namespace skulk {
namespace {

struct RimSide {
  Vec2 point;
  Vec2 along;  ///< A unit vector.

  [[nodiscard]] Vec2 nearest(Vec2 other) const { return point + along * dot(along, other - point); }
};

std::array<RimSide, 2> sides_of(const Segment& segment, double radius) {
  const Vec2 along = unit(segment.to - segment.from);
  const Vec2 aside = left_of(along) * radius;
  return {{{segment.from + aside, along}, {segment.from - aside, along}}};
}

void append_cap_crossings(const RimSide& line, Vec2 center, double radius,
                          std::vector<Vec2>& found) {
  const Vec2 foot = line.nearest(center);
  const double half = std::sqrt(std::max(squared(radius) - squared(foot - center), 0.0));
  found.insert(found.end(), {foot + line.along * half, foot - line.along * half});
}

}  // namespace

void append_nearest_on_rim(const Segment& segment, double radius, Vec2 point,
                           std::vector<Vec2>& found) {
  for (const RimSide& line : sides_of(segment, radius)) found.push_back(line.nearest(point));
  for (const Vec2 tip : {segment.from, segment.to})
    found.push_back(tip + unit(point - tip) * radius);
}

void append_rim_crossings(const Segment& a, const Segment& b, double radius,
                          std::vector<Vec2>& found) {
  for (const RimSide& line : sides_of(a, radius)) {
    for (const RimSide& other : sides_of(b, radius)) {
      const double slant = cross(line.along, other.along);
      if (slant == 0) continue;
      found.push_back(line.point +
                      line.along * (cross(other.point - line.point, other.along) / slant));
    }
    for (const Vec2 tip : {b.from, b.to}) append_cap_crossings(line, tip, radius, found);
  }
  for (const Vec2 tip : {a.from, a.to}) {
    for (const RimSide& line : sides_of(b, radius)) append_cap_crossings(line, tip, radius, found);
    for (const Vec2 other : {b.from, b.to}) {
      append_cap_crossings({lerp(tip, other, 0.5), left_of(unit(other - tip))}, tip, radius, found);
    }
  }
}

}  // namespace skulk
