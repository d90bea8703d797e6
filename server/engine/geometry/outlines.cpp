#include "server/engine/geometry/outlines.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/engine/geometry/geos.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/geometry/ring.hpp"
#include "server/engine/geometry/snap_rounding.hpp"

namespace skulk {
namespace {

constexpr int kLatticeBits = 25;
constexpr double kPastWindow = 16;  // Lattice steps.

/// For each area, given by its rings, whether no other area's outline comes near its box.
std::vector<bool> find_lone(const std::vector<std::vector<Ring>>& areas, const Box& bounds,
                            const CancelCheck& cancelled) {
  constexpr double kCellsPerArea = 256;
  constexpr double kMostCellsAcross = 2048;
  constexpr int kNoOne = -1;
  constexpr int kSeveral = -2;
  const double across =
      std::min(std::sqrt(kCellsPerArea * static_cast<double>(areas.size())), kMostCellsAcross);
  const Grid grid = Grid::covering(bounds, bounds.longer_side() / across);
  std::vector<int> owners(grid.size(), kNoOne);
  std::vector<Box> boxes(areas.size());
  for (int area = 0; area < std::ssize(areas); ++area) {
    throw_if_cancelled(cancelled);
    for (const Ring& ring : areas[area]) {
      boxes[area].add_box(Box::around(ring));
      for (std::size_t i = 0; i < ring.size(); ++i) {
        const Segment edge = edge_of(ring, i);
        grid.visit_segment(edge.from, edge.to, [&](int cell) {
          owners[cell] = owners[cell] == kNoOne || owners[cell] == area ? area : kSeveral;
          return true;
        });
      }
    }
  }
  std::vector<bool> is_lone(areas.size());
  for (int area = 0; area < std::ssize(areas); ++area) {
    is_lone[area] = !areas[area].empty() && grid.visit_box(boxes[area].grown(1), [&](int cell) {
      return owners[cell] == kNoOne || owners[cell] == area;
    });
  }
  return is_lone;
}

/// The boundary of `whole` minus `solids`. A solid that stands alone is simply a hole, and is kept
/// from GEOS, whose operations take longer and are seldom open to cancelling.
std::vector<Ring> boundary_of(const Geos& geos, const Geos::Area& whole,
                              std::vector<Geos::Area> solids, const CancelCheck& cancelled) {
  std::vector<std::vector<Ring>> outlines;
  outlines.reserve(solids.size() + 1);
  for (const Geos::Area& solid : solids) {
    throw_if_cancelled(cancelled);
    outlines.push_back(geos.boundaries(solid));
  }
  Box bounds;
  for (const Ring& ring : outlines.emplace_back(geos.boundaries(whole)))
    bounds.add_box(Box::around(ring));
  if (outlines.back().empty()) return {};
  const std::vector<bool> is_lone = find_lone(outlines, bounds, cancelled);

  std::vector<Geos::Area> joined;
  for (std::size_t i = 0; i < solids.size(); ++i) {
    if (!is_lone[i]) joined.push_back(std::move(solids[i]));
  }
  const Geos::Area rest = geos.without(whole, geos.united(std::move(joined)));
  std::vector<Ring> rings = geos.boundaries(rest);
  const std::function<bool(Vec2)> is_free = geos.inside_test(rest);
  for (std::size_t i = 0; i < solids.size(); ++i) {
    throw_if_cancelled(cancelled);
    if (!is_lone[i] || !is_free(outlines[i].front().front())) continue;
    for (const Ring& ring : outlines[i]) rings.emplace_back(ring.rbegin(), ring.rend());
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
    return geos_.common(geos_.united(areas_of(polygons)), bounds());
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
  return walls_of(geos, geos.bounded_by(in_steps), std::move(areas), step, cancelled);
}

double enclosed_area(std::span<const Segment> walls) {
  double twice = 0;
  for (const Segment& wall : walls) twice += cross(wall.from, wall.to);
  return twice / 2;
}

}  // namespace skulk
