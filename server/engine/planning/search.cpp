#include "server/engine/planning/search.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/estimate.hpp"

namespace skulk {
namespace {

constexpr std::uint32_t kExpansionsPerPoll = 256;

/// The last move of a way. A *source* is where a walk can begin: the start, then the far end of
/// each hop. Their ids follow the nodes'.
struct Origin {
  NodeId from = kNoNode;  ///< A node or a source.
  std::uint32_t by = 0;   ///< The arc, the exit, the source's connector, or its direct line.
  float estimate = 0;
};

/// Search memory for one thread. It keeps its capacity, and never affects an answer.
struct Scratch {
  void reset(std::size_t nodes) {
    for (const NodeId node : reached) costs[node] = kFar;
    reached.clear();
    if (costs.size() >= nodes) return;
    costs.resize(nodes, kFar);
    origins.resize(nodes);
  }

  std::vector<float> costs;  ///< From the start; -1 once a node has been expanded.
  std::vector<Origin> origins;
  std::vector<NodeId> reached;
  OpenList open;
  std::vector<std::uint32_t> gains;  ///< The arcs of one node that may be improvements.
};

class Search {
 public:
  Search(const Network& network, const Errand& errand, Scratch& scratch)
      : network_(network),
        errand_(errand),
        estimate_(scene_, errand, weight_),
        sources_(1 + errand.hops.size()),
        scratch_(scratch) {
    scratch.reset(nodes_);
    for (std::uint32_t target = 0; target < targets(); ++target) {
      const bool is_goal = target < errand.goals.size();
      for (Connector& exit : network.connectors(
               end_of(target).place, is_goal ? Network::kWideReach : Network::kNarrowReach)) {
        if (is_goal) estimate_.add_exit(exit);
        has_exit_[exit.node] = true;
        exits_.push_back({std::move(exit), target});
      }
    }
    std::ranges::sort(exits_, {}, [](const Exit& exit) {
      return std::pair{exit.node, exit.target};
    });
  }

  Route run(bool may_stop_short, Allowance& allowance) {
    const auto spacing = static_cast<float>(scene_.graph.spacing());
    scratch_.open.reset(std::max(estimate_.least_from(errand_.start.place.point), spacing / 16));
    sources_[0].cost = 0;
    depart(0);
    std::uint32_t expansions = 0;
    for (NodeId node = 0; !exits_.empty() || targets() > 1;) {
      if (!scratch_.open.pop(best_cost_, node)) break;
      if (node >= nodes_) {
        if (allowance.has_time()) depart(node - nodes_);
        continue;
      }
      if (scratch_.costs[node] < 0) continue;
      if (expansions == allowance.max_expansions()) allowance.run_out();
      if (++expansions % kExpansionsPerPoll == 0) static_cast<void>(allowance.has_time());
      if (allowance.ran_out()) break;
      if (has_exit_[node]) take_exits(node);
      expand(node, scratch_.costs[node]);
    }
    if (best_goal_) return way_to(errand_.goals[*best_goal_], best_);
    return allowance.ran_out() && may_stop_short ? way_to_most_promising() : Route{};
  }

 private:
  /// A way from a node to a *target*: one of the goals, then the near end of each hop.
  struct Exit : Connector {
    std::uint32_t target = 0;
  };
  struct Source {
    float cost = kFar;
    Origin origin;  ///< Of the way to the hop's near end.
    float departed_at = kFar;
    std::vector<Connector> connectors;
  };

  [[nodiscard]] std::size_t targets() const { return errand_.goals.size() + errand_.hops.size(); }
  [[nodiscard]] const End& end_of(std::size_t target) const {
    const std::size_t goals = errand_.goals.size();
    return target < goals ? errand_.goals[target] : errand_.hops[target - goals].from;
  }
  [[nodiscard]] const End& start_of(std::size_t source) const {
    return source == 0 ? errand_.start : errand_.hops[source - 1].to;
  }

  [[gnu::always_inline]] void reach(NodeId node, float cost, NodeId from, std::uint32_t by) {
    Origin& origin = scratch_.origins[node];
    if (scratch_.costs[node] == kFar) {
      scratch_.reached.push_back(node);
      origin.estimate = estimate_.from(node);
      const Arc* arcs = scene_.graph.arcs().data() + scene_.graph.first_arc(node);
      __builtin_prefetch(arcs);
      if (scene_.graph.first_arc(node) + 5 < scene_.graph.arcs().size())
        __builtin_prefetch(arcs + 5);
    }
    if (OpenList::comes_before(cost + origin.estimate, scratch_.costs[node] + origin.estimate)) {
      scratch_.open.push(cost + origin.estimate, node);
    }
    scratch_.costs[node] = cost;
    origin.from = from;
    origin.by = by;
  }

