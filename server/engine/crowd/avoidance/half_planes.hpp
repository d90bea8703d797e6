#pragma once

#include <algorithm>
#include <span>

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// The velocities v with dot(v, normal) >= least. The normal has length 1.
struct HalfPlane {
  Vec2 normal;
  double least = 0;
};

/// The velocity nearest to `desired_velocity` that lies in all the half-planes, with a speed of at
/// most `top`. A half-plane that conflicts with earlier ones is relaxed until it fits.
/// `desired_velocity` must not exceed `top`. Cost: the number of half-planes, times the number of
/// them that move the answer.
inline Vec2 nearest_within(std::span<HalfPlane> planes, Vec2 desired_velocity, double top) {
  constexpr double kParallel = 1e-9;
  const double rounding = 1e-9 * top;
  Vec2 best = desired_velocity;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    HalfPlane& plane = planes[i];
    if (dot(best, plane.normal) >= plane.least - rounding) continue;
    // The answer now lies on this plane's boundary, in the interval that the earlier planes leave.
    plane.least = std::min(plane.least, top);
    const Vec2 foot = plane.normal * plane.least;
    const Vec2 along = left_of(plane.normal);
    double high = std::sqrt(std::max(squared(top) - squared(plane.least), 0.0));
    double low = -high;
    for (const HalfPlane& earlier : planes.first(i)) {
      const double slope = dot(along, earlier.normal);
      const double lack = earlier.least - rounding / 2 - dot(foot, earlier.normal);
      const double bound = lack / (std::abs(slope) > kParallel ? slope : kParallel);
      low = std::max(low, slope >= -kParallel ? bound : -kInfinity);
      high = std::min(high, slope >= -kParallel ? kInfinity : bound);
    }
    if (low <= high) {
      best = foot + along * std::clamp(dot(desired_velocity, along), low, high);
    } else {
      plane.least = dot(best, plane.normal);
    }
  }
  return best;
}

}  // namespace skulk
