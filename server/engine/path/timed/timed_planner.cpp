#include "server/engine/path/timed/timed_planner.hpp"

#include "server/engine/path/planner.hpp"
#include "server/engine/path/search/search.hpp"
#include "server/engine/path/smoothing/finish.hpp"
#include "server/engine/path/smoothing/resume.hpp"
#include "server/engine/path/timed/schedule.hpp"
#include "server/engine/path/timed/straighten.hpp"
#include "server/engine/path/timed/timed_search.hpp"

namespace skulk {
namespace {

/// The longest total wait of a path, in forecast frames.
constexpr double kMostFramesWaited = 2048;
/// How many frames later than the search's arrival a schedule may be.
constexpr double kSpareFrames = 6;
/// The fraction by which a route on the graph may take longer than its smoothed path.
constexpr double kGraphSlack = 0.1;
/// The least stealth weight of a second attempt, made to avoid a glimpse or keep the time margin.
constexpr double kWaryWeight = 320;
/// Exposure to movers is a glimpse if it is less than that of a walk in full view for this long.
constexpr double kGlimpseSeconds = 0.5;

/// The part of a path's cost that doors and zones charge. Tolerances leave that part out, since a
/// huge price would make them too loose.
double tolls_of(const NavQuery& nav, const Path& path) {
  if (nav.plain()) return 0;
  double tolls = 0;
  for (const Segment& leg : walked_legs(path)) tolls += nav.toll(leg.from, leg.to);
  return tolls;
}

/// Improves on the path that is best without the moving observers.
class TimedPlanner {
 public:
  TimedPlanner(const QueryContext& context, const Forecast& forecast, const PathQuery& query,
               const SearchRequest& request, BudgetLeft& budget_left, const Path& plain)
      : patrols_(short_patrols(context, forecast)),
        context_(context),
        query_(query),
        request_(request),
        budget_left_(budget_left),
        depart_(*query.timing->depart_time),
        tolls_(tolls_of(context.nav, plain)),
        most_wait_(std::min(2 * forecast.cycle_from(depart_),
                            kMostFramesWaited * forecast.frame_seconds())),
        seconds_(3 * seconds_for(plain) + most_wait_),
        detail_(detail_for(context, patrols_, plain)),
        reader_(forecast, depart_, seconds_, budget_left.cancelled()) {
    context_.patrols = patrols_;
  }

  Path plan(const Path& plain) {
    Path best = timed(plain, 0);
    // Movers only add cost, so nothing beats the plain path if they add nothing to it.
    if (!in_time(best) || best.cost - plain.cost > 1e-6 * (plain.cost - tolls_))
      best = improved(plain, std::move(best));
    if (query_.previous) keep_previous(best);
    best.status =
        in_time(best) || plain.status != PathStatus::kFound ? plain.status : PathStatus::kTooLate;
    best.sightings.clear();
    return best;
  }

 private:
  enum class Outcome { kAsPromised, kDearer, kLate };

  [[nodiscard]] double seconds_for(const Path& path) const {
    return effort_of(context_.nav, path) / query_.timing->speed;
  }

  /// Seconds by which a route on the graph may miss the deadline, and be in time once smoothed.
  [[nodiscard]] double slack() const {
    return kGraphSlack * (timed_.latest_arrival - depart_) + detail_ / timed_.speed;
  }

  [[nodiscard]] bool in_time(const Path& path) const {
    return path.times.back() <= query_.timing->latest_arrival;
  }

  [[nodiscard]] Path timed(Path path, double most_wait) const {
    const double spare = (timed_.latest_arrival - depart_ - seconds_for(path)) * (1 - 1e-9);
    schedule(timed_, std::min(most_wait, spare), budget_left_, path);
    return path;
  }

  [[nodiscard]] Path along(const Route& route, const AgentParams& params) const {
    return path_of(context_, params, query_, route, budget_left_);
  }

  void keep_better(Path& best, Path other) const {
    const bool better = in_time(best) ? in_time(other) && other.cost < best.cost
                                      : other.times.back() < best.times.back();
    if (better) best = std::move(other);
  }

  [[nodiscard]] Path straightened(TimedRoute& found, StraightenOptions leeway) const {
    for (std::size_t i = 0; i < found.visits.size(); ++i) {
      found.route.walks[i].points = straighten(timed_, found.visits[i], leeway, budget_left_);
      found.route.walks[i].settled = true;
    }
    Path path = along(found.route, timed_.params);
    const double late = found.visits.back().back().arrive - depart_ - seconds_for(path);
    return timed(std::move(path), late + kSpareFrames * reader_.frame_seconds());
  }

