#include "server/engine/nav/features/endpoints.hpp"

#include "server/engine/geometry/margin.hpp"

namespace skulk {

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

  const auto place = nearest_fit(nav, body, point, reach + 2 * step, [&](const Location& fit) {
    return !free || !nav.parted(free->point, fit.point);
  });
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

std::vector<OffMeshArc> usable_link_arcs(const NavQuery& nav, double radius) {
  std::vector<OffMeshArc> link_arcs;
  for (const Link& link : nav.overlay().links()) append_link_arcs(nav, link, radius, link_arcs);
  return link_arcs;
}

}  // namespace skulk
