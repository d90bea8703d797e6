#include "server/engine/planning/planner.hpp"

#include "server/engine/corridor/axis_walk.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/follow.hpp"
#include "server/engine/planning/measure.hpp"
#include "server/engine/planning/polish.hpp"
#include "server/engine/planning/refine.hpp"
#include "server/engine/planning/search.hpp"
#include "server/engine/planning/tighten.hpp"

namespace skulk {
namespace {

/// In lattice steps: a move this small is rounding, and not worth telling.
constexpr double kNoMove = 32;

struct End {
  Location place;
  Vec2 shown;  ///< What the path says: the asked point, unless the end really moved.
  bool snapped = false;
};

/// The nearest place where the body fits. A point in the open is never moved through a wall.
std::optional<End> place_end(const CorridorMap& map, const Body& body, Vec2 point, double reach) {
  std::optional<Location> free = map.locate(point);
  if (free && free->clearance >= body.least) return End{*free, point};

  // A point where two walls touch belongs to the side towards +x and +y.
  const double step = map.axis().step();
  const Body speck = map.body(0);
  if (!free || free->clearance < speck.least) {
    free = map.nearest_fit(point + Vec2{step, step} / 8, speck, kNoMove * step);
  }
  if (free && free->clearance >= body.least) return End{*free, point};

  const auto place = map.nearest_fit(point, body, reach + 2 * step, [&](const Location& fit) {
    return !free || map.walls().clear(free->point, fit.point, step / 2);
  });
  if (!place) return std::nullopt;
  return End{*place, place->point, true};
}

/// A point rounds a wall's corner on an arc too small to mean anything. This keeps its middle.
Polyline without_specks(const Polyline& line, double size) {
  Polyline kept{line.front()};
  for (std::size_t first = 1, last = 1; last < line.size(); ++last) {
    if (last + 1 < line.size() && distance(line[first], line[last + 1]) < size) continue;
    extend(kept, line[last + 1 == line.size() ? last : (first + last) / 2]);
    first = last + 1;
  }
  return kept;
}

class Planner {
 public:
  Planner(const Scene& scene, const PathQuery& query, const CancelCheck& cancelled)
      : scene_(scene),
        map_(scene.corridors),
        query_(query),
        traveller_{map_.body(query.radius),
                   scene.lighting.views().empty() ? 0 : query.stealth_weight,
                   query.preferred_clearance},
        allowance_(query.budget, cancelled) {}

  Path plan() {
    const Body& body = traveller_.body;
    const double reach = query_.snap_distance.value_or(2 * query_.radius);
    const std::optional<End> start = place_end(map_, body, query_.start, reach);
    if (!start) return {.status = PathStatus::kStartBlocked};
    std::optional<End> goal = place_end(map_, body, query_.goal, reach);

    Path path{.status = PathStatus::kFound, .start_snapped = start->snapped};
    const VertexId room = map_.room(start->place, body);
    if (!goal || map_.room(goal->place, body) != room) {
      if (!query_.allow_partial) {
        return {.status = goal ? PathStatus::kUnreachable : PathStatus::kGoalBlocked};
      }
      const auto nearest = map_.nearest_fit(query_.goal, body, kInfinity, [&](const Location& fit) {
        return map_.room(fit, body) == room;
      });
      goal = nearest ? End{*nearest, nearest->point} : End{start->place, start->shown};
      path.status = PathStatus::kPartial;
    }

    connect(start->place, *goal, path);
    if (path.points.empty()) return {.status = path.status, .cut_short = true};
    path.goal_snapped = goal->snapped;
    path.cut_short = allowance_.ran_out();
    if (query_.include_corridor) {
      const auto corridor = corridor_of(map_.axis(), path.points, start->place, goal->place);
      if (corridor) path.corridor = axis_points(map_.axis(), *corridor);
    }
    show_ends(*start, *goal, path);
    measure(path);
    return path;
  }

 private:
  [[nodiscard]] bool unseen(std::span<const Vec2> line) const {
    return traveller_.stealth_weight == 0 || !is_seen(scene_.lighting, line);
  }

  void take(Polyline line, Path& path) const {
    path.least_clearance = least_clearance(map_.walls(), line);
    path.points = std::move(line);
  }

  /// If the budget runs out first, it says so in the status, and moves `goal` or gives no points.
  void connect(const Location& start, End& goal, Path& path) {
    const double step = map_.axis().step();
    const Polyline straight{start.point, goal.place.point};
    if (length(straight) < step) return take({start.point}, path);
    const double room = std::max(traveller_.body.least, traveller_.preferred_clearance);
    if (map_.walls().clear(straight[0], straight[1], room) && unseen(straight)) {
      return take(straight, path);
    }

    const Route route =
        search(scene_, traveller_, start, goal.place, query_.allow_partial, allowance_);
    if (!route.arrives) {
      if (!allowance_.ran_out()) throw Error("the search missed a way that the corridor map has");
      path.status = PathStatus::kOutOfBudget;
      if (!query_.allow_partial) return;
      goal = {map_.locate(route.points.back()).value_or(start), route.points.back()};
      if (route.points.size() == 1) return take(route.points, path);
    }
    Polyline line;
    if (route.dark || traveller_.stealth_weight == 0) {
      line = tighten(map_, traveller_, route.points, start, goal.place);
    }
    const CostField field(scene_, traveller_);
    const double lookahead = std::max(scene_.graph.spacing() / 2, 2 * room);
    if (line.empty() || !unseen(line)) {
      line = refine(scene_, traveller_, route.points, allowance_);
      if (allowance_.has_time()) polish_ends(scene_.lighting, field, lookahead, line);
    }
    take(follow(line, field, lookahead), path);
    // The funnel trusts its portals' order. Should rounding upset that, the route itself still
    // fits.
    if (path.least_clearance < traveller_.body.least - step / 2) {
      take(follow(route.points, field, lookahead), path);
    }
  }

  /// Takes out what only the lattice put in.
  void show_ends(const End& start, const End& goal, Path& path) const {
    const double radius = traveller_.body.radius;
    const bool speck = radius < kNoMove * map_.axis().step();
    if (!speck && path.points.front() == start.shown && path.points.back() == goal.shown) return;
    Polyline line = speck ? without_specks(path.points, 4 * radius) : path.points;
    line.front() = start.shown;
    if (line.size() > 1) line.pop_back();
    extend(line, goal.shown);
    take(std::move(line), path);
  }

  void measure(Path& path) const {
    path.length = length(path.points);
    path.sightings = find_sightings(scene_.lighting, path.points);
    for (const Sighting& sighting : path.sightings) path.exposure += sighting.exposure;
    path.cost = path.length + query_.stealth_weight * path.exposure;
  }

  const Scene& scene_;
  const CorridorMap& map_;
  const PathQuery& query_;
  Traveller traveller_;
  Allowance allowance_;
};

}  // namespace

Path plan_path(const Scene& scene, const PathQuery& query, const CancelCheck& cancelled) {
  throw_if_cancelled(cancelled);
  return Planner(scene, query, cancelled).plan();
}

}  // namespace skulk
