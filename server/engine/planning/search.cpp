#include "server/engine/planning/search.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "server/engine/planning/estimate.hpp"
#include "server/engine/planning/search_tree.hpp"

namespace skulk {
namespace {

constexpr std::uint32_t kExpansionsPerPoll = 256;

/// Search memory for one thread. It keeps its capacity, and never affects an answer.
struct Scratch {
  Scratch& cleared(std::size_t nodes) {
    for (const NodeId node : reached) costs[node] = kFar;
    for (const NodeId node : with_exits) first_exits[node] = 0;
    reached.clear();
    with_exits.clear();
    if (costs.size() < nodes) {
      origins.resize(nodes);
      first_exits.resize(nodes);
      costs.resize(nodes, kFar);
    }
    return *this;
  }

  std::vector<float> costs;  ///< From the start; -1 once a node has been expanded.
  std::vector<Origin> origins;
  std::vector<std::uint32_t> first_exits;  ///< For each node; 0 if it has none.
  std::vector<NodeId> reached, with_exits;
  OpenList open;
  std::vector<std::uint32_t> gains;  ///< The arcs of one node that may be improvements.
};

class Search {
 public:
  Search(const Network& network, const Errand& errand, Scratch& scratch)
      : network_(network),
        errand_(errand),
        estimate_(scene_, errand, weight_),
        scratch_(scratch.cleared(nodes_)),
        tree_(network, errand, std::span(scratch.origins).first(nodes_)) {
    // Backwards, so that each node's list of exits begins with that to the first target.
    for (std::size_t target = targets(); target > 0; --target) add_exits(target - 1);
  }

  Route run(bool may_stop_short, Allowance& allowance) {
    const auto spacing = static_cast<float>(scene_.graph.spacing());
    scratch_.open.reset(std::max(estimate_.least_from(errand_.start.place.point), spacing / 16));
    tree_.sources[0].cost = 0;
    depart(0);
    std::uint32_t expansions = 0;
    for (NodeId node = 0; !scratch_.with_exits.empty() || targets() > 1;) {
      if (!scratch_.open.pop(best_cost_, node)) break;
      if (node >= nodes_) {
        if (allowance.has_time()) depart(node - nodes_);
        continue;
      }
      if (scratch_.costs[node] < 0) continue;
      if (expansions == allowance.max_expansions()) allowance.run_out();
      if (++expansions % kExpansionsPerPoll == 0) static_cast<void>(allowance.has_time());
      if (allowance.ran_out()) break;
      take_exits(node);
      expand(node, scratch_.costs[node]);
    }
    if (best_goal_) return tree_.route_to_goal(*best_goal_, best_, best_cost_);
    return allowance.ran_out() && may_stop_short ? tree_.route_to_node(most_promising()) : Route{};
  }

 private:
  [[nodiscard]] std::size_t targets() const { return errand_.goals.size() + errand_.hops.size(); }
  [[nodiscard]] const End& end_of(std::size_t target) const {
    const std::size_t goals = errand_.goals.size();
    return target < goals ? errand_.goals[target] : errand_.hops[target - goals].from;
  }

  void add_exits(std::uint32_t target) {
    const bool is_goal = target < errand_.goals.size();
    std::vector<Connector> ways =
        network_.connectors(network_.tree_at(end_of(target).place),
                            is_goal ? Network::kWideReach : Network::kNarrowReach);
    if (tree_.exits.empty()) {
      tree_.exits.reserve(1 + ways.size());
      tree_.exits.emplace_back();
    }
    for (Connector& way : ways) {
      if (is_goal) estimate_.add_exit(way);
      scratch_.with_exits.push_back(way.node);
      const std::uint32_t next = std::exchange(scratch_.first_exits[way.node], tree_.exits.size());
      tree_.exits.push_back({std::move(way), target, next});
    }
  }

  [[gnu::always_inline]] void reach(NodeId node, float cost, NodeId from, std::uint32_t by) {
    Origin& origin = scratch_.origins[node];
    if (scratch_.costs[node] == kFar) {
      scratch_.reached.push_back(node);
      origin.estimate = estimate_.from(node);
      const Graph& graph = scene_.graph;
      const std::size_t first = graph.first_arc(node);
      __builtin_prefetch(graph.arcs().data() + first);
      __builtin_prefetch(graph.arcs().data() + (first + graph.first_arc(node + 1)) / 2);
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
    const auto exposure = [&](std::size_t i) {
      return slots ? std::atomic_ref(slots[i]).load(std::memory_order_relaxed) : 0;
    };
    float* costs = scratch_.costs.data();
    costs[node] = -1;

    // Few arcs improve anything, and no branch predictor knows which, so they are sifted first.
    if (scratch_.gains.size() < count) scratch_.gains.resize(count);
    std::uint32_t* gains = scratch_.gains.data();
    std::size_t found = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const float cost = so_far + arcs[i].length + weight * exposure(i);
      gains[found] = i;
      found += static_cast<std::size_t>(cost < costs[arcs[i].to]);
    }
    for (const std::uint32_t i : std::span(gains, found)) {
      if (arcs[i].clearance <= least) continue;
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
    SearchTree::Source& source = tree_.sources[index];
    if (source.cost == source.departed_at) return;
    const AxisTree around = network_.tree_at(tree_.start_of(index).place);
    if (std::exchange(source.departed_at, source.cost) == kFar) {
      source.connectors = network_.connectors(around, Network::kWideReach);
    }
    for (std::uint32_t i = 0; i < source.connectors.size(); ++i) {
      const Connector& way = source.connectors[i];
      const float cost = source.cost + way.cost;
      if (cost < scratch_.costs[way.node]) reach(way.node, cost, nodes_ + index, i);
    }
    for (std::uint32_t target = 0; target < targets(); ++target) {
      auto line = network_.direct(around, end_of(target).place);
      const Origin origin{nodes_ + index, static_cast<std::uint32_t>(tree_.direct_lines.size())};
      if (line && arrive(target, source.cost + static_cast<float>(network_.cost(*line)), origin)) {
        tree_.direct_lines.push_back(std::move(*line));
      }
    }
  }

  void take_exits(NodeId node) {
    for (std::uint32_t i = scratch_.first_exits[node]; i != 0; i = tree_.exits[i].next) {
      arrive(tree_.exits[i].target, scratch_.costs[node] + tree_.exits[i].cost, {node, i});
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
    SearchTree::Source& source = tree_.sources[1 + hop];
    cost += static_cast<float>(errand_.hops[hop].cost);
    if (cost >= source.cost) return false;
    source.cost = cost;
    source.origin = origin;
    scratch_.open.push(cost, nodes_ + 1 + hop);
    return true;
  }

  [[nodiscard]] NodeId most_promising() const {
    const auto estimate = [&](NodeId node) { return scratch_.origins[node].estimate; };
    return scratch_.reached.empty() ? kNoNode : std::ranges::min(scratch_.reached, {}, estimate);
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
  Scratch& scratch_;
  SearchTree tree_;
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
