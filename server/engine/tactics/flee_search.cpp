// Places to flee to.

#include <algorithm>
#include <queue>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/tactics/exits.hpp"
#include "server/engine/tactics/pursuit.hpp"
#include "server/engine/tactics/questions.hpp"
#include "server/engine/tactics/sight_test.hpp"

namespace skulk::tactics {
namespace {

/// Limits on a threat's pace when deciding who reaches a place first. Even a slow threat gets a
/// wide berth, and even a fast or very close threat leaves the agent somewhere to run.
constexpr double kLeastPace = 0.5;
constexpr double kMostPace = 0.97;
/// In spacings: within a shorter run, the graph has too few nodes to choose from.
constexpr double kShortRun = 4;
/// The graph also has too few nodes below this count, as in a narrow street.
constexpr std::size_t kFewPlaces = 24;
/// A run with too few nodes gets a lattice of candidates, with this many steps to its end.
constexpr int kLatticeSteps = 6;
/// In runs: a path up to this long still ends near the same place when it is cut to one run.
constexpr double kMostOvershoot = 1.15;

/// The terms of a place's score.
struct FleeScore {
  double gain = 0;  ///< The distance gained from the threats.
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

class FleeSearch {
 public:
  FleeSearch(const TacticalContext& tactical, const ask::Flee& question)
      : tactical_(tactical),
        run_(question.max_length.value_or(tactical.scale() / 5)),
        horizon_(std::max(2 * run_, kShortRun * tactical.context.graph.spacing())),
        sight_test_(tactical, 0),
        pursuit_(tactical, question.threats),
        first_distance_(pursuit_.approach(tactical.start().place.point).distance),
        safe_region_(tactical.flood(0, {.priced = false, .admits = ahead_within(horizon_)})),
        routes_(tactical.flood(tactical.stealth_weight(), {.admits = ahead_within(run_)})) {}

  std::vector<TacticalOption> run() {
    while (safe_region_.advance()) {
    }
    while (routes_.advance()) {
    }
    survey();

    const auto worse = [](const Candidate& a, const Candidate& b) {
      return a.score < b.score || (a.score == b.score && by_x_then_y(b.point, a.point));
    };
    std::vector<Candidate> all;
    for (const NodeId node : safe_region_.stops()) {
      if (safe_region_.is_node(node) && safe_region_.effort(node) <= run_) add_node(node, all);
    }
    if (run_ < kShortRun * tactical_.context.graph.spacing() || all.size() < kFewPlaces)
      add_lattice(all);
    std::priority_queue open(worse, std::move(all));
    const std::size_t wanted = tactical_.query.max_options;
    for (std::size_t tries = 8 + 3 * wanted; !open.empty() && tries > 0;) {
      throw_if_cancelled(tactical_.cancelled);
      Candidate next = open.top();
      open.pop();
      if (!tactical_.is_apart(next.point, options_)) continue;
      if (next.checked) {
        take(next);
        tries = options_.size() < wanted ? tries - 1 : 0;
        continue;
      }
      next.merits.in_threat_sight = pursuit_.sees(next.point, sight_test_.radius());
      next.merits.seen = !sight_test_.unseen(next.point, tactical_.time_after(next.effort), 0);
      next.score = next.merits.score(run_);
      next.checked = true;
      open.push(next);
    }
    std::ranges::stable_sort(options_, std::greater(), &TacticalOption::score);
    return std::move(options_);
  }

 private:
  /// A candidate place. Until it is checked, its score is an upper bound.
  struct Candidate {
    Vec2 point;
    Flood* flood = nullptr;  ///< The stealthy flood, if its way is short enough and stays ahead.
    double effort = 0;
    FleeScore merits;
    double score = 0;
    bool is_node = true;
    bool checked = false;
  };

  [[nodiscard]] std::function<bool(NodeId, double)> ahead_within(double most) {
    return [this, most](NodeId node, double effort) {
      return effort <= most && pursuit_.arrives_first(node, effort, kLeastPace, kMostPace);
    };
  }

