#include "server/engine/geometry/outlines.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "server/engine/geometry/geos.hpp"

namespace skulk {
namespace {

constexpr int kLatticeBits = 25;

/// Turns polygons of the world into areas measured in lattice steps.
class Cleaner {
 public:
  Cleaner(const Box& bounds, const CancelCheck& cancelled)
      : lattice_(bounds),
        bounds_{in_steps(bounds.min), in_steps(bounds.max)},
        cancelled_(cancelled) {}

  [[nodiscard]] Geos::Area bounds() const { return geos_.rectangle(bounds_); }

  [[nodiscard]] Geos::Area within_bounds(const Polygons& polygons) const {
    return geos_.common(united(polygons), bounds());
  }

  /// Rounding comes last and once, so that it closes the hairline gaps between shapes that touch.
  [[nodiscard]] Walls walls(const Geos::Area& whole, const Polygons& solids) const {
    const Geos::Area solid = united(solids);
    throw_if_cancelled(cancelled_);
    return straightened(geos_.boundaries(geos_.without(whole, solid, 1)));
  }

 private:
  [[nodiscard]] Vec2 in_steps(Vec2 point) const {
    return (point - lattice_.origin) / lattice_.step;
  }

  [[nodiscard]] Geos::Area enclosed_by(Ring ring) const {
    for (Vec2& point : ring) point = in_steps(point);
    Geos::Area area = geos_.enclosed_by(ring);
    // Rounding needs coordinates that a double holds with digits to spare.
    const Box near = bounds_.grown(bounds_.longer_side());
    const Box box = Box::around(ring);
    if (near.contains(box.min) && near.contains(box.max)) return area;
    return geos_.common(area, geos_.rectangle(near));
  }

  [[nodiscard]] Geos::Area united(const Polygons& polygons) const {
    std::vector<Geos::Area> areas;
    for (const Polygon* polygon : polygons) {
      throw_if_cancelled(cancelled_);
      areas.push_back(enclosed_by(polygon->outline));
      if (polygon->holes.empty()) continue;
      std::vector<Geos::Area> holes;
      for (const Ring& hole : polygon->holes) holes.push_back(enclosed_by(hole));
      areas.back() = geos_.without(areas.back(), geos_.united(std::move(holes)));
    }
    return geos_.united(std::move(areas));
  }

  /// Joins walls that run on in one line, except where another ring touches them.
  [[nodiscard]] Walls straightened(const std::vector<Ring>& rings) const {
    const auto before = [](Vec2 a, Vec2 b) { return std::tie(a.x, a.y) < std::tie(b.x, b.y); };
    std::vector<Vec2> all;
    for (const Ring& ring : rings) all.insert(all.end(), ring.begin(), ring.end());
    std::ranges::sort(all, before);
    const auto touched = [&](Vec2 point) {
      const auto [first, last] = std::equal_range(all.begin(), all.end(), point, before);
      return last - first > 1;
    };

    Walls walls;
    for (const Ring& ring : rings) {
      Ring corners;
      for (std::size_t i = 0, n = ring.size(); i < n; ++i) {
        if (side(ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]) != 0 || touched(ring[i])) {
          corners.push_back(ring[i] * lattice_.step);
        }
      }
      for (std::size_t i = 0; i < corners.size(); ++i) {
        walls.push_back({corners[i], corners[(i + 1) % corners.size()]});
      }
    }
    return walls;
  }

  Geos geos_;
  Lattice lattice_;
  Box bounds_;
  const CancelCheck& cancelled_;
};

}  // namespace

Lattice::Lattice(const Box& bounds)
    : origin(lerp(bounds.min, bounds.max, 0.5)),
      step(std::ldexp(1.0, std::ilogb(bounds.longer_side()) + 1 - kLatticeBits)) {}

Walls outline_outside(const Box& bounds, const Polygons& solids, const CancelCheck& cancelled) {
  const Cleaner cleaner(bounds, cancelled);
  return cleaner.walls(cleaner.bounds(), solids);
}

Walls outline_inside(const Box& bounds, const Polygons& areas, const Polygons& solids,
                     const CancelCheck& cancelled) {
  const Cleaner cleaner(bounds, cancelled);
  return cleaner.walls(cleaner.within_bounds(areas), solids);
}

double enclosed_area(std::span<const Segment> walls) {
  double twice = 0;
  for (const Segment& wall : walls) twice += cross(wall.from, wall.to);
  return twice / 2;
}

}  // namespace skulk
