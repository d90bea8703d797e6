#include "server/engine/path/search/search.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/search/heuristic.hpp"
#include "server/engine/path/search/link_entrances.hpp"
#include "server/engine/path/search/search_graph.hpp"
#include "server/engine/path/search/search_tree.hpp"

namespace skulk {
namespace {
constexpr std::uint32_t kExpansionsPerPoll = 32;
/// With this many views between the ends, a bidirectional search expands fewer nodes.
constexpr std::ptrdiff_t kManyViews = 8;
/// The forward sources are the start and the off-mesh arcs. The backward sources are the goals.
constexpr NodeId kFirstSource = 1U << 31U;

/// The state of one direction of the search.
struct Frontier {
  /// The cost from this end. Negated when the node is expanded, so that no move improves on it.
  std::vector<float> costs;
  std::vector<Origin> origins;
  std::vector<NodeId> reached;
  OpenList open;
};

/// Search memory for one thread. It keeps its capacity, and never affects an answer.
struct Scratch {
  Scratch& cleared() {
    for (Frontier* side : {&forwards, &backwards}) {
      for (const NodeId node : side->reached) side->costs[node] = kFar;
      side->reached.clear();
    }
    for (const NodeId node : with_exits) first_exits[node] = 0;
    with_exits.clear();
    return *this;
  }

  void make_room(std::size_t nodes) {
    if (first_exits.size() >= nodes) return;
    for (Frontier* side : {&forwards, &backwards}) {
      side->origins.resize(nodes);
      side->costs.resize(nodes, kFar);
    }
    first_exits.resize(nodes);
  }

  Frontier forwards, backwards;
  std::vector<std::uint32_t> first_exits;  ///< Each node's first exit; 0 if it has none.
  std::vector<NodeId> with_exits;
};

/// A* from the start, or from both ends. A one-way search never expands its backward frontier,
/// which then holds just the nodes beside the goals.
class Search {
 public:
  Search(const AgentGraph& agent_graph, const SearchRequest& request, bool two_way,
         Scratch& scratch, const CancelCheck& cancelled)
      : graph_(agent_graph, request),
        request_(request),
        two_way_(two_way),
        to_goal_(context_, request, agent_graph.params().stealth_weight),
        to_start_(context_, {.goals = {&request.start, 1}}, agent_graph.params().stealth_weight),
        scratch_(scratch.cleared()),
        cancelled_(cancelled) {
    tree_.exits.emplace_back();
    if (!request.link_arcs.empty()) entrances_.emplace(agent_graph, request.link_arcs, cancelled);
    for (const Endpoint& goal : request.goals) {
      throw_if_cancelled(cancelled);
      goal_ways_.push_back(connectors(agent_graph.tree_at(goal.place), &to_goal_));
    }
    const auto spacing = static_cast<float>(context_.graph.spacing());
    const float least = to_goal_.least_from(request.start.place.point) / (two_way ? 4.0F : 1.0F);
    forwards_.open.reset(std::max(least, spacing / 16));
    backwards_.open.reset(std::max(least, spacing / 16));
    tree_.sources[0].cost = 0;
    depart(0);
    for (std::size_t goal = 0; goal < request.goals.size(); ++goal) {
      set_out(backwards_, goal_ways_[goal], goal, 0);
    }
  }

  Route run(bool may_stop_short, BudgetLeft& budget_left) {
    std::uint32_t expansions = 0;
    for (NodeId node = 0; !backwards_.reached.empty() || !request_.link_arcs.empty();) {
      Frontier& side =
          two_way_ && backwards_.open.size() < forwards_.open.size() ? backwards_ : forwards_;
      const float beyond = two_way_ ? opposite(side).open.least() : 0;
      if (beyond >= best_cost_ || !side.open.pop(best_cost_ - beyond, node)) break;
      if (node >= kFirstSource) {
        if (budget_left.has_time()) depart(node - kFirstSource);
        continue;
      }
      if (std::signbit(side.costs[node])) continue;
      if (expansions == budget_left.max_expansions()) budget_left.run_out();
      if (++expansions % kExpansionsPerPoll == 0) {
        context_.spend(kExpansionsPerPoll);
        static_cast<void>(budget_left.has_time());
      }
      if (budget_left.ran_out()) break;
      expand(side, node);
    }
    if (best_.from < kFirstSource) return route_through(best_.from);
    if (best_.from != kNoNode) return tree_.route_to_goal(direct_goal_, best_, best_cost_);
    return budget_left.ran_out() && may_stop_short ? tree_.route_to_node(most_promising())
                                                   : Route{};
  }

 private:
  [[nodiscard]] Frontier& opposite(const Frontier& side) const {
    return &side == &forwards_ ? backwards_ : forwards_;
  }

  /// The connectors of a source. Also registers them with `estimate`, if that is not null.
  [[nodiscard]] std::vector<Connector> connectors(const AxisTree& around, Heuristic* estimate) {
    std::vector<Connector> ways = graph_.connectors(around, AgentGraph::kWideReach);
    scratch_.make_room(graph_.size());
    if (estimate != nullptr) estimate->add_goal(graph_, around.root().point, ways);
    return ways;
  }

