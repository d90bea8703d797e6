// Places to flee to.

#include <algorithm>
#include <queue>

#include "server/engine/tactics/lookout.hpp"
#include "server/engine/tactics/pursuit.hpp"
#include "server/engine/tactics/questions.hpp"

namespace skulk::tactics {
namespace {

/// The paces by which the ground is shared out. Even a slow threat gets a wide berth, and even a
/// fast one, or one at the agent's heels, leaves it somewhere to run.
constexpr double kLeastPace = 0.5;
constexpr double kMostPace = 0.97;

/// What is good about a place.
struct Merits {
  double gain = 0;  ///< In distance from the threats.
  double onward = 0;
  double cost = 0;
  bool in_threat_sight = false;
  bool seen = false;

  /// `run` is the length of the longest path. Room to run on outweighs all cover.
  [[nodiscard]] double score(double run) const {
    return 0.35 * onward / run + 0.25 * std::min(gain / run, 1.0) + (in_threat_sight ? 0 : 0.2) +
           (seen ? 0 : 0.1) + 0.1 * run / (run + cost);
  }
};

class Flight {
 public:
  Flight(const Sortie& sortie, const ask::Flee& question)
      : sortie_(sortie),
        run_(question.max_length.value_or(sortie.extent() / 5)),
        lookout_(sortie, 0),
        pursuit_(sortie, question.threats),
        first_distance_(pursuit_.approach(sortie.start().place.point).distance),
        ground_(sortie.flood(0, {.priced = false, .admits = ahead_within(2 * run_)})),
        routes_(sortie.flood(sortie.stealth_weight(), {.admits = ahead_within(run_)})) {}

  std::vector<TacticalOption> run() {
    while (ground_.advance()) {
    }
    while (routes_.advance()) {
    }
    survey();

    // By the score that each has at best, until it has been looked at closely.
    struct Candidate {
      double score;
      NodeId node;
      bool checked;
    };
    const auto worse = [](const Candidate& a, const Candidate& b) {
      return a.score < b.score || (a.score == b.score && a.node > b.node);
    };
    std::vector<Candidate> all;
    for (const NodeId node : ground_.stops()) {
      if (!ground_.is_node(node) || ground_.effort(node) > run_) continue;
      if (const Merits merits = guess(node); merits.gain > 0) {
        all.push_back({merits.score(run_), node, false});
      }
    }
    std::priority_queue open(worse, std::move(all));
    const std::size_t wanted = sortie_.query.max_options;
    for (std::size_t tries = 8 + 3 * wanted; !open.empty() && tries > 0;) {
      throw_if_cancelled(sortie_.cancelled);
      const Candidate next = open.top();
      open.pop();
      const Flood& flood = flood_to(next.node);
      const Vec2 point = flood.point(next.node);
      if (!sortie_.is_apart(point, options_)) continue;
      if (next.checked) {
        take(next.node);
        tries = options_.size() < wanted ? tries - 1 : 0;
        continue;
      }
      Merits merits = guess(next.node);
      merits.in_threat_sight = pursuit_.sees(point, lookout_.radius());
      merits.seen = !lookout_.unseen(point, sortie_.time_after(flood.effort(next.node)), 0);
      open.push({merits.score(run_), next.node, true});
    }
    std::ranges::stable_sort(options_, std::greater(), &TacticalOption::score);
    return std::move(options_);
  }

 private:
  [[nodiscard]] std::function<bool(NodeId, double)> ahead_within(double most) {
    return [this, most](NodeId node, double effort) {
      return effort <= most && pursuit_.beaten_to(node, effort, kLeastPace, kMostPace);
    };
  }

  /// Finds, for each node that the agent gets to first, the furthest from the threats that it can
  /// get from there without ever coming nearer to them.
  void survey() {
    const Graph& graph = sortie_.scene.graph;
    distances_.resize(graph.node_count());
    peaks_.resize(graph.node_count());
    std::vector<NodeId> nodes = ground_.stops();
    std::erase_if(nodes, [&](NodeId stop) { return !ground_.is_node(stop); });
    for (const NodeId node : nodes) distances_[node] = pursuit_.distance_to(node);
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) { return distances_[node]; });
    std::vector<NodeId> linked;
    for (const NodeId node : nodes) {
      double peak = distances_[node];
      for (ArcId arc = graph.first_arc(node); arc < graph.first_arc(node + 1); ++arc) {
        const double beyond = peaks_[graph.arcs()[arc].to];
        if (beyond > peak && ground_.passes(node, arc)) peak = beyond;
      }
      linked.clear();
      ground_.append_linked(node, linked);
      for (const NodeId other : linked) peak = std::max(peak, peaks_[other]);
      peaks_[node] = peak;
    }
  }

  /// The stealthy way, if that is short enough and stays ahead.
  [[nodiscard]] Flood& flood_to(NodeId node) { return routes_.settled(node) ? routes_ : ground_; }

  [[nodiscard]] double gain_at(double threat_distance) const {
    return threat_distance == kInfinity ? run_ : threat_distance - first_distance_;
  }

  /// It takes only the body's centre for cover, and leaves out moving observers.
  [[nodiscard]] Merits guess(NodeId node) {
    const Flood& flood = flood_to(node);
    const Vec2 point = flood.point(node);
    const double peak = peaks_[node];
    return {gain_at(distances_[node]),
            peak == kInfinity ? run_ : std::min(peak - distances_[node], run_), flood.cost(node),
            pursuit_.sees(point, 0), !lookout_.looks_dark(point)};
  }

  void take(NodeId node) {
    Flood& flood = flood_to(node);
    const Vec2 point = flood.point(node);
    const std::optional<Location> place = sortie_.scene.corridors.locate(point);
    if (!place || !sortie_.scene.ground.fits(*place, sortie_.body())) return;
    const Pursuit::Approach approach = pursuit_.approach(point);
    if (gain_at(approach.distance) <= 0) return;
    // Smoothing may lengthen a stealthy way.
    for (Flood* tried : {&flood, &ground_}) {
      const std::optional<Flood::Way> way = tried->way_to(*place);
      if (!way) continue;
      TacticalOption option{sortie_.timed(sortie_.smoothed(*tried, *way, {*place, point}))};
      if (option.path.length > run_) continue;
      option.unseen_seconds =
          lookout_.unseen_for(point, sortie_.arrival(option.path), TacticalOption::kLookAhead);
      if (approach.distance < kInfinity) {
        option.threat_distance = approach.distance;
        option.lead = approach.effort - sortie_.efforts(option.path).back();
      }
      option.in_threat_sight = pursuit_.sees(point, lookout_.radius());
      option.onward_distance = guess(node).onward;
      option.score = Merits{gain_at(approach.distance), *option.onward_distance, option.path.cost,
                            option.in_threat_sight, !option.unseen_seconds}
                         .score(run_);
      return options_.push_back(std::move(option));
    }
  }

  const Sortie& sortie_;
  double run_;
  Lookout lookout_;
  Pursuit pursuit_;
  double first_distance_;  ///< From the threats to the start.
  Flood ground_;           ///< All that the agent gets to first.
  Flood routes_;
  std::vector<double> distances_, peaks_;  ///< From the threats; for each node of that ground.
  std::vector<TacticalOption> options_;
};

}  // namespace

TacticalAnswer answer(const Sortie& sortie, const ask::Flee& question) {
  return {.options = Flight(sortie, question).run()};
}

}  // namespace skulk::tactics