  void expand(NodeId node, float so_far) {
    const ArcId first = scene_.graph.first_arc(node);
    const std::uint32_t count = scene_.graph.first_arc(node + 1) - first;
    const Arc* arcs = scene_.graph.arcs().data() + first;
    const float weight = weight_;
    const float least = least_;
    float* slots = weight > 0 ? scene_.exposures.slots(fitted_.size_class(), node) : nullptr;
    const auto exposure = [&](std::uint32_t i) {
      return slots ? std::atomic_ref(slots[i]).load(std::memory_order_relaxed) : 0;
    };
    float* costs = scratch_.costs.data();
    costs[node] = -1;

    // Few arcs improve anything, and no branch predictor knows which, so they are sifted first.
    if (scratch_.gains.size() < count) scratch_.gains.resize(count);
    std::uint32_t* gains = scratch_.gains.data();
    std::uint32_t found = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const float cost = so_far + arcs[i].length + weight * exposure(i);
      gains[found] = i;
      found +=
          static_cast<int>(cost < costs[arcs[i].to]) & static_cast<int>(arcs[i].clearance > least);
    }
    for (const std::uint32_t i : std::span(gains, found)) {
      float seen = exposure(i);
      if (std::signbit(seen)) {
        seen = scene_.exposures.measure(scene_.lighting.map(), fitted_, node, first + i);
        std::atomic_ref(slots[i]).store(seen, std::memory_order_relaxed);
      }
      float cost = so_far + arcs[i].length + weight * seen;
      if (!plain_) {
        const float usual = arcs[i].length + weight * seen;
        cost = so_far + static_cast<float>(network_.arc_cost(node, first + i, usual));
      }
      if (cost < costs[arcs[i].to]) reach(arcs[i].to, cost, node, first + i);
    }
  }

  void depart(std::uint32_t index) {
    Source& source = sources_[index];
    if (source.cost == source.departed_at) return;
    const Location& place = start_of(index).place;
    if (std::exchange(source.departed_at, source.cost) == kFar) {
      source.connectors = network_.connectors(place, Network::kWideReach);
    }
    for (std::uint32_t i = 0; i < source.connectors.size(); ++i) {
      const Connector& way = source.connectors[i];
      const float cost = source.cost + way.cost;
      if (cost < scratch_.costs[way.node]) reach(way.node, cost, nodes_ + index, i);
    }
    const bool off_graph = network_.off_graph(place);
    for (std::uint32_t target = 0; target < targets(); ++target) {
      auto line = network_.direct(place, end_of(target).place, off_graph);
      const Origin origin{nodes_ + index, static_cast<std::uint32_t>(direct_lines_.size())};
      if (line && arrive(target, source.cost + static_cast<float>(network_.cost(*line)), origin)) {
        direct_lines_.push_back(std::move(*line));
      }
    }
  }

  void take_exits(NodeId node) {
    auto i = static_cast<std::uint32_t>(std::ranges::lower_bound(exits_, node, {}, &Exit::node) -
                                        exits_.begin());
    for (; i < exits_.size() && exits_[i].node == node; ++i) {
      arrive(exits_[i].target, scratch_.costs[node] + exits_[i].cost, {node, i});
    }
  }

  /// Returns whether that is the best way to the target so far.
  bool arrive(std::uint32_t target, float cost, const Origin& origin) {
    if (target < errand_.goals.size()) {
      if (cost >= best_cost_) return false;
      best_cost_ = cost;
      best_goal_ = target;
      best_ = origin;
      return true;
    }
    const std::size_t hop = target - errand_.goals.size();
    Source& source = sources_[1 + hop];
    cost += static_cast<float>(errand_.hops[hop].cost);
    if (cost >= source.cost) return false;
    source.cost = cost;
    source.origin = origin;
    scratch_.open.push(cost, nodes_ + 1 + hop);
    return true;
  }