  /// For each node that the agent reaches first, finds the greatest distance from the threats that
  /// the agent can reach from there without ever coming nearer to them.
  void survey() {
    const Graph& graph = tactical_.context.graph;
    distances_.resize(graph.node_count());
    peaks_.resize(graph.node_count());
    std::vector<NodeId> nodes = safe_region_.stops();
    std::erase_if(nodes, [&](NodeId stop) { return !safe_region_.is_node(stop); });
    for (const NodeId node : nodes) distances_[node] = pursuit_.distance_to(node);
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) { return distances_[node]; });
    const std::vector<Exit> exits = find_exits(safe_region_, nodes, horizon_);
    exits_.assign(graph.node_count(), exits.empty() ? 1 : kDeadEnd);
    for (const Exit& exit : exits) {
      peaks_[exit.node] = distances_[exit.node] = pursuit_.distance_to(exit.node);
      exits_[exit.node] = exit.rating;
    }
    for (const NodeId node : nodes) {
      double peak = distances_[node];
      safe_region_.visit_next(node, [&](NodeId other, const auto& passes) {
        const bool is_better = peaks_[other] > peak || exits_[other] > exits_[node];
        if (!is_better || distances_[other] < distances_[node] || !passes()) return;
        peak = std::max(peak, peaks_[other]);
        exits_[node] = std::max(exits_[node], exits_[other]);
      });
      peaks_[node] = peak;
    }
  }

  [[nodiscard]] double gain_at(double threat_distance) const {
    return threat_distance == kInfinity ? run_ : threat_distance - first_distance_;
  }

  /// The onward distance via `node`, from a place at `threat_distance` from the threats.
  [[nodiscard]] double onward_by(NodeId node, double threat_distance) const {
    const double peak = peaks_[node];
    return peak == kInfinity ? run_ : exits_[node] * std::min(peak - threat_distance, run_);
  }

  /// Adds a candidate with an optimistic score: tests only the body's centre, and ignores movers.
  void add(Candidate candidate, std::vector<Candidate>& all) {
    if (candidate.merits.gain <= 0) return;
    candidate.merits.in_threat_sight = pursuit_.sees(candidate.point, 0);
    candidate.merits.seen = !sight_test_.probably_unseen(candidate.point);
    candidate.score = candidate.merits.score(run_);
    all.push_back(candidate);
  }

  void add_node(NodeId node, std::vector<Candidate>& all) {
    Flood& flood = routes_.settled(node) ? routes_ : safe_region_;
    add({flood.point(node),
         &flood,
         flood.effort(node),
         {gain_at(distances_[node]), onward_by(node, distances_[node]), flood.cost(node)}},
        all);
  }

  void add_lattice(std::vector<Candidate>& all) {
    const double pitch = 0.999 * run_ / kLatticeSteps;
    for (int row = -kLatticeSteps; row <= kLatticeSteps; ++row) {
      for (int column = -kLatticeSteps; column <= kLatticeSteps; ++column) {
        const Vec2 offset = Vec2{1.0 * column, 1.0 * row} * pitch;
        if (length(offset) < run_)
          add_place(tactical_.start().place.point + offset, pitch / 2, all);
      }
    }
  }

  /// The point moves up to `reach`, to where the body fits.
  void add_place(Vec2 near, double reach, std::vector<Candidate>& all) {
    const QueryContext& context = tactical_.context;
    const std::optional<Endpoint> end = snap_endpoint(context.nav, tactical_.body(), near, reach);
    if (!end) return;
    const Vec2 point = end->place.point;
    const double threat_distance = pursuit_.approach(point).distance;
    if (gain_at(threat_distance) <= 0) return;
    const std::optional<Flood::Way> way = safe_region_.way_to(end->place, run_);
    if (!way || !pursuit_.arrives_first(point, way->effort, kLeastPace, kMostPace)) return;
    double onward = 0;
    const AgentGraph& agent_graph = safe_region_.agent_graph();
    for (const Connector& next :
         agent_graph.connectors(agent_graph.tree_at(end->place), AgentGraph::kWideReach)) {
      if (distances_[next.node] < threat_distance ||
          onward_by(next.node, threat_distance) <= onward)
        continue;
      const Polyline line = next.line_from(point);
      if (pursuit_.approach(first_part(line, 2 * reach).back()).distance > threat_distance) {
        onward = onward_by(next.node, threat_distance);
      }
    }
    add({.point = point,
         .flood = &routes_,
         .effort = way->effort,
         .merits = {gain_at(threat_distance), onward, way->cost},
         .is_node = false},
        all);
  }