  /// Tolls take no time, so this searches without door and zone costs, and adds them afterwards.
  [[nodiscard]] std::optional<Path> quickest(std::span<const ObserverBody> bodies) const {
    const AgentParams hurried{timed_.params.body};
    const NavQuery nav = context_.nav.without_tolls();
    const QueryContext free{context_.corridors,
                            context_.graph,
                            context_.landmarks,
                            context_.fits,
                            context_.visibility_field,
                            context_.exposures,
                            context_.lanes,
                            context_.link_cache,
                            bodies,
                            nav,
                            context_.disc,
                            context_.patrols,
                            context_.meter};
    const Route route = search(AgentGraph(free, hurried), request_, false, budget_left_);
    if (!route.goal) return std::nullopt;
    Path path = path_of(free, hurried, query_, route, budget_left_);
    path.cost += tolls_of(context_.nav, path);
    return path;
  }

  void hurry(Path& best) const {
    // The soft bodies round cameras only model exposure, so a deadline overrides them.
    std::vector<ObserverBody> solid(context_.bodies.begin(), context_.bodies.end());
    std::erase_if(
        solid, [](const ObserverBody& body) { return body.firmness != ObserverBody().firmness; });
    const auto try_round = [&](std::span<const ObserverBody> bodies) {
      if (const std::optional<Path> quick = quickest(bodies))
        keep_better(best, timed(*quick, most_wait_));
    };
    try_round(context_.bodies);
    if (!in_time(best) && solid.size() < context_.bodies.size()) try_round(solid);
    if (!in_time(best) && !solid.empty()) {
      // The path brushes an observer's body only if that meets the deadline.
      const std::optional<Path> quick = quickest({});
      if (quick && depart_ + seconds_for(*quick) <= timed_.latest_arrival)
        keep_better(best, timed(*quick, most_wait_));
    }
  }

  [[nodiscard]] Path improved(const Path& plain, Path best) {
    if (plain.status == PathStatus::kOutOfBudget) return best;
    if (!in_time(best)) hurry(best);
    // Routes on the graph are a little longer than their smoothed paths. So a search with the exact
    // deadline may miss a path that is in time, and is tried last.
    Outcome outcome = Outcome::kLate;
    for (const double later : {kInfinity, slack(), 0.0}) {
      if (later > 0 && !in_time(best)) continue;
      TimedContext timed = timed_;
      timed.latest_arrival = std::min(timed_.latest_arrival + later, depart_ + seconds_);
      timed.hurried = timed_.hurried && later < kInfinity;
      outcome = try_search(timed, best);
      if (outcome != Outcome::kLate || !timed_.hurried) break;
    }
    if (outcome != Outcome::kAsPromised) keep_better(best, timed(plain, most_wait_));
    return best;
  }

  /// Straightening judges a line by samples at the search's times, and can make it worse. So ever
  /// gentler settings are tried, until the path costs about what the search predicted.
  Outcome try_search(const TimedContext& timed, Path& best) {
    const double bound = in_time(best) ? 1.03 * best.cost : kInfinity;
    std::optional<TimedRoute> found =
        search_in_time(timed, request_, query_.profile.layer, bound, budget_left_);
    if (!found) return Outcome::kDearer;
    const double arrival = found->visits.back().back().arrive;
    if (arrival > timed_.latest_arrival + slack()) return Outcome::kLate;
    const double effort = timed.speed * (arrival - depart_);
    // The schedule finds more exposure than the search, which samples fewer places.
    const double tolls = std::min(tolls_, found->cost - effort);
    const double promise = 1.15 * effort + tolls + 1.8 * (found->cost - effort - tolls);
    Outcome outcome = Outcome::kLate;
    for (const StraightenOptions leeway :
         {StraightenOptions{true, true}, {true, false}, {false, true}, {false, false}}) {
      Path path = straightened(*found, leeway);
      const bool late = !in_time(path);
      const bool as_promised = path.cost <= promise;
      keep_better(best, std::move(path));
      if (!late && as_promised) return Outcome::kAsPromised;
      if (!late) outcome = Outcome::kDearer;
      if ((late && !leeway.darker) || !budget_left_.has_time()) break;
    }
    return outcome;
  }

