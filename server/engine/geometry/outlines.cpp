#include "server/engine/geometry/outlines.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/engine/geometry/geos.hpp"
#include "server/engine/geometry/lone_areas.hpp"
#include "server/engine/geometry/snap_rounding.hpp"

namespace skulk {
namespace {

constexpr int kLatticeBits = 25;
constexpr double kPastWindow = 16;  // Lattice steps.

/// The boundary of `whole` minus `solids`. A lone solid is simply a hole.
std::vector<Ring> boundary_of(const Geos& geos, const Geos::Area& whole,
                              std::vector<Geos::Area> solids, const CancelCheck& cancelled) {
  if (geos.empty(whole)) return {};
  const std::vector<LoneArea> lone = take_lone(solids, geos.boundaries(whole), geos, cancelled);
  const Geos::Area rest = geos.without(whole, union_of(std::move(solids), geos, cancelled));
  std::vector<Ring> rings = geos.boundaries(rest);
  const std::function<bool(Vec2)> is_free = geos.inside_test(rest);
  for (const LoneArea& solid : lone) {
    throw_if_cancelled(cancelled);
    if (!is_free(solid.corner())) continue;
    for (const Ring& ring : solid.rings) rings.emplace_back(ring.rbegin(), ring.rend());
  }
  return rings;
}

/// The areas are measured in lattice steps. Rounding comes last and once, so that it closes the
/// hairline gaps between shapes that touch.
Walls walls_of(const Geos& geos, const Geos::Area& whole, std::vector<Geos::Area> solids,
               double step, const CancelCheck& cancelled) {
  Walls walls =
      snap_rounded(boundary_of(geos, whole, std::move(solids), cancelled), geos, cancelled);
  for (Segment& wall : walls) wall = {wall.from * step, wall.to * step};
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
    return geos_.common(union_of(areas_of(polygons), geos_, cancelled_), bounds());
  }

  [[nodiscard]] Walls walls(const Geos::Area& whole, const Polygons& solids) const {
    return walls_of(geos_, whole, areas_of(solids), lattice_.step, cancelled_);
  }

 private:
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
      areas.back() = geos_.without(areas.back(), union_of(std::move(holes), geos_, cancelled_));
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
  return walls_of(geos, geos.bounded_by(in_steps), std::move(areas), step, cancelled);
}

double enclosed_area(std::span<const Segment> walls) {
  double twice = 0;
  for (const Segment& wall : walls) twice += cross(wall.from, wall.to);
  return twice / 2;
}

}  // namespace skulk
