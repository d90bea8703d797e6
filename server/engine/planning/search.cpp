#include "server/engine/planning/search.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "server/engine/planning/estimate.hpp"
#include "server/engine/planning/lane_graph.hpp"
#include "server/engine/planning/observer_bodies.hpp"
#include "server/engine/planning/search_tree.hpp"

namespace skulk {
namespace {

constexpr std::uint32_t kExpansionsPerPoll = 256;
/// In spacings: about what lanes save by cutting the corners of the ways that landmarks know.
constexpr double kLaneGain = 0.25;
constexpr NodeId kFirstSource = 1U << 31U;
/// Marks a move by one of a node's lane arcs, whose index is in the other bits.
constexpr std::uint32_t kByLane = 1U << 31U;

std::vector<Vec2> ends_of(const Errand& errand) {
  std::vector<Vec2> ends{errand.start.place.point};
  for (const End& goal : errand.goals) ends.push_back(goal.place.point);
  return ends;
}

/// Search memory for one thread. It keeps its capacity, and never affects an answer.
struct Scratch {
  Scratch& cleared(std::size_t nodes) {
    for (const NodeId node : reached) costs[node] = kFar;
    for (const NodeId node : with_exits) first_exits[node] = 0;
    reached.clear();
    with_exits.clear();
    make_room(nodes);
    return *this;
  }

  void make_room(std::size_t nodes) {
    if (costs.size() >= nodes) return;
    origins.resize(nodes);
    first_exits.resize(nodes);
    lanes.resize(nodes);
    costs.resize(nodes, kFar);
  }

