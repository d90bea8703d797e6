#include "server/engine/path/smoothing/finish.hpp"

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/nav/features/endpoints.hpp"
#include "server/engine/nav/medial_axis/axis_walk.hpp"
#include "server/engine/path/cost/measure.hpp"
#include "server/engine/path/search/lanes.hpp"
#include "server/engine/path/smoothing/follow.hpp"
#include "server/engine/path/smoothing/refine.hpp"
#include "server/engine/path/smoothing/tighten.hpp"

namespace skulk {
namespace {

struct Trail {
  Polyline points;
  double clearance = 0;
};

Trail trail_of(const NavQuery& nav, Polyline line) {
  const double clearance = least_clearance(nav, line);
  return {std::move(line), clearance};
}

double door_tolls(const NavQuery& nav, std::span<const Vec2> line) {
  if (nav.plain()) return 0;
  return sum_over_legs(line, [&](Vec2 a, Vec2 b) { return nav.door_toll(a, b); });
}

Trail smoothed(const QueryContext& context, const AgentParams& params, const Walk& walk,
               BudgetLeft& budget_left) {
  const NavQuery& nav = context.nav;
  const double step = context.corridors.axis().step();
  if (length(walk.points) < step) return trail_of(nav, {walk.from.place.point});
  if (walk.settled) return trail_of(nav, walk.points);
  const double room = std::max(params.body.least, params.preferred_clearance);
  if (walk.dark && walk.points.size() == 2 && nav.clear(walk.points[0], walk.points[1], room) &&
      costs_nothing_extra(context, params, walk.points)) {
    return trail_of(nav, walk.points);
  }

  const double doors = door_tolls(nav, walk.points) * (1 + 1e-9);
  std::optional<Polyline> line;
  if (walk.dark || doors > 0 || params.stealth_weight == 0) {
    line = tighten(nav, params, walk.points, walk.from.place, walk.to.place);
  }
  if (!line || !costs_nothing_extra(context, params, *line, doors)) {
    line = refine(context, params, walk.points, budget_left);
  }
  const double lookahead = std::max(context.graph.spacing() / 2, 2 * room);
  const auto followed = [&](const Polyline& route) {
    throw_if_cancelled(budget_left.cancelled());
    Polyline smooth =
        follow(route, ExactCost(context, params, route, 0, safety_margin(context) / 2), lookahead);
    throw_if_cancelled(budget_left.cancelled());
    return trail_of(nav, std::move(smooth));
  };
  Trail trail = followed(*line);

  // The funnel relies on the order of its portals. If that fails, the unrefined walk is still
  // valid.
  return trail.clearance >= params.body.least - step / 2 ? trail : followed(walk.points);
}

/// A point-sized body rounds a wall's corner on a negligibly small arc. Keeps only the middle of
/// each such arc, unless that would cut through the corner.
Polyline without_specks(const NavQuery& nav, const Body& body, const Polyline& line) {
  // A corner as given can stick out of its rounded wall by half a lattice cell's diagonal.
  const double gap = 0.75 * (body.radius - body.least);
  const auto joins = [&](Vec2 a, Vec2 b) { return nav.clear(a, b, gap); };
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

/// Removes lattice artefacts: restores the requested end points, and drops negligible arcs.
void show_ends(const NavQuery& nav, const Body& body, const Walk& walk, Trail& trail) {
  const Polyline& points = trail.points;
  if (!is_point_sized(body) && points.front() == walk.from.shown && points.back() == walk.to.shown)
    return;
  Polyline line = is_point_sized(body) ? without_specks(nav, body, points) : points;
  line.front() = walk.from.shown;
  if (line.size() > 1) line.pop_back();
  extend(line, walk.to.shown);
  if (line != points) trail = trail_of(nav, std::move(line));
}

}  // namespace

bool costs_nothing_extra(const QueryContext& context, const AgentParams& params,
                         std::span<const Vec2> line, double owed) {
  const auto toll = [&](Vec2 a, Vec2 b) { return context.nav.toll(a, b); };
  const auto overlaps_a_body = [&] {
    const ObserverBodies bodies(context, params, {line.front(), line.back()}, 0);
    return sum_over_legs(line, [&](Vec2 a, Vec2 b) { return bodies.price(a, b); }) > 0;
  };
  return (context.nav.plain() || sum_over_legs(line, toll) <= owed) &&
         (context.bodies.empty() || !overlaps_a_body()) &&
         (params.stealth_weight == 0 || !is_seen(context, line));
}

Path finish(const QueryContext& context, const AgentParams& params, const Route& route,
            bool with_corridor, BudgetLeft& budget_left) {
  const MedialAxis& axis = context.corridors.axis();
  Path path{.least_clearance = kInfinity};
  for (const Walk& walk : route.walks) {
    Trail trail = smoothed(context, params, walk, budget_left);
    if (const auto corridor = with_corridor
                                  ? corridor_of(axis, trail.points, walk.from.place, walk.to.place)
                                  : std::nullopt) {
      const std::vector<AxisPoint> discs = axis_points(axis, *corridor);
      path.corridor.insert(path.corridor.end(), discs.begin(), discs.end());
    }
    show_ends(context.nav, params.body, walk, trail);
    path.points.insert(path.points.end(), trail.points.begin(), trail.points.end());
    path.least_clearance = std::min(path.least_clearance, trail.clearance);
    if (walk.then != nullptr) path.links.push_back({walk.then->id, path.points.size() - 1});
  }
  return path;
}

Path path_of(const QueryContext& context, const AgentParams& params, const PathQuery& query,
             const Route& route, BudgetLeft& budget_left) {
  Path path = finish(context, params, route, query.include_corridor, budget_left);
  path.start_snapped = route.walks.front().from.snapped;
  path.goal_snapped = route.goal && route.walks.back().to.snapped;
  path.goal_index = route.goal.value_or(0);
  measure(context, query.stealth_weight, path, budget_left.cancelled());
  return path;
}

}  // namespace skulk
