#include "server/engine/planning/finish.hpp"

#include "server/engine/corridor/axis_walk.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/follow.hpp"
#include "server/engine/planning/lanes.hpp"
#include "server/engine/planning/measure.hpp"
#include "server/engine/planning/refine.hpp"
#include "server/engine/planning/sweep.hpp"
#include "server/engine/planning/tighten.hpp"

namespace skulk {
namespace {

struct Trail {
  Polyline points;
  double clearance = 0;
};

Trail trail_of(const Ground& ground, Polyline line) {
  const double clearance = least_clearance(ground, line);
  return {std::move(line), clearance};
}

double door_tolls(const Ground& ground, std::span<const Vec2> line) {
  if (ground.plain()) return 0;
  return sum_over_legs(line, [&](Vec2 a, Vec2 b) { return ground.door_toll(a, b); });
}

Trail smoothed(const Scene& scene, const Traveller& traveller, const Walk& walk,
               Allowance& allowance) {
  const Ground& ground = scene.ground;
  const double step = scene.corridors.axis().step();
  if (length(walk.points) < step) return trail_of(ground, {walk.from.place.point});
  if (walk.settled) return trail_of(ground, walk.points);
  const double room = std::max(traveller.body.least, traveller.preferred_clearance);
  if (walk.dark && walk.points.size() == 2 && ground.clear(walk.points[0], walk.points[1], room) &&
      costs_nothing_extra(scene, traveller, walk.points)) {
    return trail_of(ground, walk.points);
  }

  const double doors = door_tolls(ground, walk.points) * (1 + 1e-9);
  std::optional<Polyline> line;
  if (walk.dark || doors > 0 || traveller.stealth_weight == 0) {
    line = tighten(ground, traveller, walk.points, walk.from.place, walk.to.place);
  }
  if (!line || !costs_nothing_extra(scene, traveller, *line, doors)) {
    line = refine(scene, traveller, walk.points, allowance);
  }
  const double lookahead = std::max(scene.graph.spacing() / 2, 2 * room);
  const auto followed = [&](const Polyline& route) {
    return trail_of(
        ground,
        follow(route, ExactCost(scene, traveller, route, 0, safety_margin(scene) / 2), lookahead));
  };
  Trail trail = followed(*line);

  // The funnel trusts its portals' order. Should that go wrong, the walk itself is still good.
  return trail.clearance >= traveller.body.least - step / 2 ? trail : followed(walk.points);
}

/// A point rounds a wall's corner on an arc too small to mean anything. This keeps only its middle,
/// unless that would cut through the corner.
Polyline without_specks(const Ground& ground, const Body& body, const Polyline& line) {
  const auto joins = [&](Vec2 a, Vec2 b) { return ground.clear(a, b, 2 * grazing_gap(body)); };
  Polyline kept{line.front()};
  for (std::size_t first = 1, last = 1; last < line.size(); ++last) {
    const bool ends = last + 1 == line.size();
    if (!ends && distance(line[first], line[last + 1]) < 4 * body.radius) continue;
    const Vec2 middle = line[ends ? last : (first + last) / 2];
    if (first == last || (joins(kept.back(), middle) && (ends || joins(middle, line[last + 1])))) {
      extend(kept, middle);
    } else {
      for (std::size_t i = first; i <= last; ++i) extend(kept, line[i]);
    }
    first = last + 1;
  }
  return kept;
}

/// Takes out what only the lattice put in.
void show_ends(const Ground& ground, const Body& body, const Walk& walk, Trail& trail) {
  const Polyline& points = trail.points;
  if (!is_speck(body) && points.front() == walk.from.shown && points.back() == walk.to.shown)
    return;
  Polyline line = is_speck(body) ? without_specks(ground, body, points) : points;
  line.front() = walk.from.shown;
  if (line.size() > 1) line.pop_back();
  extend(line, walk.to.shown);
  if (line != points) trail = trail_of(ground, std::move(line));
}

}  // namespace

bool costs_nothing_extra(const Scene& scene, const Traveller& traveller, std::span<const Vec2> line,
                         double owed) {
  const auto toll = [&](Vec2 a, Vec2 b) { return scene.ground.toll(a, b); };
  const auto overlaps_a_body = [&] {
    const ObserverBodies bodies(scene, traveller, {line.front(), line.back()}, 0);
    return sum_over_legs(line, [&](Vec2 a, Vec2 b) { return bodies.price(a, b); }) > 0;
  };
  return (scene.ground.plain() || sum_over_legs(line, toll) <= owed) &&
         (scene.bodies.empty() || !overlaps_a_body()) &&
         (traveller.stealth_weight == 0 || !is_seen(scene, line));
}

Path finish(const Scene& scene, const Traveller& traveller, const Route& route, bool with_corridor,
            Allowance& allowance) {
  const MedialAxis& axis = scene.corridors.axis();
  Path path{.least_clearance = kInfinity};
  for (const Walk& walk : route.walks) {
    Trail trail = smoothed(scene, traveller, walk, allowance);
    if (const auto corridor = with_corridor
                                  ? corridor_of(axis, trail.points, walk.from.place, walk.to.place)
                                  : std::nullopt) {
      const std::vector<AxisPoint> discs = axis_points(axis, *corridor);
      path.corridor.insert(path.corridor.end(), discs.begin(), discs.end());
    }
    show_ends(scene.ground, traveller.body, walk, trail);
    path.points.insert(path.points.end(), trail.points.begin(), trail.points.end());
    path.least_clearance = std::min(path.least_clearance, trail.clearance);
    if (walk.then != nullptr) path.links.push_back({walk.then->id, path.points.size() - 1});
  }
  return path;
}

Path path_of(const Scene& scene, const Traveller& traveller, const PathQuery& query,
             const Route& route, Allowance& allowance) {
  Path path = finish(scene, traveller, route, query.include_corridor, allowance);
  path.start_snapped = route.walks.front().from.snapped;
  path.goal_snapped = route.goal && route.walks.back().to.snapped;
  path.goal_index = route.goal.value_or(0);
  measure(scene, query.stealth_weight, path);
  return path;
}

}  // namespace skulk
