#include "server/engine/visibility/fading.hpp"

namespace skulk {

double visibility_at(const Observer& observer, double away) {
  if (away > observer.range || away == kInfinity) return 0;
  const double left = observer.falloff == Falloff::kNone ? 1 : 1 - away / observer.range;
  return observer.intensity * (observer.falloff == Falloff::kQuadratic ? squared(left) : left);
}

double exposure_along(const Observer& observer, const Segment& segment, Stretch stretch) {
  const Vec2 along = segment.to - segment.from;
  const double size = length(along);
  const double walked = size * (stretch.to - stretch.from);
  if (observer.falloff == Falloff::kNone || observer.range == kInfinity || walked == 0) {
    return observer.intensity * walked;
  }
  // In ranges: x runs along the line from its nearest point to the eye, which is `height` away.
  const double scale = 1 / (size * observer.range);
  const Vec2 start = segment.from;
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
      observer.falloff == Falloff::kLinear ? distance_sum : 2 * distance_sum - square_sum;
  return observer.intensity * std::clamp(walked - lost * observer.range, 0.0, walked);
}

}  // namespace skulk
