#include "server/engine/visibility/alignments.hpp"

#include <algorithm>

namespace skulk {
namespace {

/// In lattice steps: how far rounding can move a point into a wall.
constexpr double kRoundingSteps = 4;

struct Corner {
  Vec2 point;
  Vec2 first_side, last_side;  ///< Along two occluders that end here. Zero for a target.

  /// Whether a line through the corner has both of the corner's occluders on one side.
  [[nodiscard]] bool is_grazed_along(Vec2 way) const {
    return cross(way, first_side) * cross(way, last_side) >= 0;
  }
};

/// The corners that the disc passes over, in order of x.
std::vector<Corner> corners_of(const DiscSweep& sweep) {
  std::vector<Corner> ends;
  const auto add = [&](Vec2 point, Vec2 way) {
    if (sweep.move.squared_distance(point) < squared(sweep.radius))
      ends.push_back({point, way, way});
  };
  for (const auto& [from, to] : sweep.occluders) {
    add(from, to - from);
    add(to, from - to);
  }
  for (const Vec2 target : sweep.targets) add(target, {});
  std::ranges::stable_sort(ends, by_x_then_y, &Corner::point);

  std::vector<Corner> corners;
  for (const Corner& end : ends) {
    if (corners.empty() || corners.back().point != end.point) corners.push_back(end);
    corners.back().last_side = end.last_side;
  }
  return corners;
}

/// Whether a centre that is in line with two points sees both in one direction, within the disc.
bool sees_both(const DiscSweep& sweep, Vec2 center, Vec2 a, Vec2 b) {
  const Segment ray{center, squared(a - center) > squared(b - center) ? a : b};
  const auto blocks = [&](const Segment& occluder) {
    return occluder.crosses(ray) &&
           std::min(occluder.squared_distance(a), occluder.squared_distance(b)) >
               squared(kRoundingSteps * sweep.step);
  };
  return dot(a - center, b - center) >= 0 && squared(ray.to - center) < squared(sweep.radius) &&
         std::ranges::none_of(sweep.occluders, blocks);
}

}  // namespace

void add_alignments(const DiscSweep& sweep, std::vector<double>& fractions) {
  const std::vector<Corner> corners = corners_of(sweep);
  for (auto a = corners.begin(); a != corners.end(); ++a) {
    for (auto b = a + 1; b != corners.end() && b->point.x - a->point.x < sweep.radius; ++b) {
      const Vec2 way = b->point - a->point;
      if (!a->is_grazed_along(way) || !b->is_grazed_along(way)) continue;
      const double before = cross(way, sweep.move.from - a->point);
      const double after = cross(way, sweep.move.to - a->point);
      if ((before > 0) == (after > 0)) continue;
      const double fraction = before / (before - after);
      if (sees_both(sweep, lerp(sweep.move.from, sweep.move.to, fraction), a->point, b->point))
        fractions.push_back(fraction);
    }
  }
}

}  // namespace skulk
