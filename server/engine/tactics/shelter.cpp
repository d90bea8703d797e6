// Hiding spots and vantage points: the cheapest places where the body stays unseen.

#include <algorithm>

#include "server/engine/tactics/pursuit.hpp"
#include "server/engine/tactics/questions.hpp"
#include "server/engine/tactics/sight_test.hpp"
#include "server/engine/tactics/spots.hpp"

namespace skulk::tactics {
namespace {

/// A route on the graph is at most about this many times as long as its smoothed path.
constexpr double kGraphStretch = 1.1;
/// In spacings: within a shorter range of a target, the lattice of spots has too few points.
constexpr double kShortRange = 2;

class ShelterSearch {
 public:
  /// `suits` says exactly whether a point is acceptable, apart from being seen. `area`, if set,
  /// contains all acceptable points.
  ShelterSearch(const TacticalContext& tactical, const Shelter& shelter,
                std::span<const Threat> threats, std::function<bool(Vec2)> suits,
                std::optional<PatrolArea> area = {}, SpotLimits limits = {})
      : tactical_(tactical),
        shelter_(shelter),
        suits_(std::move(suits)),
        sight_test_(tactical, shelter.margin),
        pursuit_(tactical, threats),
        limits_(std::move(limits)),
        areas_(tactical.patrols()),
        lane_context_(tactical.context) {
    if (area)
      areas_.insert(std::ranges::lower_bound(areas_, area->range, {}, &PatrolArea::range), *area);
    limits_.threats = pursuit_.views();
    lane_context_.disc.radius = sight_test_.radius();
    lane_context_.patrols = areas_;
  }

  std::vector<TacticalOption> run() {
    // The stealthiest way to a place may be too long or too slow where the shortest is not.
    const bool detours = tactical_.stealth_weight() > 0 || !tactical_.context.nav.plain();
    if (search(true) && detours && !done()) search(false);
    std::ranges::stable_sort(options_, {}, [](const auto& option) { return option.path.cost; });
    return std::move(options_);
  }

 private:
  [[nodiscard]] bool done() const { return options_.size() >= tactical_.query.max_options; }

  /// Returns whether the threats or the length limit ruled out any place.
  bool search(bool priced) {
    const double spacing = tactical_.context.graph.spacing();
    const double detail = tactical_.detail();
    const bool coarse = detail < spacing;
    const double furthest = shelter_.max_length * kGraphStretch + spacing;
    const auto admits = [&](NodeId node, double effort) {
      return effort <= furthest &&
             (node >= tactical_.context.graph.node_count() || pursuit_.arrives_first(node, effort));
    };
    Flood flood = tactical_.flood(priced ? tactical_.stealth_weight() : 0,
                                  {.priced = priced, .lanes = priced && coarse, .admits = admits});
    Spots spots(flood, lane_context_, limits_, [&](Vec2 point) {
      return sight_test_.probably_unseen(point) && suits_(point) && !pursuit_.sees(point, 0);
    });
    // Paths are expensive, so each failed path also rules out the spots near its end.
    std::vector<Vec2> failures;
    const std::size_t most_failures = 8 + std::size_t{2} * tactical_.query.max_options;
    while (!done() && failures.size() < most_failures) {
      throw_if_cancelled(tactical_.cancelled);
      const std::optional<Spots::Spot> spot = spots.next();
      if (!spot) break;
      const Vec2 point = spot->point;
      const auto beside = [&](Vec2 other) { return distance(point, other) < detail / 2; };
      if (!tactical_.is_apart(point, options_) || std::ranges::any_of(failures, beside)) continue;
      const std::optional<Endpoint> end = end_at(point);
      // In a coarse graph, a spot's estimated effort is too rough to give the time of arrival.
      const bool timely = spot->costed || !coarse;
      if (!end || (timely && !hides(end->shown, tactical_.time_after(spot->effort)))) continue;
      // A spot behind a wall may cost far more than estimated, and must not make the flood run on.
      const double limit = flood.is_done() ? kInfinity : 1.5 * spot->cost + spacing;
      const std::optional<Flood::Way> way = flood.way_to(end->place, limit);
      if (!way) {
        if (limit < kInfinity) spots.put_back({point, limit, spot->effort});
        continue;
      }
      if (!timely || (!spot->costed && way->cost > spot->cost + detail / 4)) {
        spots.put_back({point, way->cost, way->effort, true});
      } else if (!take(tactical_.timed(tactical_.smoothed(flood, *way, *end)))) {
        failures.push_back(point);
      }
    }
    return flood.hemmed_in() || !failures.empty();
  }

