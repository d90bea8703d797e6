#include "server/engine/nav/features/endpoints.hpp"

#include <algorithm>

#include "server/engine/geometry/margin.hpp"

namespace skulk {
namespace {

/// Whether the walls that lie wholly within `near` of a free point close it in on every side.
bool is_enclosed(const WallIndex& walls, Vec2 point, double near) {
  constexpr double kFullTurn = 4;
  Walls around;
  walls.gather(point, point, 0, near, around);
  std::vector<std::pair<double, double>> covered;  // Ranges of pseudo-angles.
  for (const Segment& wall : around) {
    const Vec2 right = wall.from - point;
    const Vec2 left = wall.to - point;
    const bool faces_away = cross(right, left) <= 0;
    if (faces_away || std::max(squared(right), squared(left)) >= squared(near)) continue;
    const double first = pseudo_angle(right);
    const double last = pseudo_angle(left);
    if (last < first - 1) covered.emplace_back(0, last);
    covered.emplace_back(first, last < first - 1 ? kFullTurn : last);
  }
  std::ranges::sort(covered);
  double closed = 0;
  for (const auto& [first, last] : covered) {
    if (first <= closed) closed = std::max(closed, last);
  }
  return closed == kFullTurn;
}

}  // namespace

// The answer lies on the rim of one margin, or where two rims meet.
std::optional<Location> nearest_fit(const NavQuery& nav, const Body& body, Vec2 point, double reach,
                                    const std::function<bool(const Location&)>& accept) {
  if (!nav.has_barriers()) return nav.map().nearest_fit(point, body, reach, accept);
  const auto will_do = [&](const Location& place) {
    return nav.fits(place, body) && (!accept || accept(place));
  };
  std::optional<Location> best = nav.map().nearest_fit(point, body, reach, will_do);
  if (best) reach = distance(point, best->point);
  const Overlay::Lines barriers = nav.barriers(Box{point, point}.grown(reach + body.radius));
  Walls near;
  std::vector<Vec2> candidates;
  for (const Overlay::Line* barrier : barriers) {
    const Segment& line = barrier->segment;
    if (line.squared_distance(point) > squared(reach + body.radius)) continue;
    candidates.clear();
    append_nearest_on_rim(line, body.radius, point, candidates);
    nav.gather(line.from, line.to, 2 * body.radius - body.least, body.radius, near);
    for (const Segment& other : near) append_rim_crossings(line, other, body.radius, candidates);
    for (const Vec2 candidate : candidates) {
      if (distance(point, candidate) >= reach) continue;
      if (const auto place = nav.map().locate(candidate); place && will_do(*place)) {
        best = place;
        reach = distance(point, candidate);
      }
    }
  }
  return best;
}

std::optional<Location> nearest_fit_in_sight(const NavQuery& nav, const Body& body, Vec2 point,
                                             double reach, const WallIndex& walls,
                                             const std::function<bool(const Location&)>& accept) {
  const Grid& grid = walls.grid();
  const double whole = grid.cell_size * (grid.columns + grid.rows);
  for (double near = 4 * body.radius + grid.cell_size; near < std::min(reach, whole); near *= 2) {
    if (auto fit = nearest_fit(nav, body, point, near, accept)) return fit;
    if (is_enclosed(walls, point, near)) return std::nullopt;
  }
  return nearest_fit(nav, body, point, reach, accept);
}

std::optional<Endpoint> snap_endpoint(const NavQuery& nav, const Body& body, Vec2 point,
                                      double reach) {
  std::optional<Location> free = nav.map().locate(point);
  if (free && nav.fits(*free, body)) return Endpoint{*free, point};

  // A point where two walls touch belongs to the side towards +x and +y.
  const double step = nav.map().axis().step();
  const Body speck = nav.map().body(0);
  if (!free || nav.clearance(point, point, speck.least) < speck.least) {
    free = nearest_fit(nav, speck, point + Vec2{step, step} / 8, kNoMove * step);
  }
  if (free && nav.fits(*free, body)) return Endpoint{*free, point};

  reach += 2 * step;
  const auto is_open = [&](const Location& fit) { return !nav.parted(free->point, fit.point); };
  const auto place = free
                         ? nearest_fit_in_sight(nav, body, point, reach, nav.map().walls(), is_open)
                         : nearest_fit(nav, body, point, reach);
  if (!place) return std::nullopt;
  return Endpoint{*place, place->point, true};
}

void append_link_arcs(const NavQuery& nav, const Link& link, double radius,
                      std::vector<OffMeshArc>& link_arcs) {
  const double cost = nav.link_price(link);
  if (radius > link.max_radius || cost == kInfinity) return;
  const Body body = nav.map().body(radius);
  const auto from = snap_endpoint(nav, body, link.from, 2 * radius);
  const auto to = snap_endpoint(nav, body, link.to, 2 * radius);
  if (!from || !to) return;
  link_arcs.push_back({&link, *from, *to, cost});
  if (!link.one_way) link_arcs.push_back({&link, *to, *from, cost});
}

std::vector<OffMeshArc> usable_link_arcs(const NavQuery& nav, double radius,
                                         const CancelCheck& cancelled) {
  std::vector<OffMeshArc> link_arcs;
  for (const Link& link : nav.overlay().links()) {
    throw_if_cancelled(cancelled);
    append_link_arcs(nav, link, radius, link_arcs);
  }
  return link_arcs;
}

}  // namespace skulk
