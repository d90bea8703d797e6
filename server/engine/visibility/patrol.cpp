#include "server/engine/visibility/patrol.hpp"

#include <algorithm>
#include <cmath>

namespace skulk {

Keyframe Patrol::pose_at(double time) const {
  const double start = keyframes.front().time;
  const double period = keyframes.back().time - start;
  const double now = loop && period > 0 && time > start ? start + std::fmod(time - start, period)
                                                        : std::max(time, start);
  const auto next = std::ranges::upper_bound(keyframes, now, {}, &Keyframe::time);
  const Keyframe& last = *(next - 1);
  if (next == keyframes.end()) return {time, last.position, last.heading_degrees};
  const double fraction = (now - last.time) / (next->time - last.time);
  const double turn = std::remainder(next->heading_degrees - last.heading_degrees, 360);
  return {time, lerp(last.position, next->position, fraction),
          last.heading_degrees + turn * fraction};
}

bool Patrol::walks() const {
  return std::ranges::adjacent_find(keyframes, std::not_equal_to(), &Keyframe::position) !=
         keyframes.end();
}

}  // namespace skulk
