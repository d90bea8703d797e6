#pragma once

#include <algorithm>
#include <cmath>

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// A part of a segment, as fractions of its length.
struct Interval {
  double from = 0;
  double to = 0;

  [[nodiscard]] bool empty() const { return from >= to; }

  /// Clips the interval to where a linear function, `first` at 0 and `last` at 1, is not negative.
  void keep_positive(double first, double last) {
    if (first < 0 && last < 0) {
      to = from;
    } else if (first < 0) {
      from = std::max(from, first / (first - last));
    } else if (last < 0) {
      to = std::min(to, first / (first - last));
    }
  }
};

/// The part of the segment from `a` to `b` within `reach` of the origin.
inline Interval within_reach(Vec2 a, Vec2 b, double reach) {
  if (std::max(squared(a), squared(b)) <= squared(reach)) return {0, 1};
  const Vec2 along = b - a;
  const double size = squared(along);
  const double spare = squared(reach) * size - squared(cross(a, along));
  if (spare <= 0) return {};
  const double middle = -dot(a, along);
  return {std::max((middle - std::sqrt(spare)) / size, 0.0),
          std::min((middle + std::sqrt(spare)) / size, 1.0)};
}

}  // namespace skulk
