// Finds distinct alternative routes. Each search pays a penalty (*wear*) near the earlier routes.
// The result is smoothed without the penalty, so a minor variant falls back onto a known route and
// is dropped.

#include <algorithm>
#include <array>
#include <cmath>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/tactics/questions.hpp"

namespace skulk::tactics {
namespace {

/// A route that is still moving after this many rounds of smoothing is only a minor variant.
constexpr int kMostRounds = 12;
/// In spacings: a shorter route consists mostly of the connectors at its ends.
constexpr double kShortRoute = 16;

/// Points `step` apart along the walked legs of a path, from half a step on.
Polyline samples_of(const Path& path, double step) {
  Polyline samples;
  double due = step / 2;
  for (const Segment& leg : walked_legs(path)) {
    const double size = distance(leg.from, leg.to);
    while (due < size) {
      samples.push_back(lerp(leg.from, leg.to, due / size));
      due += step;
    }
    due -= size;
  }
  return samples;
}

class RouteSearch {
 public:
  RouteSearch(const TacticalContext& tactical, const ask::Alternatives& question,
              const Endpoint& goal)
      : tactical_(tactical), question_(question), goal_(goal), wear_(context_.graph.node_count()) {}

  std::vector<TacticalOption> run() {
    const double weight = tactical_.stealth_weight();
    Path cheapest = tactical_.plan(question_.goal, weight);
    if (cheapest.status != PathStatus::kFound) return {};
    routes_.push_back(std::move(cheapest));
    const std::size_t wanted = tactical_.query.max_options;
    if (wanted > 1 && routes_[0].length > 0) {
      coarse_ = routes_[0].length < kShortRoute * graph_.spacing();
      wear(routes_[0], tactical_.separation());
      Path shortest = weight > 0 ? tactical_.plan(question_.goal, 0) : routes_[0];
      longest_ = question_.max_stretch * std::min(shortest.length, routes_[0].length);
      if (weight > 0 && differs(shortest)) keep(std::move(shortest));
      const std::array weights{weight, weight / 10, 0.0};
      for (std::size_t i = 0; i < 3 + 2 * wanted && routes_.size() < wanted; ++i) {
        search(weights[i % weights.size()]);
      }
    }
    return ranked();
  }

 private:
  /// The area near a known route.
  struct RouteArea {
    std::vector<Segment> legs;
    double reach = 0;
  };

  [[nodiscard]] Flood::Rules rules_for(double weight) const {
    const auto rate = [this, weight](double wear, Vec2 point) {
      const bool lit = wear > 0 && weight > 0;
      return wear *
             (1 + (lit ? weight * visibility_at(context_.visibility_field.map(), point) : 0));
    };
    Flood::Rules rules{.goal = goal_.place.point};
    if (!coarse_) {
      rules.surcharge = [this, rate](NodeId node, Vec2 point, double /*effort*/) {
        return rate(wear_[node], point);
      };
      return rules;
    }
    rules.line_surcharge = [this, rate](const Polyline& line) {
      constexpr double kMostSamples = 16;
      const double size = length(line);
      if (size == 0) return 0.0;
      const double step =
          size / std::min(std::ceil(2 * size / tactical_.separation()), kMostSamples);
      double sum = 0;
      for (const Vec2 sample : samples_of({.points = line}, step)) {
        const auto holds = [&](const RouteArea& area) { return lies_in(area, sample, step / 100); };
        sum += step * rate(static_cast<double>(std::ranges::count_if(route_areas_, holds)), sample);
      }
      return sum;
    };
    return rules;
  }

  /// Whether a point is near a route with no wall between. Walls do not count within `touch`.
  [[nodiscard]] bool lies_in(const RouteArea& area, Vec2 point, double touch) const {
    return std::ranges::any_of(area.legs, [&](const Segment& leg) {
      // A path of radius 0 may touch a wall, so the test stops a little short of both.
      const Vec2 foot = leg.nearest(point);
      return squared(foot - point) < squared(area.reach) &&
             (distance(foot, point) < touch ||
              !context_.nav.parted(lerp(point, foot, 0.01), lerp(point, foot, 0.99)));
    });
  }