  /// Adds the way from a node back to the source of its walk, and returns that source.
  std::size_t append_way_back(NodeId node, Polyline& line) const {
    Polyline piece;
    for (; scratch_.origins[node].from < nodes_; node = scratch_.origins[node].from) {
      network_.trace(scratch_.origins[node].from, scratch_.origins[node].by, piece);
      extend_backwards(line, piece);
    }
    const std::size_t source = scratch_.origins[node].from - nodes_;
    const Connector& way = sources_[source].connectors[scratch_.origins[node].by];
    extend(line, way.point);
    extend_backwards(line, way.via);
    return source;
  }

  /// The same from a target, by the move that got there.
  std::size_t append_way_back(const Origin& arrival, Polyline& line) const {
    if (arrival.from >= nodes_) {
      extend_backwards(line, direct_lines_[arrival.by]);
      return arrival.from - nodes_;
    }
    for (const Vec2 point : exits_[arrival.by].via) extend(line, point);
    return append_way_back(arrival.from, line);
  }

  /// `last` has its points from its end back to the source.
  [[nodiscard]] Route unwind(Walk last, std::size_t source, float cost) const {
    Route route{{std::move(last)}, best_goal_};
    for (;;) {
      Walk& walk = route.walks.back();
      walk.from = start_of(source);
      extend(walk.points, walk.from.place.point);
      std::ranges::reverse(walk.points);
      walk.dark = cost - sources_[source].cost < length(walk.points) * 1.001;
      if (source == 0) break;
      const Hop& hop = errand_.hops[source - 1];
      cost = sources_[source].cost - static_cast<float>(hop.cost);
      route.walks.push_back({.to = hop.from, .points = {hop.from.place.point}, .then = hop.link});
      source = append_way_back(sources_[source].origin, route.walks.back().points);
    }
    std::ranges::reverse(route.walks);
    return route;
  }

  [[nodiscard]] Route way_to(const End& goal, const Origin& arrival) const {
    Walk walk{.to = goal, .points = {goal.place.point}};
    const std::size_t source = append_way_back(arrival, walk.points);
    return unwind(std::move(walk), source, best_cost_);
  }

  [[nodiscard]] Route way_to_most_promising() const {
    Walk walk{.to = errand_.start};
    if (scratch_.reached.empty()) return unwind(walk, 0, kFar);
    const auto estimate = [&](NodeId node) { return scratch_.origins[node].estimate; };
    const std::size_t source =
        append_way_back(std::ranges::min(scratch_.reached, {}, estimate), walk.points);
    const auto place = scene_.corridors.locate(walk.points.front());
    if (!place) return unwind({.to = errand_.start}, 0, kFar);
    walk.to = {*place, place->point};
    return unwind(std::move(walk), source, kFar);
  }

  const Network& network_;
  const Scene& scene_ = network_.scene();
  const FittedGraph& fitted_ = network_.fitted();
  const Errand& errand_;
  NodeId nodes_ = scene_.graph.node_count();
  float weight_ = static_cast<float>(network_.traveller().stealth_weight);
  float least_ = static_cast<float>(network_.traveller().body.least);
  bool plain_ = scene_.ground.plain();
  Estimate estimate_;
  std::vector<Source> sources_;
  std::vector<Exit> exits_;  ///< In order of node.
  std::vector<bool> has_exit_ = std::vector<bool>(nodes_);
  std::vector<Polyline> direct_lines_;
  Scratch& scratch_;
  float best_cost_ = kFar;
  std::optional<std::size_t> best_goal_;
  Origin best_;
};

}  // namespace

Route search(const Network& network, const Errand& errand, bool may_stop_short,
             Allowance& allowance) {
  thread_local Scratch scratch;
  // Light round the goal is a cost that no estimate foresees, while that round the start is paid
  // at once. So the search sets out from the brighter end, where the two can change places.
  const VisibilityMap& map = network.scene().lighting.map();
  const End& goal = errand.goals.front();
  if (network.traveller().stealth_weight == 0 || may_stop_short || errand.goals.size() > 1 ||
      !errand.hops.empty() ||
      light_at(map, errand.start.place.point) >= light_at(map, goal.place.point)) {
    return Search(network, errand, scratch).run(may_stop_short, allowance);
  }
  const Errand back{goal, {&errand.start, 1}};
  Route route = Search(network, back, scratch).run(false, allowance);
  for (Walk& walk : route.walks) {
    std::swap(walk.from, walk.to);
    std::ranges::reverse(walk.points);
  }
  return route;
}

}  // namespace skulk
