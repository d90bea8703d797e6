#include "server/engine/geometry/outlines.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/engine/geometry/geos.hpp"
#include "server/engine/geometry/ring.hpp"

namespace skulk {
namespace {

constexpr int kLatticeBits = 25;
constexpr double kPastWindow = 16;  // Lattice steps.
/// In lattice steps: shapes that are further apart do not affect each other's rounding.
constexpr double kRoundingReach = 4;
/// GEOS cannot be cancelled while it rounds, which takes about a microsecond for each point.
constexpr std::size_t kPointsPerBatch = 8192;

/// Merges collinear walls, except where another ring touches them. The rings are in lattice steps.
Walls straightened(const std::vector<Ring>& rings, double step) {
  std::vector<Vec2> all;
  for (const Ring& ring : rings) all.insert(all.end(), ring.begin(), ring.end());
  std::ranges::sort(all, by_x_then_y);
  const auto touched = [&](Vec2 point) {
    const auto [first, last] = std::equal_range(all.begin(), all.end(), point, by_x_then_y);
    return last - first > 1;
  };

  Walls walls;
  for (const Ring& ring : rings) {
    Ring corners;
    for (std::size_t i = 0, n = ring.size(); i < n; ++i) {
      if (side(ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]) != 0 || touched(ring[i])) {
        corners.push_back(ring[i] * step);
      }
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
      walls.push_back(edge_of(corners, i));
    }
  }
  return walls;
}

/// Turns polygons of the world into areas measured in lattice steps.
class Cleaner {
 public:
  Cleaner(const Box& bounds, const std::optional<Box>& window, const CancelCheck& cancelled)
      : geos_(cancelled),
        lattice_(bounds),
        bounds_(in_steps(bounds)),
        near_(bounds_.grown(bounds_.longer_side())),
        cancelled_(cancelled) {
    if (!window) return;
    bounds_ = {bounds_.nearest(window->min / lattice_.step),
               bounds_.nearest(window->max / lattice_.step)};
    near_ = bounds_.grown(kPastWindow);
  }

  [[nodiscard]] Geos::Area bounds() const { return geos_.rectangle(bounds_); }

  [[nodiscard]] Geos::Area within_bounds(const Polygons& polygons) const {
    return geos_.common(geos_.united(areas_of(polygons)), bounds());
  }

  /// Rounding comes last and once, so that it closes the hairline gaps between shapes that touch.
  [[nodiscard]] Walls walls(const Geos::Area& whole, const Polygons& solids) const {
    std::vector<Geos::Area> areas = areas_of(solids);
    std::size_t points = 0;
    for (const Geos::Area& area : areas) points += geos_.point_count(area);
    if (points > kPointsPerBatch) return walls_in_batches(whole, std::move(areas));
    return straightened(rings_of(whole, geos_.united(std::move(areas))), lattice_.step);
  }

 private:
  [[nodiscard]] std::vector<Ring> rings_of(const Geos::Area& whole, const Geos::Area& solid) const {
    throw_if_cancelled(cancelled_);
    return geos_.boundaries(geos_.without(whole, solid, 1));
  }

  /// An island is a group of solids that is clear of all others and of the outline of `whole`. Its
  /// walls do not depend on the rest, so islands are cut out of a plain rectangle, a few at a time.
  [[nodiscard]] Walls walls_in_batches(const Geos::Area& whole,
                                       std::vector<Geos::Area> areas) const {
    std::vector<Geos::Area> solids;
    for (std::vector<Geos::Area>& group : geos_.grouped(std::move(areas), kRoundingReach)) {
      throw_if_cancelled(cancelled_);
      solids.push_back(geos_.united(std::move(group)));
    }
    const std::vector<bool> is_island = geos_.are_inside(solids, whole, kRoundingReach);

    Walls walls;
    const auto add = [&](const std::vector<Ring>& rings) {
      std::ranges::copy(straightened(rings, lattice_.step), std::back_inserter(walls));
    };
    std::vector<Geos::Area> batch;
    std::vector<Geos::Area> rest;
    std::size_t points = 0;
    for (std::size_t i = 0; i < solids.size(); ++i) {
      if (is_island[i]) points += geos_.point_count(solids[i]);
      (is_island[i] ? batch : rest).push_back(std::move(solids[i]));
      if (points < kPointsPerBatch && (i + 1 < solids.size() || batch.empty())) continue;
      std::vector<Ring> rings =
          rings_of(geos_.rectangle(near_), geos_.collected(std::exchange(batch, {})));
      std::erase_if(rings, [&](const Ring& ring) { return !bounds_.contains(ring.front()); });
      add(rings);
      points = 0;
    }
    add(rings_of(whole, geos_.collected(std::move(rest))));
    return walls;
  }

