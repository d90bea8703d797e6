#include "server/engine/geometry/lone_areas.hpp"

#include <algorithm>
#include <functional>

#include "server/engine/geometry/close_pairs.hpp"
#include "server/engine/geometry/ring.hpp"

namespace skulk {
namespace {

/// Each area's rings.
using AreaOutlines = std::vector<std::vector<Ring>>;

struct AreaSide : Segment {
  std::size_t area = 0;
};

struct AreaCorner : Vec2 {
  std::size_t area = 0;
};

std::vector<bool> find_touching(const AreaOutlines& outlines, const CancelCheck& cancelled) {
  std::vector<AreaSide> sides;
  for (std::size_t area = 0; area < outlines.size(); ++area) {
    for (const Ring& ring : outlines[area]) {
      for (std::size_t i = 0; i < ring.size(); ++i) sides.push_back({edge_of(ring, i), area});
    }
  }
  std::vector<bool> touches(outlines.size());
  ClosePairs<AreaSide>(sides, cancelled).visit([&](const AreaSide& a, const AreaSide& b) {
    if (a.area != b.area && !(touches[a.area] && touches[b.area]) && squared_gap(a, b, 1) < 1)
      touches[a.area] = touches[b.area] = true;
    return true;
  });
  return touches;
}

/// One corner of each ring, from left to right.
std::vector<AreaCorner> corners_of(const AreaOutlines& outlines) {
  std::vector<AreaCorner> corners;
  for (std::size_t area = 0; area < outlines.size(); ++area) {
    for (const Ring& ring : outlines[area]) corners.push_back({ring.front(), area});
  }
  std::ranges::sort(corners, {}, &Vec2::x);
  return corners;
}

/// False only if an area, whose index is `own`, holds no corner of another.
bool may_hold(const Geos::Area& area, const Ring& shell, std::size_t own,
              std::span<const AreaCorner> corners, const Geos& geos) {
  // Nested frames would otherwise take a test for each pair.
  std::size_t tests_left = std::max<std::size_t>(shell.size(), 64);
  const Box box = Box::around(shell);
  std::function<bool(Vec2)> holds;
  for (auto corner = std::ranges::lower_bound(corners, box.min.x, {}, &Vec2::x);
       corner != corners.end() && corner->x <= box.max.x; ++corner) {
    if (corner->area == own || !box.contains(*corner)) continue;
    if (!holds) holds = geos.inside_test(area);
    if (tests_left-- == 0 || holds(*corner)) return true;
  }
  return false;
}

}  // namespace

std::vector<LoneArea> take_lone(std::vector<Geos::Area>& areas, const std::vector<Ring>& others,
                                const Geos& geos, const CancelCheck& cancelled) {
  AreaOutlines outlines;
  for (const Geos::Area& area : areas) {
    throw_if_cancelled(cancelled);
    outlines.push_back(geos.boundaries(area));
  }
  outlines.push_back(others);
  const std::vector<bool> touches = find_touching(outlines, cancelled);
  const std::vector<AreaCorner> corners = corners_of(outlines);

  std::vector<LoneArea> lone;
  for (std::size_t i = 0; i < areas.size(); ++i) {
    throw_if_cancelled(cancelled);
    if (!touches[i] && geos.is_one_piece(areas[i]) &&
        !may_hold(areas[i], outlines[i].front(), i, corners, geos)) {
      lone.push_back({std::move(areas[i]), std::move(outlines[i])});
    }
  }
  std::erase(areas, nullptr);
  return lone;
}

Geos::Area union_of(std::vector<Geos::Area> areas, const Geos& geos, const CancelCheck& cancelled) {
  if (areas.size() < 2) return geos.united(std::move(areas));
  std::vector<LoneArea> lone = take_lone(areas, {}, geos, cancelled);
  std::vector<Geos::Area> parts;
  parts.push_back(geos.united(std::move(areas)));
  const std::function<bool(Vec2)> is_covered = geos.inside_test(parts.front());
  for (LoneArea& one : lone) {
    throw_if_cancelled(cancelled);
    if (!is_covered(one.corner())) parts.push_back(std::move(one.area));
  }
  return geos.gathered(parts);
}

}  // namespace skulk
