#include "server/engine/planning/ends.hpp"

#include "server/engine/geometry/margin.hpp"

namespace skulk {

// The answer lies on the rim of one margin, or where two meet.
std::optional<Location> nearest_fit(const Ground& ground, const Body& body, Vec2 point,
                                    double reach,
                                    const std::function<bool(const Location&)>& accept) {
  if (!ground.fenced()) return ground.map().nearest_fit(point, body, reach, accept);
  const auto will_do = [&](const Location& place) {
    return ground.fits(place, body) && (!accept || accept(place));
  };
  std::optional<Location> best = ground.map().nearest_fit(point, body, reach, will_do);
  if (best) reach = distance(point, best->point);
  const Overlay::Lines barriers = ground.barriers(Box{point, point}.grown(reach + body.radius));
  Walls near;
  std::vector<Vec2> candidates;
  for (const Overlay::Line* barrier : barriers) {
    const Segment& line = barrier->segment;
    if (line.squared_distance(point) > squared(reach + body.radius)) continue;
    candidates.clear();
    append_nearest_on_rim(line, body.radius, point, candidates);
    ground.gather(line.from, line.to, 2 * body.radius - body.least, body.radius, near);
    for (const Segment& other : near) append_rim_crossings(line, other, body.radius, candidates);
    for (const Vec2 candidate : candidates) {
      if (distance(point, candidate) >= reach) continue;
      if (const auto place = ground.map().locate(candidate); place && will_do(*place)) {
        best = place;
        reach = distance(point, candidate);
      }
    }
  }
  return best;
}

std::optional<End> place_end(const Ground& ground, const Body& body, Vec2 point, double reach) {
  std::optional<Location> free = ground.map().locate(point);
  if (free && ground.fits(*free, body)) return End{*free, point};

  // A point where two walls touch belongs to the side towards +x and +y.
  const double step = ground.map().axis().step();
  const Body speck = ground.map().body(0);
  if (!free || ground.clearance(point, point, speck.least) < speck.least) {
    free = nearest_fit(ground, speck, point + Vec2{step, step} / 8, kNoMove * step);
  }
  if (free && ground.fits(*free, body)) return End{*free, point};

  const auto place = nearest_fit(ground, body, point, reach + 2 * step, [&](const Location& fit) {
    return !free || !ground.parted(free->point, fit.point);
  });
  if (!place) return std::nullopt;
  return End{*place, place->point, true};
}

void append_hops(const Ground& ground, const Link& link, double radius, std::vector<Hop>& hops) {
  const double cost = ground.link_price(link);
  if (radius > link.max_radius || cost == kInfinity) return;
  const Body body = ground.map().body(radius);
  const auto from = place_end(ground, body, link.from, 2 * radius);
  const auto to = place_end(ground, body, link.to, 2 * radius);
  if (!from || !to) return;
  hops.push_back({&link, *from, *to, cost});
  if (!link.one_way) hops.push_back({&link, *to, *from, cost});
}

std::vector<Hop> usable_hops(const Ground& ground, double radius) {
  std::vector<Hop> hops;
  for (const Link& link : ground.overlay().links()) append_hops(ground, link, radius, hops);
  return hops;
}

}  // namespace skulk