  void add_exits(std::uint32_t link_arc) {
    throw_if_cancelled(cancelled_);
    std::vector<Connector> ways =
        graph_.connectors(graph_.agent_graph().tree_at(request_.link_arcs[link_arc].from.place),
                          AgentGraph::kNarrowReach);
    scratch_.make_room(graph_.size());
    for (Connector& way : ways) {
      scratch_.with_exits.push_back(way.node);
      const std::uint32_t next = std::exchange(scratch_.first_exits[way.node], tree_.exits.size());
      tree_.exits.push_back({std::move(way), link_arc, next});
    }
  }

  /// The heuristic that the open list adds to a node's cost. In a two-way search the two sides add
  /// opposite values, so the sum of their least priorities bounds every path not yet found.
  [[nodiscard, gnu::always_inline]] float potential(const Frontier& side, NodeId node) const {
    const float ahead = to_goal_.from(graph_, node);
    if (!two_way_) return ahead;
    return (ahead - to_start_.from(graph_, node)) * (&side == &forwards_ ? 0.5F : -0.5F);
  }

  [[gnu::always_inline]] void reach(Frontier& side, NodeId node, float cost, NodeId from,
                                    std::uint32_t by) {
    Origin& origin = side.origins[node];
    if (side.costs[node] == kFar) {
      side.reached.push_back(node);
      origin.estimate = potential(side, node);
      graph_.prefetch(node);
    }
    const float priority = std::max(cost + origin.estimate, 0.0F);
    if (OpenList::comes_before(priority, side.costs[node] + origin.estimate)) {
      side.open.push(priority, node);
    }
    side.costs[node] = cost;
    origin.from = from;
    origin.by = by;
    if (const float whole = cost + std::abs(opposite(side).costs[node]); whole < best_cost_) {
      best_cost_ = whole;
      best_ = {node};
    }
  }

  void expand(Frontier& side, NodeId node) {
    const float so_far = side.costs[node];
    side.costs[node] = -so_far;
    if (entrances_) {
      entrances_->visit_new(graph_.is_lane(node) ? graph_.point(node) : context_.graph.point(node),
                            [&](std::uint32_t link_arc) { add_exits(link_arc); });
    }
    for (std::uint32_t i = scratch_.first_exits[node]; i != 0; i = tree_.exits[i].next) {
      take_link_arc(tree_.exits[i].link_arc, so_far + tree_.exits[i].cost, {node, i});
    }
    // If the other side has expanded this node, the best path onward is already known.
    if (std::signbit(opposite(side).costs[node])) return;
    const auto costs = [&] {
      scratch_.make_room(graph_.size());
      return side.costs.data();
    };
    graph_.visit_gains(node, so_far, costs, [&](NodeId to, float cost, std::uint32_t move) {
      reach(side, to, cost, node, move);
    });
  }

  void set_out(Frontier& side, std::span<const Connector> ways, std::uint32_t source,
               float so_far) {
    for (std::uint32_t i = 0; i < ways.size(); ++i) {
      const float cost = so_far + ways[i].cost;
      if (cost < side.costs[ways[i].node])
        reach(side, ways[i].node, cost, kFirstSource + source, i);
    }
  }

  /// Most links lead where the search has been more cheaply, so most connectors need no price.
  void add_gainful_connectors(SearchTree::Source& source, const AxisTree& around) {
    const auto may_gain = [&](NodeId node) {
      return node >= forwards_.costs.size() ||
             source.cost + distance(around.root().point, graph_.point(node)) <
                 forwards_.costs[node];
    };
    std::ranges::move(graph_.connectors(around, AgentGraph::kWideReach, may_gain),
                      std::back_inserter(source.connectors));
    scratch_.make_room(graph_.size());
  }

  void depart(std::uint32_t index) {
    SearchTree::Source& source = tree_.sources[index];
    if (source.cost == source.departed_at) return;
    const AxisTree around = graph_.agent_graph().tree_at(tree_.start_of(index).place);
    source.departed_at = source.cost;
    if (index == 0) {
      source.connectors = connectors(around, two_way_ ? &to_start_ : nullptr);
    } else {
      add_gainful_connectors(source, around);
    }
    set_out(forwards_, source.connectors, index, source.cost);

    const auto try_direct = [&](const Endpoint& end, const auto& arrive) {
      auto line = graph_.agent_graph().direct(around, end.place);
      const Origin by{kFirstSource + index, static_cast<std::uint32_t>(tree_.direct_lines.size())};
      if (line && arrive(source.cost + graph_.cost(*line), by))
        tree_.direct_lines.push_back(std::move(*line));
    };
    for (std::size_t goal = 0; goal < request_.goals.size(); ++goal) {
      try_direct(request_.goals[goal], [&](float cost, const Origin& by) {
        if (cost >= best_cost_) return false;
        std::tie(best_cost_, best_, direct_goal_) = std::tuple(cost, by, goal);
        return true;
      });
    }
    if (!entrances_) return;
    const Vec2 here = around.root().point;
    const double reach =
        around.off_graph() ? kInfinity : AgentGraph::kWideReach * context_.graph.spacing();
    entrances_->visit_near(here, reach, [&](std::uint32_t link_arc) {
      const OffMeshArc& next = request_.link_arcs[link_arc];
      const double least = source.cost + distance(here, next.from.place.point) + next.cost;
      if (least >= tree_.sources[1 + link_arc].cost) return;
      try_direct(next.from,
                 [&](float cost, const Origin& by) { return take_link_arc(link_arc, cost, by); });
    });
  }

