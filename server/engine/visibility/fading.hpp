#pragma once

#include <algorithm>

#include "server/engine/geometry/segment.hpp"
#include "server/engine/visibility/interval.hpp"
#include "server/engine/visibility/observer.hpp"

namespace skulk {

/// The visibility of a disc that is in view, with its centre `away` from the eye.
[[nodiscard]] inline double visibility_at(const Observer& observer, double away, double radius) {
  if (observer.falloff == Falloff::kNone) return observer.intensity;
  const double left = std::clamp(1 - (away - radius) / observer.range, 0.0, 1.0);
  return observer.intensity * (observer.falloff == Falloff::kQuadratic ? squared(left) : left);
}

/// The integral of visibility_at() over an interval of the centre's move. `move` is relative to the
/// eye.
[[nodiscard]] double exposure_along(const Observer& observer, const Segment& move,
                                    Interval interval, double radius);

/// The sample position of two-point Gauss quadrature, as a fraction from each end of an interval.
inline constexpr double kGaussPoint = 0.2113248654;

/// exposure_along() to about 0.1%, for a move of length `size`. Far from the eye, two samples are
/// enough.
[[nodiscard]] inline double rough_exposure_along(const Observer& observer, const Segment& move,
                                                 double size, Interval interval, double radius) {
  const double span = interval.to - interval.from;
  if (observer.falloff == Falloff::kNone) return observer.intensity * size * span;
  const double first = length(lerp(move.from, move.to, interval.from + kGaussPoint * span));
  const double second = length(lerp(move.from, move.to, interval.to - kGaussPoint * span));
  if (size * span > first + second) return exposure_along(observer, move, interval, radius);
  return size * span *
         (visibility_at(observer, first, radius) + visibility_at(observer, second, radius)) / 2;
}

}  // namespace skulk
