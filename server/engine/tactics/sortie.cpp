#include "server/engine/tactics/sortie.hpp"

#include <algorithm>

#include "server/engine/planning/finish.hpp"
#include "server/engine/planning/lanes.hpp"
#include "server/engine/planning/planner.hpp"
#include "server/engine/planning/resume.hpp"
#include "server/engine/timed/schedule.hpp"
#include "server/engine/timed/timed_planner.hpp"

namespace skulk::tactics {

Sortie::Sortie(const Situation& given, const TacticalQuery& asked, const End& start,
               const CancelCheck& check)
    : situation(given),
      query(asked),
      cancelled(check),
      start_(start),
      body_(scene.corridors.body(query.radius)),
      stealth_weight_(scene.lighting.views().empty() && !among_movers() ? 0 : query.stealth_weight),
      departure_(query.timing ? query.timing->depart_time.value_or(situation.now) : situation.now),
      hops_(usable_hops(scene.ground, query.radius)),
      patrols_(among_movers() ? short_patrols(scene, *situation.forecast)
                              : std::vector<PatrolArea>()),
      patrolled_(scene) {
  patrolled_.patrols = patrols_;
}

double Sortie::detail() const {
  double range = patrols_.empty() ? kInfinity : patrols_.front().range;
  for (const auto& view : scene.lighting.views()) range = std::min(range, view->observer().range);
  return lane_pitch(scene, range);
}

double Sortie::extent() const {
  const Grid& grid = scene.lighting.map().grid();
  return std::max(grid.columns, grid.rows) * grid.cell_size;
}

double Sortie::scale() const {
  constexpr double kMostRadii = 625;
  return query.radius > 0 ? std::min(extent(), kMostRadii * query.radius) : extent();
}

double Sortie::separation() const {
  return query.min_separation.value_or(std::max(4 * query.radius, scale() / 25));
}

Flood Sortie::flood(double weight, Flood::Rules rules) const {
  const Network& network =
      networks_.emplace_back(rules.lanes ? patrolled_ : scene, Traveller{body_, weight});
  if (weight > 0 && among_movers()) {
    const double furthest = 2 * extent();
    rules.surcharge =
        [this, weight, furthest, other = std::move(rules.surcharge),
         foresight = Foresight(*situation.forecast, departure_, furthest / query.timing->speed)](
            NodeId node, Vec2 point, double effort) mutable {
          const double light = effort < furthest ? foresight.light(point, time_after(effort)) : 0;
          return weight * light + (other ? other(node, point, effort) : 0);
        };
  }
  return {network, start_, hops_, std::move(rules), cancelled};
}

PathQuery Sortie::query_to(Vec2 goal) const {
  PathQuery asked{query.start, goal, query.radius, query.stealth_weight, query.snap_distance};
  asked.profile = query.profile;
  if (query.timing)
    asked.timing = {query.timing->speed, departure_, kInfinity, query.timing->margin};
  return asked;
}

Path Sortie::smoothed(Flood& flood, const Flood::Way& way, const End& end) const {
  Allowance allowance({}, cancelled);
  Path path = path_of(scene, flood.network().traveller(), query_to(end.shown),
                      flood.route(way, end), allowance);
  path.status = PathStatus::kFound;
  return path;
}

bool Sortie::relax(Path& path, double weight, const End& end) const {
  constexpr double kLeastGain = 1e-3;
  Route route = resume(scene.ground, body_, {start_, {&end, 1}, hops_}, {path.points, path.links});
  if (route.walks.empty()) return false;
  for (Walk& walk : route.walks) walk.dark = true;  // So that the taut line is tried.
  Allowance allowance({}, cancelled);
  Path next = path_of(scene, {body_, weight}, query_to(end.shown), route, allowance);
  const auto cost = [&](const Path& one) {
    return one.cost + (weight - query.stealth_weight) * one.exposure;
  };
  if (cost(next) > cost(path) * (1 - kLeastGain)) return false;
  next.status = path.status;
  path = std::move(next);
  return true;
}

Path Sortie::timed(Path path, bool may_wait) const {
  constexpr double kMostFramesWaited = 1024;
  if (!query.timing) return path;
  const Forecast no_one({}, {.overlay = &scene.ground.overlay()});
  const Forecast& movers = among_movers() ? *situation.forecast : no_one;
  const double speed = query.timing->speed;
  const double most_wait =
      may_wait ? std::min(movers.cycle_from(departure_), kMostFramesWaited * movers.frame_seconds())
               : 0;
  const double seconds = effort_of(scene.ground, path) / speed + most_wait;
  Foresight foresight(movers, departure_, seconds);
  Allowance allowance({}, cancelled);
  const Trip trip{.scene = scene,
                  .traveller = {body_, query.stealth_weight},
                  .foresight = foresight,
                  .detail = detail_for(scene, patrols_, path),
                  .speed = speed,
                  .depart_time = departure_,
                  .latest_arrival = departure_ + seconds};
  schedule(trip, most_wait, allowance, path);
  if (situation.measure) situation.measure(query_to(path.points.back()), path);
  return path;
}

Path Sortie::plan(Vec2 goal, double weight, double latest_arrival) const {
  PathQuery asked = query_to(goal);
  asked.stealth_weight = weight;
  if (asked.timing) asked.timing->latest_arrival = latest_arrival;
  MeasureInTime measure;
  if (situation.measure) measure = [&](Path& tried) { situation.measure(asked, tried); };
  Path path = asked.timing ? plan_timed(scene, situation.forecast, asked, cancelled, measure)
                           : plan_path(scene, asked, cancelled);
  path.cost += (query.stealth_weight - weight) * path.exposure;
  return path;
}

Path Sortie::plan_without_waits(Vec2 goal) const {
  PathQuery asked = query_to(goal);
  asked.timing.reset();
  Path path = plan_path(scene, asked, cancelled);
  return path.status == PathStatus::kFound ? timed(std::move(path)) : path;
}

bool Sortie::meets_movers(const Path& path) const {
  if (!among_movers() || query.stealth_weight == 0 || path.exposure == 0) return false;
  const auto moves = [&](const Sighting& sighting) {
    return index_of(scene.lighting.views(), sighting.observer_id) == scene.lighting.views().size();
  };
  return !situation.measure || std::ranges::any_of(path.sightings, moves);
}

std::vector<double> Sortie::efforts(const Path& path) const {
  std::vector<double> efforts(path.points.size());
  auto link = path.links.begin();
  for (std::size_t i = 1; i < efforts.size(); ++i) {
    if (query.timing) {
      efforts[i] = (path.times[i] - departure_) * query.timing->speed;
    } else if (link != path.links.end() && link->point_index == i - 1) {
      const Ground& ground = scene.ground;
      efforts[i] = efforts[i - 1] + ground.link_price(*ground.overlay().link((link++)->link_id));
    } else {
      efforts[i] = efforts[i - 1] + distance(path.points[i - 1], path.points[i]);
    }
  }
  return efforts;
}

double Sortie::time_after(double effort) const {
  return query.timing ? departure_ + effort / query.timing->speed : departure_;
}

bool Sortie::is_apart(Vec2 point, std::span<const TacticalOption> options) const {
  const double least = squared(separation());
  return std::ranges::all_of(options, [&](const TacticalOption& option) {
    return squared(option.path.points.back() - point) >= least;
  });
}

}  // namespace skulk::tactics