  /// Returns whether this is the cheapest path to the off-mesh arc so far.
  bool take_link_arc(std::size_t link_arc, float cost, const Origin& origin) {
    SearchTree::Source& source = tree_.sources[1 + link_arc];
    cost += static_cast<float>(request_.link_arcs[link_arc].cost);
    if (cost >= source.cost) return false;
    source.cost = cost;
    source.origin = origin;
    forwards_.open.push(cost + to_goal_.least_from(request_.link_arcs[link_arc].to.place.point),
                        kFirstSource + 1 + link_arc);
    return true;
  }

  /// The backward frontier's path from the meeting node becomes that node's exit to a goal.
  [[nodiscard]] Route route_through(NodeId meeting) {
    SearchTree::Exit exit;
    const Origin* move = &backwards_.origins[meeting];
    for (; move->from < kFirstSource; move = &backwards_.origins[move->from]) {
      graph_.trace_back(move->from, move->by, exit.via);
    }
    const std::size_t goal = move->from - kFirstSource;
    extend(exit.via, goal_ways_[goal][move->by].point);
    extend_backwards(exit.via, goal_ways_[goal][move->by].via);
    std::ranges::reverse(exit.via);
    tree_.exits.push_back(std::move(exit));
    const Origin arrival{meeting, static_cast<std::uint32_t>(tree_.exits.size() - 1)};
    return tree_.route_to_goal(goal, arrival, best_cost_);
  }

  [[nodiscard]] NodeId most_promising() const {
    const auto estimate = [&](NodeId node) { return forwards_.origins[node].estimate; };
    return forwards_.reached.empty() ? kNoNode : std::ranges::min(forwards_.reached, {}, estimate);
  }

  SearchGraph graph_;
  const QueryContext& context_ = graph_.agent_graph().context();
  const SearchRequest& request_;
  bool two_way_;
  Heuristic to_goal_, to_start_;
  Scratch& scratch_;
  const CancelCheck& cancelled_;
  std::optional<LinkEntrances> entrances_;  ///< Unset if there is no off-mesh arc.
  Frontier& forwards_ = scratch_.forwards;
  Frontier& backwards_ = scratch_.backwards;
  SearchTree tree_{
      context_.corridors, request_, forwards_.origins, kFirstSource,
      [this](const Origin& move, Polyline& line) { graph_.trace_back(move.from, move.by, line); }};
  std::vector<std::vector<Connector>> goal_ways_;
  float best_cost_ = kFar;
  Origin best_;  ///< The best path's meeting node, or its direct line to a goal.
  std::size_t direct_goal_ = 0;
};

}  // namespace

Route search(const AgentGraph& agent_graph, const SearchRequest& request, bool may_stop_short,
             BudgetLeft& budget_left) {
  thread_local Scratch scratch;
  if (agent_graph.params().stealth_weight == 0 || may_stop_short || !request.link_arcs.empty()) {
    return Search(agent_graph, request, false, scratch, budget_left.cancelled())
        .run(may_stop_short, budget_left);
  }
  // No heuristic foresees exposure near the goal, while exposure near the start is paid at once. So
  // the search starts from each end that is in view.
  const VisibilityField& visibility_field = agent_graph.context().visibility_field;
  const Endpoint& goal = request.goals.front();
  const Segment ends{request.start.place.point, goal.place.point};
  const auto is_between = [box = box_of(ends)](const auto& view) { return view->box().meets(box); };
  const bool busy = std::ranges::count_if(visibility_field.views(), is_between) >= kManyViews;
  const bool two_way = busy || visibility_field.map().sample(ends.to) > 0;
  if (busy || !two_way || request.goals.size() > 1 ||
      visibility_field.map().sample(ends.from) > 0) {
    return Search(agent_graph, request, two_way, scratch, budget_left.cancelled())
        .run(false, budget_left);
  }
  const SearchRequest back{goal, {&request.start, 1}};
  Route route =
      Search(agent_graph, back, false, scratch, budget_left.cancelled()).run(false, budget_left);
  for (Walk& walk : route.walks) {
    std::swap(walk.from, walk.to);
    std::ranges::reverse(walk.points);
  }
  return route;
}

}  // namespace skulk