  [[nodiscard]] Vec2 in_steps(Vec2 point) const {
    return (point - lattice_.origin) / lattice_.step;
  }

  [[nodiscard]] Box in_steps(const Box& box) const {
    return {in_steps(box.min), in_steps(box.max)};
  }

  [[nodiscard]] bool is_near(const Ring& ring) const {
    return near_.meets(in_steps(Box::around(ring)));
  }

  [[nodiscard]] Geos::Area enclosed_by(Ring ring) const {
    for (Vec2& point : ring) point = in_steps(point);
    Geos::Area area = geos_.enclosed_by(ring);
    const Box box = Box::around(ring);
    if (near_.contains(box.min) && near_.contains(box.max)) return area;
    return geos_.common(area, geos_.rectangle(near_));
  }

  [[nodiscard]] std::vector<Geos::Area> areas_of(const Polygons& polygons) const {
    std::vector<Geos::Area> areas;
    for (const Polygon* polygon : polygons) {
      throw_if_cancelled(cancelled_);
      if (!is_near(polygon->outline)) continue;
      areas.push_back(enclosed_by(polygon->outline));
      std::vector<Geos::Area> holes;
      for (const Ring& hole : polygon->holes) {
        if (is_near(hole)) holes.push_back(enclosed_by(hole));
      }
      if (holes.empty()) continue;
      areas.back() = geos_.without(areas.back(), geos_.united(std::move(holes)));
    }
    return areas;
  }

  Geos geos_;
  Lattice lattice_;
  Box bounds_;
  Box near_;  ///< Shapes are cut here: rounding needs coordinates with digits to spare.
  const CancelCheck& cancelled_;
};

}  // namespace

Lattice::Lattice(const Box& bounds)
    : origin(lerp(bounds.min, bounds.max, 0.5)),
      step(std::ldexp(1.0, std::ilogb(bounds.longer_side()) + 1 - kLatticeBits)) {}

Walls outline_outside(const Box& bounds, const Polygons& solids, const CancelCheck& cancelled,
                      const std::optional<Box>& window) {
  const Cleaner cleaner(bounds, window, cancelled);
  return cleaner.walls(cleaner.bounds(), solids);
}

Walls outline_inside(const Box& bounds, const Polygons& areas, const Polygons& solids,
                     const CancelCheck& cancelled, const std::optional<Box>& window) {
  const Cleaner cleaner(bounds, window, cancelled);
  return cleaner.walls(cleaner.within_bounds(areas), solids);
}

Walls outline_without(const Walls& walls, std::span<const Ring> solids, double step,
                      const CancelCheck& cancelled) {
  const Geos geos(cancelled);
  Walls in_steps = walls;
  for (Segment& wall : in_steps) wall = {wall.from / step, wall.to / step};
  std::vector<Geos::Area> areas;
  for (Ring ring : solids) {
    for (Vec2& point : ring) point = point / step;
    areas.push_back(geos.enclosed_by(ring));
  }
  return straightened(
      geos.boundaries(geos.without(geos.bounded_by(in_steps), geos.united(std::move(areas)), 1)),
      step);
}

double enclosed_area(std::span<const Segment> walls) {
  double twice = 0;
  for (const Segment& wall : walls) twice += cross(wall.from, wall.to);
  return twice / 2;
}

}  // namespace skulk