  std::vector<float> costs;  ///< From the start; -1 once a node has been expanded.
  std::vector<Origin> origins;
  std::vector<std::uint32_t> first_exits;  ///< For each node; 0 if it has none.
  std::vector<const LaneNode*> lanes;      ///< For each lane node that has been reached.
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
        tree_(scene_.corridors, errand, scratch.origins, kFirstSource,
              [this](const Origin& move, Polyline& line) { trace_back(move, line); }) {
    if (!scene_.bodies.empty()) bodies_.emplace(scene_, network.traveller(), ends_of(errand), 0);
    if (weight_ > 0 || !plain_) lanes_ = scene_.lanes.get(network);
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
      if (node >= kFirstSource) {
        if (allowance.has_time()) depart(node - kFirstSource);
        continue;
      }
      if (scratch_.costs[node] < 0) continue;
      if (expansions == allowance.max_expansions()) allowance.run_out();
      if (++expansions % kExpansionsPerPoll == 0) static_cast<void>(allowance.has_time());
      if (allowance.ran_out()) break;
      take_exits(node);
      const float so_far = std::exchange(scratch_.costs[node], -1);
      if (node < nodes_) expand(node, so_far);
      if (lanes_) expand_lanes(node, so_far);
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

  [[nodiscard]] Vec2 point(NodeId node) const {
    return node < nodes_ ? fitted_.point(node) : scratch_.lanes[node]->point;
  }

  [[nodiscard]] LaneArcs lane_arcs(NodeId node) const {
    return node < nodes_ ? lanes_->arcs(network_, node)
                         : lanes_->links(network_, *scratch_.lanes[node]).arcs;
  }

  /// Valid until the next call.
  [[nodiscard]] static Polyline& line_of(const Network& network, Vec2 from, const LaneArc& arc) {
    thread_local Polyline line;
    line.clear();
    LaneGraph::append_line(network, from, arc, line);
    return line;
  }

  [[nodiscard]] float overlap_price(std::span<const Vec2> line) const {
    if (!bodies_) return 0;
    return static_cast<float>(
        sum_over_legs(line, [&](Vec2 a, Vec2 b) { return bodies_->price(a, b); }));
  }

  /// To the nodes of both graphs.
  [[nodiscard]] std::vector<Connector> connectors(const AxisTree& tree, double reach) {
    const Vec2 place = tree.root().point;
    std::vector<Connector> ways = network_.connectors(tree, reach);
    for (const LaneArc& arc : lanes_ ? lanes_->arcs_from(network_, place) : LaneArcs()) {
      Polyline& line = line_of(network_, place, arc);
      const double cost = network_.line_cost(line, usual_cost(place, arc));
      if (cost == kInfinity || !network_.gets_along(line)) continue;
      scratch_.make_room(arc.to + 1);
      scratch_.lanes[arc.to] = arc.lane;
      ways.push_back(
          {arc.to, line.back(), {line.begin() + 1, line.end() - 1}, static_cast<float>(cost)});
    }
    for (Connector& way : ways) way.cost += overlap_price(std::array{place, way.point});
    return ways;
  }

  [[nodiscard]] float usual_cost(Vec2 from, const LaneArc& arc) const {
    return arc.length + (weight_ > 0 ? weight_ * lanes_->exposure(network_, from, arc) : 0);
  }

  void trace_back(const Origin& move, Polyline& line) const {
    if ((move.by & kByLane) == 0) return network_.trace_back(move.from, move.by, line);
    Polyline& forwards =
        line_of(network_, point(move.from), lane_arcs(move.from)[move.by - kByLane]);
    static_cast<void>(network_.gets_along(forwards));
    extend_backwards(line, forwards);
  }

  /// Lanes may get round what makes one exit dear, so each counts at the rate of the cheapest.
  void tell_estimate(std::span<const Connector> exits, Vec2 goal) {
    double rate = kInfinity;
    for (const Connector& way : exits) {
      if (way.point != goal) rate = std::min(rate, way.cost / distance(way.point, goal));
    }
    for (const Connector& way : exits) {
      if (way.node >= nodes_) continue;
      const double least = way.point == goal ? 0 : rate * distance(way.point, goal);
      estimate_.add_exit(
          way.node,
          lanes_ ? static_cast<float>(least - kLaneGain * scene_.graph.spacing()) : way.cost);
    }
  }

  void add_exits(std::uint32_t target) {
    const bool is_goal = target < errand_.goals.size();
    std::vector<Connector> ways = connectors(network_.tree_at(end_of(target).place),
                                             is_goal ? Network::kWideReach : Network::kNarrowReach);
    if (is_goal) tell_estimate(ways, end_of(target).place.point);
    if (tree_.exits.empty()) {
      tree_.exits.reserve(1 + ways.size());
      tree_.exits.emplace_back();
    }
    for (Connector& way : ways) {
      scratch_.with_exits.push_back(way.node);
      const std::uint32_t next = std::exchange(scratch_.first_exits[way.node], tree_.exits.size());
      tree_.exits.push_back({std::move(way), target, next});
    }
  }

  [[gnu::always_inline]] void reach(NodeId node, float cost, NodeId from, std::uint32_t by) {
    Origin& origin = scratch_.origins[node];
    if (scratch_.costs[node] == kFar && node >= nodes_) {
      scratch_.reached.push_back(node);
      const LaneLinks& links = lanes_->links(network_, *scratch_.lanes[node]);
      origin.estimate = estimate_.from(point(node), links.least, links.most);
      __builtin_prefetch(links.arcs.data() + links.arcs.size() / 2);
    } else if (scratch_.costs[node] == kFar) {
      scratch_.reached.push_back(node);
      origin.estimate = estimate_.from(node);
      if (lanes_) lanes_->prefetch(node);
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
      const float seen = exposure(i);
      const float usual = std::signbit(seen) ? network_.usual_cost(node, first + i)
                                             : arcs[i].length + weight * seen;
      const float cost = so_far + (plain_ ? usual : arc_cost(node, first + i, usual));
      if (cost < costs[arcs[i].to]) reach(arcs[i].to, cost, node, first + i);
    }
  }

  [[nodiscard]] float arc_cost(NodeId from, ArcId arc, float usual) const {
    if (bodies_ && bodies_->meets(fitted_.box(from, arc))) {
      thread_local Polyline line;
      line.clear();
      fitted_.append_line(from, arc, line);
      usual += overlap_price(line);
    }
    return scene_.ground.plain() ? usual : static_cast<float>(network_.arc_cost(from, arc, usual));
  }

  void expand_lanes(NodeId node, float so_far) {
    const LaneArcs arcs = lane_arcs(node);
    if (arcs.empty()) return;
    scratch_.make_room(lanes_->size());
    const auto exposure = [](const LaneArc& arc) {
      return std::atomic_ref(arc.exposure).load(std::memory_order_relaxed);
    };
    std::uint32_t gains = 0;
    for (std::uint32_t i = 0; i < arcs.size(); ++i) {
      const float cost = so_far + arcs[i].length + weight_ * exposure(arcs[i]);
      gains |= static_cast<std::uint32_t>(cost < scratch_.costs[arcs[i].to]) << i;
    }
    for (; gains != 0; gains &= gains - 1) {
      const LaneArc& arc = arcs[std::countr_zero(gains)];
      const float seen = exposure(arc);
      float cost = arc.length + weight_ * seen;
      if (std::signbit(seen)) cost = usual_cost(point(node), arc);
      if (!plain_) {
        const Polyline& line = line_of(network_, point(node), arc);
        cost = overlap_price(line) + static_cast<float>(network_.line_cost(line, cost));
      }
      if (so_far + cost >= scratch_.costs[arc.to]) continue;
      scratch_.lanes[arc.to] = arc.lane;
      reach(arc.to, so_far + cost, node, kByLane + (&arc - arcs.data()));
    }
  }

  void depart(std::uint32_t index) {
    SearchTree::Source& source = tree_.sources[index];
    if (source.cost == source.departed_at) return;
    const AxisTree around = network_.tree_at(tree_.start_of(index).place);
    if (std::exchange(source.departed_at, source.cost) == kFar) {
      source.connectors = connectors(around, Network::kWideReach);
    }
    for (std::uint32_t i = 0; i < source.connectors.size(); ++i) {
      const Connector& way = source.connectors[i];
      const float cost = source.cost + way.cost;
      if (cost < scratch_.costs[way.node]) reach(way.node, cost, kFirstSource + index, i);
    }
    for (std::uint32_t target = 0; target < targets(); ++target) {
      auto line = network_.direct(around, end_of(target).place);
      const Origin origin{kFirstSource + index,
                          static_cast<std::uint32_t>(tree_.direct_lines.size())};
      if (!line) continue;
      const float cost = static_cast<float>(network_.cost(*line)) + overlap_price(*line);
      if (arrive(target, source.cost + cost, origin)) {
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
    scratch_.open.push(cost, kFirstSource + 1 + hop);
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
  bool plain_ = scene_.ground.plain() && scene_.bodies.empty();
  std::optional<ObserverBodies> bodies_;
  std::shared_ptr<const LaneGraph> lanes_;  ///< Null if only length counts.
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
