// Routes that really differ. Each search pays extra near the routes before it. What it finds is
// smoothed without that price, so a mere wiggle falls back onto a known route and is dropped.

#include <algorithm>
#include <array>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/tactics/questions.hpp"

namespace skulk::tactics {
namespace {

/// A route that is still moving after so many rounds of smoothing is no more than a wide wiggle.
constexpr int kMostRounds = 12;

/// Calls `visit(leg)` for each leg of a path that is walked.
void visit_walked(const Path& path, const auto& visit) {
  for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
    if (std::ranges::count(path.links, i, &LinkUse::point_index) > 0) continue;
    visit(Segment{path.points[i], path.points[i + 1]});
  }
}

/// Points `step` apart along what is walked of a path, from half a step on.
Polyline samples_of(const Path& path, double step) {
  Polyline samples;
  double due = step / 2;
  visit_walked(path, [&](const Segment& leg) {
    const double size = distance(leg.from, leg.to);
    while (due < size) {
      samples.push_back(lerp(leg.from, leg.to, due / size));
      due += step;
    }
    due -= size;
  });
  return samples;
}

class RouteSearch {
 public:
  RouteSearch(const Sortie& sortie, const ask::Alternatives& question, const End& goal)
      : sortie_(sortie), question_(question), goal_(goal), wear_(scene_.graph.node_count()) {}

  std::vector<TacticalOption> run() {
    const double weight = sortie_.stealth_weight();
    Path cheapest = sortie_.plan(question_.goal, weight);
    if (cheapest.status != PathStatus::kFound) return {};
    routes_.push_back(std::move(cheapest));
    const std::size_t wanted = sortie_.query.max_options;
    if (wanted > 1 && routes_[0].length > 0) {
      wear(routes_[0], sortie_.separation());
      Path shortest = weight > 0 ? sortie_.plan(question_.goal, 0) : routes_[0];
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
  void search(double weight) {
    const VisibilityMap& map = scene_.lighting.map();
    const auto surcharge = [&](NodeId node, Vec2 /*point*/, double /*effort*/) {
      if (wear_[node] == 0) return 0.0;
      return wear_[node] * (1 + (weight > 0 ? weight * light_at(map, graph_.point(node)) : 0));
    };
    Flood flood = sortie_.flood(weight, {.surcharge = surcharge, .goal = goal_.place.point});
    const std::optional<Flood::Way> way = flood.way_to(goal_.place);
    if (!way) return;
    const Path found = sortie_.smoothed(flood, *way, goal_);
    Path path = found;
    for (int round = 0; round < kMostRounds && differs(path); ++round) {
      if (sortie_.relax(path, weight, goal_)) continue;
      if (path.length <= longest_) return keep(sortie_.timed(std::move(path), true));
      return wear(found, sortie_.separation());
    }
    // More widely each time, so as to clear a broad street in the end.
    breadth_ *= 1.5;
    wear(found, breadth_ * sortie_.separation());
  }

  [[nodiscard]] bool differs(const Path& path) const {
    return std::ranges::all_of(routes_, [&](const Path& known) {
      return overlap(path, known) <= question_.max_overlap &&
             overlap(known, path) <= question_.max_overlap;
    });
  }

  void keep(Path path) {
    wear(path, sortie_.separation());
    routes_.push_back(std::move(path));
  }

  /// Raises the price of the nodes within a walk of `reach` from a path.
  void wear(const Path& path, double reach) {
    std::vector<float> walks(graph_.node_count(), kFar);
    std::vector<NodeId> due;
    const double spacing = graph_.spacing();
    for (const Vec2 sample : samples_of(path, spacing)) {
      const double room = scene_.ground.clearance(sample, sample, spacing);
      graph_.visit_nodes_near(sample, spacing, [&](NodeId node) {
        const Vec2 point = graph_.point(node);
        if (walks[node] == kFar &&
            (distance(sample, point) < room || !scene_.ground.parted(sample, point))) {
          walks[node] = 0;
          due.push_back(node);
        }
      });
    }
    // Breadth first, which is near enough.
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

  /// The share of a path's length that runs beside another, or through the same links.
  [[nodiscard]] double overlap(const Path& path, const Path& other) const {
    constexpr double kSamples = 100;
    if (path.length == 0) return 1;
    const double step = path.length / kSamples;
    const double near = squared(sortie_.separation());
    std::vector<Segment> legs;
    visit_walked(other, [&](const Segment& leg) { legs.push_back(leg); });
    double shared = 0;
    for (const Vec2 sample : samples_of(path, step)) {
      const bool beside = std::ranges::any_of(legs, [&](const Segment& leg) {
        // A path of radius 0 may touch a wall, so the test stops a little short of both.
        const Vec2 foot = leg.nearest(sample);
        return squared(foot - sample) < near &&
               (distance(foot, sample) < step / 10 ||
                !scene_.ground.parted(lerp(sample, foot, 0.01), lerp(sample, foot, 0.99)));
      });
      if (beside) shared += step;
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

  const Sortie& sortie_;
  const Scene& scene_ = sortie_.scene;
  const Graph& graph_ = scene_.graph;
  const ask::Alternatives& question_;
  End goal_;
  double longest_ = 0;
  double breadth_ = 1;       ///< In separations.
  std::vector<float> wear_;  ///< For each node, the routes that have come near it.
  std::vector<Path> routes_;
};

}  // namespace

TacticalAnswer answer(const Sortie& sortie, const ask::Alternatives& question) {
  const std::optional<End> goal =
      place_end(sortie.scene.ground, sortie.body(), question.goal,
                sortie.query.snap_distance.value_or(2 * sortie.query.radius));
  if (!goal) return {TacticalStatus::kGoalBlocked};
  return {.options = RouteSearch(sortie, question, *goal).run()};
}

}  // namespace skulk::tactics
