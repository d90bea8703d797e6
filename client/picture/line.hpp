#pragma once

#include <cmath>
#include <vector>

namespace skulk::picture {

/// A place on the page, from its top left. Page units become pixels by the canvas's zoom.
struct Spot {
  double x = 0;
  double y = 0;
};
using Line = std::vector<Spot>;

inline double distance(Spot a, Spot b) { return std::hypot(b.x - a.x, b.y - a.y); }

inline Spot between(Spot a, Spot b, double share) {
  return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
}

[[nodiscard]] Line rectangle(Spot corner, Spot opposite);
[[nodiscard]] Line circle(Spot centre, double radius);
[[nodiscard]] std::vector<Line> cross_at(Spot spot, double reach);

/// The part of a line between two distances along it.
[[nodiscard]] Line part_of(const Line& line, double from, double to);

/// A few spots along a line, from its middle outwards.
[[nodiscard]] Line spots_along(const Line& line);

}  // namespace skulk::picture