  [[nodiscard]] bool stays_ahead(const Path& path) {
    return pursuit_.beaten_along(path, run_ / kLatticeSteps, kLeastPace, kMostPace);
  }

  /// Nullopt if the path gains no distance from the threats.
  [[nodiscard]] std::optional<TacticalOption> option_of(Path path, double onward) {
    const Vec2 point = path.points.back();
    const Pursuit::Approach approach = pursuit_.approach(point);
    if (gain_at(approach.distance) <= 0) return std::nullopt;
    TacticalOption option{std::move(path)};
    option.unseen_seconds =
        sight_test_.unseen_for(point, tactical_.arrival(option.path), TacticalOption::kLookAhead);
    if (approach.distance < kInfinity) {
      option.threat_distance = approach.distance;
      option.lead = approach.effort - tactical_.efforts(option.path).back();
    }
    option.in_threat_sight = pursuit_.sees(point, sight_test_.radius());
    option.onward_distance = onward;
    option.score = FleeScore{gain_at(approach.distance), onward, option.path.cost,
                             option.in_threat_sight, !option.unseen_seconds}
                       .score(run_);
    return option;
  }

  /// The floods use no lanes, so a path query may find a far less exposed route to the same place.
  void try_dark_lanes(TacticalOption& option) {
    if (tactical_.stealth_weight() * option.path.exposure < option.path.cost / 5) return;
    Path path = tactical_.plan_without_waits(option.path.points.back());
    if (path.length > run_ && path.length < kMostOvershoot * run_ && path.links.empty()) {
      path = tactical_.plan_without_waits(first_part(path.points, 0.99 * run_).back());
    }
    if (path.status != PathStatus::kFound || path.length > run_ || path.cost >= option.path.cost ||
        !tactical_.is_apart(path.points.back(), options_) || !stays_ahead(path))
      return;
    std::optional<TacticalOption> darker = option_of(std::move(path), *option.onward_distance);
    if (darker && darker->score > option.score) option = std::move(*darker);
  }

  void take(const Candidate& candidate) {
    const Vec2 point = candidate.point;
    const std::optional<Location> place = tactical_.context.corridors.locate(point);
    if (!place || !tactical_.context.nav.fits(*place, tactical_.body())) return;
    // Smoothing may lengthen a stealthy way.
    for (Flood* tried : {candidate.flood, &safe_region_}) {
      const std::optional<Flood::Way> way = tried->way_to(*place);
      if (!way) continue;
      Path path = tactical_.timed(tactical_.smoothed(*tried, *way, {*place, point}));
      if (path.length > run_ || (!candidate.is_node && !stays_ahead(path))) continue;
      std::optional<TacticalOption> option = option_of(std::move(path), candidate.merits.onward);
      if (!option) return;
      try_dark_lanes(*option);
      return options_.push_back(std::move(*option));
    }
  }

  const TacticalContext& tactical_;
  double run_;
  double horizon_;  ///< The effort up to which the agent is raced against the threats.
  SightTest sight_test_;
  Pursuit pursuit_;
  double first_distance_;  ///< The distance from the threats to the start.
  Flood safe_region_;      ///< Covers every node that the agent reaches before the threats.
  Flood routes_;
  std::vector<double> distances_,
      peaks_;  ///< Distances from the threats, for each node of `safe_region_`.
  std::vector<float>
      exits_;  ///< For each node of `safe_region_`, the rating of the best exit onward.
  std::vector<TacticalOption> options_;
};

}  // namespace

TacticalAnswer answer(const TacticalContext& tactical, const ask::Flee& question) {
  return {.options = FleeSearch(tactical, question).run()};
}

}  // namespace skulk::tactics
