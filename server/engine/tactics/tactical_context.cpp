#include "server/engine/tactics/tactical_context.hpp"

#include <algorithm>

#include "server/engine/path/planner.hpp"
#include "server/engine/path/search/lanes.hpp"
#include "server/engine/path/smoothing/finish.hpp"
#include "server/engine/path/smoothing/resume.hpp"
#include "server/engine/path/timed/schedule.hpp"
#include "server/engine/path/timed/timed_planner.hpp"

namespace skulk::tactics {

TacticalContext::TacticalContext(const TacticalInputs& given, const TacticalQuery& asked,
                                 const Endpoint& start, const CancelCheck& check)
    : inputs(given),
      query(asked),
      cancelled(check),
      start_(start),
      body_(context.corridors.body(query.radius)),
      stealth_weight_(
          context.visibility_field.views().empty() && !among_movers() ? 0 : query.stealth_weight),
      departure_(query.timing ? query.timing->depart_time.value_or(inputs.now) : inputs.now),
      links_(usable_links(context, query.radius, cancelled)),
      patrols_(among_movers() ? short_patrols(context, *inputs.forecast)
                              : std::vector<PatrolArea>()),
      patrolled_(context) {
  patrolled_.patrols = patrols_;
}

double TacticalContext::detail() const {
  double range = patrols_.empty() ? kInfinity : patrols_.front().range;
  for (const auto& view : context.visibility_field.views())
    range = std::min(range, view->observer().range);
  return lane_pitch(context, range);
}

double TacticalContext::extent() const {
  const Grid& grid = context.visibility_field.map().grid();
  return std::max(grid.columns, grid.rows) * grid.cell_size;
}

double TacticalContext::scale() const {
  constexpr double kMostRadii = 625;
  return query.radius > 0 ? std::min(extent(), kMostRadii * query.radius) : extent();
}

double TacticalContext::separation() const {
  return query.min_separation.value_or(std::max(4 * query.radius, scale() / 25));
}

Flood TacticalContext::flood(double weight, Flood::Rules rules) const {
  const AgentGraph& agent_graph =
      agent_graphs_.emplace_back(rules.lanes ? patrolled_ : context, AgentParams{body_, weight});
  if (weight > 0 && among_movers()) {
    const double furthest = 2 * extent();
    rules.surcharge = [this, weight, furthest, other = std::move(rules.surcharge),
                       reader = ForecastReader(*inputs.forecast, departure_,
                                               furthest / query.timing->speed, cancelled)](
                          NodeId node, Vec2 point, double effort) mutable {
      const double visibility =
          effort < furthest ? reader.visibility(point, time_after(effort)) : 0;
      return weight * visibility + (other ? other(node, point, effort) : 0);
    };
  }
  return {agent_graph, start_, links_, std::move(rules), cancelled};
}

PathQuery TacticalContext::query_to(Vec2 goal) const {
  PathQuery asked{query.start, goal, query.radius, query.stealth_weight, query.snap_distance};
  asked.profile = query.profile;
  if (query.timing)
    asked.timing = {query.timing->speed, departure_, kInfinity, query.timing->margin};
  return asked;
}

Path TacticalContext::smoothed(Flood& flood, const Flood::Way& way, const Endpoint& end) const {
  BudgetLeft budget_left({}, cancelled);
  Path path = path_of(context, flood.agent_graph().params(), query_to(end.shown),
                      flood.route(way, end), budget_left);
  path.status = PathStatus::kFound;
  return path;
}

bool TacticalContext::relax(Path& path, double weight, const Endpoint& end) const {
  constexpr double kLeastGain = 1e-3;
  Route route = resume(context.nav, body_, {start_, {&end, 1}, links_}, {path.points, path.links});
  if (route.walks.empty()) return false;
  for (Walk& walk : route.walks) walk.dark = true;  // So that the taut line is tried.
  BudgetLeft budget_left({}, cancelled);
  Path next = path_of(context, {body_, weight}, query_to(end.shown), route, budget_left);
  const auto cost = [&](const Path& one) {
    return one.cost + (weight - query.stealth_weight) * one.exposure;
  };
  if (cost(next) > cost(path) * (1 - kLeastGain)) return false;
  next.status = path.status;
  path = std::move(next);
  return true;
}

Path TacticalContext::timed(Path path, bool may_wait) const {
  constexpr double kMostFramesWaited = 1024;
  if (!query.timing) return path;
  const Forecast no_one({}, {.overlay = &context.nav.overlay()});
  const Forecast& movers = among_movers() ? *inputs.forecast : no_one;
  const double speed = query.timing->speed;
  const double most_wait =
      may_wait ? std::min(movers.cycle_from(departure_), kMostFramesWaited * movers.frame_seconds())
               : 0;
  const double seconds = effort_of(context.nav, path) / speed + most_wait;
  ForecastReader reader(movers, departure_, seconds, cancelled);
  BudgetLeft budget_left({}, cancelled);
  const TimedContext timed_context{.context = context,
                                   .params = {body_, query.stealth_weight},
                                   .reader = reader,
                                   .detail = detail_for(context, patrols_, path),
                                   .speed = speed,
                                   .depart_time = departure_,
                                   .latest_arrival = departure_ + seconds};
  schedule(timed_context, most_wait, budget_left, path);
  if (inputs.measure) inputs.measure(query_to(path.points.back()), cancelled, path);
  return path;
}

Path TacticalContext::plan(Vec2 goal, double weight, double latest_arrival) const {
  PathQuery asked = query_to(goal);
  asked.stealth_weight = weight;
  if (asked.timing) asked.timing->latest_arrival = latest_arrival;
  MeasureInTime measure;
  if (inputs.measure) measure = [&](Path& tried) { inputs.measure(asked, cancelled, tried); };
  Path path = asked.timing ? plan_timed(context, inputs.forecast, asked, cancelled, measure)
                           : plan_path(context, asked, cancelled);
  path.cost += (query.stealth_weight - weight) * path.exposure;
  return path;
}

Path TacticalContext::plan_without_waits(Vec2 goal) const {
  PathQuery asked = query_to(goal);
  asked.timing.reset();
  Path path = plan_path(context, asked, cancelled);
  return path.status == PathStatus::kFound ? timed(std::move(path)) : path;
}

bool TacticalContext::meets_movers(const Path& path) const {
  if (!among_movers() || query.stealth_weight == 0 || path.exposure == 0) return false;
  const auto moves = [&](const Sighting& sighting) {
    return index_of(context.visibility_field.views(), sighting.observer_id) ==
           context.visibility_field.views().size();
  };
  return !inputs.measure || std::ranges::any_of(path.sightings, moves);
}

std::vector<double> TacticalContext::efforts(const Path& path) const {
  std::vector<double> efforts(path.points.size());
  auto link = path.links.begin();
  for (std::size_t i = 1; i < efforts.size(); ++i) {
    if (query.timing) {
      efforts[i] = (path.times[i] - departure_) * query.timing->speed;
    } else if (link != path.links.end() && link->point_index == i - 1) {
      const NavQuery& nav = context.nav;
      efforts[i] = efforts[i - 1] + nav.link_price(*nav.overlay().link((link++)->link_id));
    } else {
      efforts[i] = efforts[i - 1] + distance(path.points[i - 1], path.points[i]);
    }
  }
  return efforts;
}

double TacticalContext::time_after(double effort) const {
  return query.timing ? departure_ + effort / query.timing->speed : departure_;
}

bool TacticalContext::is_apart(Vec2 point, std::span<const TacticalOption> options) const {
  const double least = squared(separation());
  return std::ranges::all_of(options, [&](const TacticalOption& option) {
    return squared(option.path.points.back() - point) >= least;
  });
}

}  // namespace skulk::tactics
