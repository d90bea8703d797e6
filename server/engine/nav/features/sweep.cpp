#include "server/engine/nav/features/sweep.hpp"

#include "server/engine/nav/features/endpoints.hpp"

namespace skulk {
namespace {

/// How far a disc goes along a unit direction until it touches a wall that lies in its way.
double distance_to_touch(Vec2 from, Vec2 heading, double radius, const Segment& wall) {
  if (wall.squared_distance(from) <= squared(radius)) return 0;
  double least = kInfinity;
  for (const Vec2 tip : {wall.from, wall.to}) {
    const double spare = squared(radius) - squared(cross(heading, tip - from));
    const double ahead = dot(heading, tip - from);
    if (spare >= 0 && ahead > 0) least = std::min(least, ahead - std::sqrt(spare));
  }
  const Vec2 along = unit(wall.to - wall.from);
  const double height = cross(along, from - wall.from);
  const double closing = cross(heading, along) * std::copysign(1.0, height);
  if (closing > 0 && std::abs(height) > radius) {
    const double gone = (std::abs(height) - radius) / closing;
    const double fraction = wall.nearest_fraction(from + heading * gone);
    if (fraction > 0 && fraction < 1) least = std::min(least, gone);
  }
  return least;
}

}  // namespace

double grazing_gap(const Body& body) {
  const double step = body.radius - body.least;
  return is_point_sized(body) ? step / 1000 : body.least - step / 2;
}

std::optional<SweepHit> sweep(const NavQuery& nav, const Body& body, Vec2 from, Vec2 to) {
  const WallIndex& walls = nav.map().walls();
  const double least = grazing_gap(body);
  const double whole = distance(from, to);
  const Vec2 heading = unit(to - from);
  const Grid& grid = walls.grid();
  const double stride = 2 * grid.cell_size;
  // Caps the distance: a body that has slipped past the walls would never hit anything.
  const double farthest = std::min(whole, (grid.columns + grid.rows) * grid.cell_size);

  std::optional<SweepHit> first;
  thread_local Walls near;
  for (double gone = 0; gone < farthest && !first; gone += stride) {
    const Segment piece{from + heading * gone,
                        gone + stride < whole ? from + heading * (gone + stride) : to};
    const auto meet = [&](const Segment& wall, const Door* door) {
      const double away = std::min(distance_to_touch(from, heading, body.radius, wall), whole);
      if (first && away >= first->distance) return;
      const Vec2 center = from + heading * away;
      first = {away, center, unit(center - wall.nearest(center)), door};
    };
    walls.gather(piece.from, piece.to, least, 0, near);
    for (const Segment& wall : near) meet(wall, nullptr);
    for (const Overlay::Line* barrier : nav.barriers(box_of(piece).grown(least))) {
      if (barrier->segment.squared_distance(piece) >= squared(least)) continue;
      meet(barrier->segment, barrier->is_door ? &nav.overlay().doors()[barrier->owner] : nullptr);
    }
  }
  return first;
}

}  // namespace skulk
