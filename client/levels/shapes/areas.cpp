#include "client/levels/shapes/areas.hpp"

#include <utility>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/shapes/rings.hpp"

namespace skulk::levels {
namespace {

/// A fraction of the level's size. The service rounds to about a thirtieth of this.
constexpr double kHalfFence = 1e-6;

/// An outline whose area over its size squared is below this is a degenerate sliver.
constexpr double kLeastPlumpness = 1e-11;

/// A rectangle round a line. It extends past the line's ends, so consecutive fences overlap.
Ring thickened(const Segment& line, double half_width) {
  const Vec2 along = unit(line.to - line.from) * half_width;
  const Vec2 across = left_of(along);
  return {line.from - along - across, line.to + along - across, line.to + along + across,
          line.from - along + across};
}

}  // namespace

Geos::Area union_of(const Geos& geos, std::span<const Ring> rings) {
  check_intersection_limits(rings);
  std::vector<Geos::Area> areas;
  for (const Ring& ring : rings) {
    if (ring.size() >= 3) areas.push_back(geos.enclosed_by(ring));
  }
  return geos.united(std::move(areas));
}

double size_of(const Geos& geos, const Geos::Area& area) {
  double size = 0;
  for (const Ring& ring : geos.boundaries(area)) size += signed_area(ring);
  return size;
}

v1::Obstacle& add_obstacle(v1::Environment& level, const Ring& outline, v1::ObstacleKind kind) {
  v1::Obstacle& obstacle = *level.add_obstacles();
  obstacle.set_kind(kind);
  *obstacle.mutable_outline() = to_message(outline);
  return obstacle;
}

void add_obstacles(v1::Environment& level, const Geos& geos, const Geos::Area& area,
                   v1::ObstacleKind kind) {
  // Each anticlockwise outline is followed by its clockwise holes.
  v1::Obstacle* obstacle = nullptr;
  for (const Ring& ring : geos.boundaries(area)) {
    const double plumpness = signed_area(ring) / squared(Box::around(ring).longer_side());
    if (plumpness > kLeastPlumpness) {
      obstacle = &add_obstacle(level, ring, kind);
    } else if (plumpness < -kLeastPlumpness && obstacle != nullptr) {
      *obstacle->add_holes()->mutable_points() = to_message(ring);
    }
  }
}

v1::Environment level_with_floors(std::span<const Ring> floors, std::span<const Segment> fences) {
  const Geos geos;
  const Geos::Area free = union_of(geos, floors);
  if (geos.empty(free)) throw BadInput("has no area to walk on");
  const Box bounds = box_round(geos.boundaries(free));

  v1::Environment level;
  *level.mutable_bounds() = to_message(bounds);
  add_obstacles(level, geos, geos.without(geos.rectangle(bounds), free));
  for (const Segment& fence : fences) {
    add_obstacle(level, thickened(fence, kHalfFence * bounds.longer_side()));
  }
  return level;
}

}  // namespace skulk::levels