  /// The previous path's line is not refined, since that would undo its detours round the movers.
  void keep_previous(Path& best) const {
    Route route = resume(context_.nav, timed_.params.body, request_, *query_.previous);
    if (route.walks.empty()) return;
    for (Walk& walk : route.walks) walk.settled = true;
    Path kept = along(route, timed_.params);
    if (seconds_for(kept) > seconds_) return;
    kept = timed(std::move(kept), most_wait_);
    kept.kept_previous = true;
    const bool outdone = in_time(best) && best.cost < kept.cost * (1 - query_.previous->margin);
    if (in_time(kept) && !outdone) best = std::move(kept);
  }

  std::vector<PatrolArea> patrols_;
  QueryContext context_;
  const PathQuery& query_;
  const SearchRequest& request_;
  BudgetLeft& budget_left_;
  double depart_;
  double tolls_;  ///< Those of the plain path.
  double most_wait_;
  double seconds_;  ///< An upper bound on any path's duration.
  double detail_;
  ForecastReader reader_;
  TimedContext timed_{.context = context_,
                      .params = {context_.corridors.body(query_.radius), query_.stealth_weight,
                                 query_.preferred_clearance},
                      .reader = reader_,
                      .detail = detail_,
                      .speed = query_.timing->speed,
                      .depart_time = depart_,
                      .latest_arrival = std::min(query_.timing->latest_arrival, depart_ + seconds_),
                      .hurried = query_.timing->latest_arrival < depart_ + seconds_};
};

/// The total exposure of a path when it is walked `margin` seconds early, and `margin` seconds
/// late.
double margin_exposure(Path path, double margin, const MeasureInTime& measure) {
  double sum = 0;
  for (const double shift : {-margin, 2 * margin}) {
    for (double& time : path.times) time += shift;
    measure(path);
    sum += path.exposure;
  }
  return sum;
}

/// The search samples fewer places than the schedule does, and so can miss a glimpse.
bool has_dear_glimpse(const NavQuery& nav, const Path& path, const Path& plain,
                      const PathQuery& query) {
  const double added = path.exposure - plain.exposure;
  return added < kGlimpseSeconds * query.timing->speed &&
         query.stealth_weight * added > (path.cost - tolls_of(nav, path)) / 10;
}

}  // namespace

Path plan_timed(const QueryContext& still, const Forecast* forecast, const PathQuery& query,
                const CancelCheck& cancelled, const MeasureInTime& measure) {
  const Forecast no_one({}, {.overlay = &still.nav.overlay()});
  const Forecast& movers = forecast != nullptr ? *forecast : no_one;
  const std::vector<ObserverBody> bodies = bodies_at_rest(still, movers, query);
  QueryContext context = still;
  context.bodies = bodies;
  const auto revise = [&](const SearchRequest& request, BudgetLeft& budget_left,
                          const Path& plain) {
    const auto plan_with = [&](double weight) {
      PathQuery weighted = query;
      weighted.stealth_weight = weight;
      Path first = plain;
      first.cost += (weight - query.stealth_weight) * first.exposure;
      Path path = TimedPlanner(context, movers, weighted, request, budget_left, first).plan(first);
      path.cost -= (weight - query.stealth_weight) * path.exposure;
      return path;
    };
    Path path = plan_with(query.stealth_weight);
    std::optional<Path> wary;
    const auto wary_path = [&]() -> Path& {
      if (!wary) wary = plan_with(std::max(kWaryWeight, 8 * query.stealth_weight));
      return *wary;
    };
    if (has_dear_glimpse(context.nav, path, plain, query) && wary_path().status == path.status &&
        wary->cost < path.cost) {
      path = *wary;
    }
    if (!measure) return path;
    const bool glimpsed = path.exposure > 0 && query.stealth_weight > 0;  // Frame estimate.
    measure(path);

    // The planner treats the time margin as a cost, so it may have accepted a short glimpse.
    const double margin = query.timing->margin;
    if (!glimpsed || path.exposure > 0 || margin == 0) return path;
    const double risk = margin_exposure(path, margin, measure);
    if (risk == 0) return path;
    Path& careful = wary_path();
    measure(careful);
    const bool safer = careful.status == path.status && careful.exposure == 0 &&
                       margin_exposure(careful, margin, measure) < risk / 2;
    return safer ? careful : path;
  };
  return plan_path(context, query, cancelled, revise);
}

}  // namespace skulk