  void search(double weight) {
    Flood flood = tactical_.flood(weight, rules_for(weight));
    const std::optional<Flood::Way> way = flood.way_to(goal_.place);
    if (!way) return;
    const Path found = tactical_.smoothed(flood, *way, goal_);
    Path path = found;
    for (int round = 0; round < kMostRounds && differs(path); ++round) {
      if (tactical_.relax(path, weight, goal_)) continue;
      if (path.length <= longest_) return keep(tactical_.timed(std::move(path), true));
      return wear(found, tactical_.separation());
    }
    // Widen the penalty each time, so that it finally covers a broad street. In a coarse graph a
    // street has one row of nodes, and a wide penalty would cover the next street too.
    if (!coarse_) breadth_ *= 1.5;
    wear(found, breadth_ * tactical_.separation());
  }

  [[nodiscard]] bool differs(const Path& path) const {
    return std::ranges::all_of(routes_, [&](const Path& known) {
      return overlap(path, known) <= question_.max_overlap &&
             overlap(known, path) <= question_.max_overlap;
    });
  }

  void keep(Path path) {
    wear(path, tactical_.separation());
    routes_.push_back(std::move(path));
  }

  /// Raises the cost of the area within `reach` of a path.
  void wear(const Path& path, double reach) {
    if (coarse_) return route_areas_.push_back({walked_legs(path), reach});
    std::vector<float> walks(graph_.node_count(), kFar);
    std::vector<NodeId> due;
    const double spacing = graph_.spacing();
    for (const Vec2 sample : samples_of(path, spacing)) {
      const double room = context_.nav.clearance(sample, sample, spacing);
      graph_.visit_nodes_near(sample, spacing, [&](NodeId node) {
        const Vec2 point = graph_.point(node);
        if (walks[node] == kFar &&
            (distance(sample, point) < room || !context_.nav.parted(sample, point))) {
          walks[node] = 0;
          due.push_back(node);
        }
      });
    }
    // Breadth-first order is accurate enough.
    for (std::size_t i = 0; i < due.size(); ++i) {
      const NodeId node = due[i];
      wear_[node] += 1;
      for (ArcId id = graph_.first_arc(node); id < graph_.first_arc(node + 1); ++id) {
        const Arc& arc = graph_.arcs()[id];
        const float walk = walks[node] + arc.length;
        if (walk >= walks[arc.to] || walk > reach) continue;
        if (std::exchange(walks[arc.to], walk) == kFar) due.push_back(arc.to);
      }
    }
  }

  /// The fraction of a path's length that runs beside another, or through the same links.
  [[nodiscard]] double overlap(const Path& path, const Path& other) const {
    constexpr double kSamples = 100;
    if (path.length == 0) return 1;
    const double step = path.length / kSamples;
    const RouteArea area{walked_legs(other), tactical_.separation()};
    double shared = 0;
    for (const Vec2 sample : samples_of(path, step)) {
      if (lies_in(area, sample, step / 10)) shared += step;
    }
    for (const LinkUse& use : path.links) {
      if (std::ranges::count(other.links, use.link_id, &LinkUse::link_id) == 0) continue;
      shared += distance(path.points[use.point_index], path.points[use.point_index + 1]);
    }
    return std::min(shared / path.length, 1.0);
  }

  [[nodiscard]] std::vector<TacticalOption> ranked() {
    std::ranges::stable_sort(routes_, {}, &Path::length);
    std::ranges::stable_sort(routes_.begin() + 1, routes_.end(), std::greater(), &Path::exposure);
    std::vector<TacticalOption> options(routes_.size());
    for (std::size_t i = 0; i < routes_.size(); ++i) {
      double most = 0;
      for (const Path& other : routes_) {
        if (&other != &routes_[i]) most = std::max(most, overlap(routes_[i], other));
      }
      options[i] = {.path = routes_[i], .overlap = most};
    }
    return options;
  }

  const TacticalContext& tactical_;
  const QueryContext& context_ = tactical_.context;
  const Graph& graph_ = context_.graph;
  const ask::Alternatives& question_;
  Endpoint goal_;
  double longest_ = 0;
  double breadth_ = 1;  ///< In separations.
  /// The route has too few nodes to hold the penalty, so each line is tested against known routes.
  bool coarse_ = false;
  std::vector<RouteArea> route_areas_;
  std::vector<float> wear_;  ///< For each node, the number of routes that have come near it.
  std::vector<Path> routes_;
};

}  // namespace

TacticalAnswer answer(const TacticalContext& tactical, const ask::Alternatives& question) {
  const std::optional<Endpoint> goal =
      snap_endpoint(tactical.context.nav, tactical.body(), question.goal,
                    tactical.query.snap_distance.value_or(2 * tactical.query.radius));
  if (!goal) return {TacticalStatus::kGoalBlocked};
  return {.options = RouteSearch(tactical, question, *goal).run()};
}

}  // namespace skulk::tactics