  [[nodiscard]] std::optional<Endpoint> end_at(Vec2 point) const {
    if (point == tactical_.start().place.point) return tactical_.start();
    const std::optional<Location> place = tactical_.context.corridors.locate(point);
    if (!place || !tactical_.context.nav.fits(*place, tactical_.body()) || is_in_door(point))
      return std::nullopt;
    return Endpoint{*place, point};
  }

  /// A point in a shut door is out of sight from both sides, and no place to stand.
  [[nodiscard]] bool is_in_door(Vec2 point) const {
    const Overlay& overlay = tactical_.context.nav.overlay();
    const double reach = kNoMove * tactical_.context.corridors.axis().step();
    Overlay::Lines near;
    overlay.find_lines(Box{point, point}.grown(reach), near);
    return std::ranges::any_of(near, [&](const Overlay::Line* line) {
      return line->is_door && overlay.doors()[line->owner].state != DoorState::kOpen &&
             line->segment.squared_distance(point) < squared(reach);
    });
  }

  [[nodiscard]] bool hides(Vec2 point, double arrival) {
    return suits_(point) && !pursuit_.sees(point, sight_test_.radius()) &&
           sight_test_.unseen(point, arrival, shelter_.stay_seconds);
  }

  /// Adds an option for the end of a path, if that path or a better one will do.
  bool take(Path path) {
    const Vec2 point = path.points.back();
    const Pursuit::Approach approach = pursuit_.approach(point);
    std::vector<Path> paths;
    if (tactical_.meets_movers(path)) {
      Path planned =
          tactical_.plan(point, tactical_.stealth_weight(), tactical_.time_after(approach.effort));
      if (planned.status == PathStatus::kFound && planned.cost < path.cost) {
        paths.push_back(std::move(planned));
      }
    }
    paths.push_back(std::move(path));
    for (Path& tried : paths) {
      const double lead = approach.effort - tactical_.efforts(tried).back();
      if (lead <= 0 || tried.length > shelter_.max_length ||
          !pursuit_.beaten_along(tried, std::min(tactical_.context.graph.spacing(),
                                                 tried.length / 4 + tactical_.body().radius)))
        continue;
      const std::optional<double> unseen = sight_test_.unseen_for(
          point, tactical_.arrival(tried), shelter_.stay_seconds + TacticalOption::kLookAhead);
      if (!unseen || *unseen <= shelter_.stay_seconds) continue;
      TacticalOption& option = options_.emplace_back(TacticalOption{std::move(tried), unseen});
      if (approach.distance < kInfinity) {
        option.threat_distance = approach.distance;
        option.lead = lead;
      }
      return true;
    }
    return false;
  }

  const TacticalContext& tactical_;
  const Shelter& shelter_;
  std::function<bool(Vec2)> suits_;
  SightTest sight_test_;
  Pursuit pursuit_;
  SpotLimits limits_;
  std::vector<PatrolArea> areas_;
  QueryContext lane_context_;
  std::vector<TacticalOption> options_;
};

}  // namespace

TacticalAnswer answer(const TacticalContext& tactical, const ask::Hide& question) {
  const auto anywhere = [](Vec2 /*point*/) { return true; };
  return {.options = ShelterSearch(tactical, question.shelter, question.threats, anywhere).run()};
}

TacticalAnswer answer(const TacticalContext& tactical, const ask::Vantage& question) {
  // Line of sight is symmetric.
  const auto view = tactical.inputs.look(question.target, kInfinity, question.target_stance);
  const auto overlooks = [&](Vec2 point) {
    const double away = distance(point, question.target);
    const Vec2 aside = left_of(point - question.target) * 1e-4;  // Rejects grazing a corner.
    return away >= question.min_range && away <= question.max_range && view->sees(point) &&
           view->sees(point + aside) && view->sees(point - aside);
  };
  std::optional<PatrolArea> area;
  if (question.max_range > 0 &&
      question.max_range < kShortRange * tactical.context.graph.spacing()) {
    area = {question.target, question.target, question.max_range};
  }
  const SpotLimits limits{{}, view.get(), question.min_range, question.max_range};
  TacticalAnswer found{
      .options = ShelterSearch(tactical, question.shelter, {}, overlooks, area, limits).run()};
  for (TacticalOption& option : found.options) {
    option.target_distance = distance(option.path.points.back(), question.target);
  }
  return found;
}

}  // namespace skulk::tactics
