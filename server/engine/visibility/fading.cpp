#include "server/engine/visibility/fading.hpp"

namespace skulk {

namespace {

/// The integral of (1 - distance / range)^k over a stretch that is within the range.
double faded_length(Falloff falloff, double range, const Segment& segment, Stretch stretch) {
  const Vec2 along = segment.to - segment.from;
  const double size = length(along);
  const double walked = size * (stretch.to - stretch.from);
  if (walked <= 0) return 0;

  // In ranges: x runs along the line from its nearest point to the eye, which is `height` away.
  const double scale = 1 / (size * range);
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
  const double lost = falloff == Falloff::kLinear ? distance_sum : 2 * distance_sum - square_sum;
  return std::clamp(walked - lost * range, 0.0, walked);
}

}  // namespace

// Beyond the radius, 1 - (distance - radius) / range is a multiple of the falloff of a longer
// range.
double exposure_along(const Observer& observer, const Segment& move, Stretch stretch,
                      double radius) {
  const double size = distance(move.from, move.to);
  if (observer.falloff == Falloff::kNone || observer.range == kInfinity) {
    return observer.intensity * size * (stretch.to - stretch.from);
  }
  const double range = observer.range + radius;
  const double gain = range / observer.range;
  const auto faded = [&](Stretch part) {
    return faded_length(observer.falloff, range, move, part) *
           (observer.falloff == Falloff::kLinear ? gain : squared(gain));
  };
  Stretch full = within_reach(move.from, move.to, radius);
  full = {std::max(full.from, stretch.from), std::min(full.to, stretch.to)};
  if (full.empty()) return observer.intensity * faded(stretch);
  return observer.intensity * (faded({stretch.from, full.from}) + size * (full.to - full.from) +
                               faded({full.to, stretch.to}));
}

}  // namespace skulk
