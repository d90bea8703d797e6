#include "server/engine/visibility/fading.hpp"

namespace skulk {

namespace {

/// The integral of (1 - distance / range)^k over an interval that is within the range.
double faded_length(Falloff falloff, double range, const Segment& segment, Interval interval) {
  const Vec2 along = segment.to - segment.from;
  const double size = length(along);
  const double walked = size * (interval.to - interval.from);
  if (walked <= 0) return 0;

  // In ranges: x runs along the line from its nearest point to the eye, which is `height` away.
  const double scale = 1 / (size * range);
  const Vec2 start = segment.from;
  const double height2 = squared(cross(along, start) * scale);
  const double x0 = dot(along, start + along * interval.from) * scale;
  const double x1 = dot(along, start + along * interval.to) * scale;
  const double d0 = std::sqrt(squared(x0) + height2);
  const double d1 = std::sqrt(squared(x1) + height2);
  const auto rise = [&](double x, double d) { return x >= 0 ? x + d : height2 / (d - x); };
  const double spread = height2 > 1e-30 ? height2 * std::log(rise(x1, d1) / rise(x0, d0)) : 0;
  const double distance_sum = (x1 * d1 - x0 * d0 + spread) / 2;
  const double square_sum = (x1 - x0) * (height2 + (squared(x0) + x0 * x1 + squared(x1)) / 3);
  const double lost = falloff == Falloff::kLinear ? distance_sum : 2 * distance_sum - square_sum;
  return std::clamp(walked - lost * range, 0.0, walked);
}

}  // namespace

// Beyond the radius, 1 - (distance - radius) / range is a multiple of the falloff of a longer
// range.
double exposure_along(const Observer& observer, const Segment& move, Interval interval,
                      double radius) {
  const double size = distance(move.from, move.to);
  if (observer.falloff == Falloff::kNone || observer.range == kInfinity) {
    return observer.intensity * size * (interval.to - interval.from);
  }
  const double range = observer.range + radius;
  const double gain = range / observer.range;
  const auto faded = [&](Interval part) {
    return faded_length(observer.falloff, range, move, part) *
           (observer.falloff == Falloff::kLinear ? gain : squared(gain));
  };
  Interval full = within_reach(move.from, move.to, radius);
  full = {std::max(full.from, interval.from), std::min(full.to, interval.to)};
  if (full.empty()) return observer.intensity * faded(interval);
  return observer.intensity * (faded({interval.from, full.from}) + size * (full.to - full.from) +
                               faded({full.to, interval.to}));
}

}  // namespace skulk
