#include "server/engine/path/search/search.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/path/search/backtrace.hpp"
#include "server/engine/path/search/heuristic.hpp"
#include "server/engine/path/search/high_prices.hpp"
#include "server/engine/path/search/search_graph.hpp"

namespace skulk {
namespace {
constexpr std::uint32_t kExpansionsPerPoll = 32;
/// With this many views between the ends, a bidirectional search expands fewer nodes.
constexpr std::ptrdiff_t kManyViews = 8;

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
    return *this;
  }

  void make_room(std::size_t nodes) {
    if (forwards.costs.size() >= nodes) return;
    for (Frontier* side : {&forwards, &backwards}) {
      side->origins.resize(nodes);
      side->costs.resize(nodes, kFar);
    }
  }

  Frontier forwards, backwards;
};

/// A* from the start, or from both ends. A one-way search never expands its backward frontier,
/// which then holds just the nodes beside the goals.
class Search {
 public:
  enum class Sides {
    kForwards,
    kBoth,
    kTurnedRound,  ///< Forwards, for a request whose start and goal have been swapped.
  };

  Search(const AgentGraph& agent_graph, const SearchRequest& request, Sides sides, Scratch& scratch,
         const CancelCheck& cancelled)
      : graph_(agent_graph, request, cancelled),
        request_(request),
        two_way_(sides == Sides::kBoth),
        turned_round_(sides == Sides::kTurnedRound),
        to_goal_(context_, request.goals, request.links, turned_round_,
                 agent_graph.params().stealth_weight),
        to_start_(context_, {&request.start, 1}, two_way_ ? request.links : UsableLinks(), true,
                  agent_graph.params().stealth_weight),
        by_cost_(request.cost_landmarks && request.goals.size() == 1 ? graph_.cost_landmarks()
                                                                     : nullptr),
        scratch_(scratch.cleared()),
        cancelled_(cancelled) {
    for (const Endpoint& goal : request.goals) {
      throw_if_cancelled(cancelled);
      goal_ways_.push_back(connectors(agent_graph.tree_at(goal.place), &to_goal_));
    }
    const auto spacing = static_cast<float>(context_.graph.spacing());
    const float least = to_goal_.least_from(request.start.place.point) / (two_way_ ? 4.0F : 1.0F);
    forwards_.open.reset(std::max(least, spacing / 16));
    backwards_.open.reset(std::max(least, spacing / 16));
    const AxisTree around = agent_graph.tree_at(request.start.place);
    start_ways_ = connectors(around, two_way_ ? &to_start_ : nullptr);
    set_out(forwards_, start_ways_, 0);
    try_direct_lines(around);
    for (std::size_t goal = 0; goal < request.goals.size(); ++goal) {
      set_out(backwards_, goal_ways_[goal], goal);
    }
  }

  Route run(bool may_stop_short, BudgetLeft& budget_left) {
    std::uint32_t expansions = 0;
    for (NodeId node = 0; !backwards_.reached.empty();) {
      Frontier& side =
          two_way_ && backwards_.open.size() < forwards_.open.size() ? backwards_ : forwards_;
      const float beyond = two_way_ ? opposite(side).open.least() : 0;
      if (beyond >= best_cost_ || !side.open.pop(best_cost_ - beyond, node)) break;
      if (std::signbit(side.costs[node])) continue;
      if (expansions == budget_left.max_expansions()) budget_left.run_out();
      if (++expansions % kExpansionsPerPoll == 0) {
        context_.spend(kExpansionsPerPoll);
        static_cast<void>(budget_left.has_time());
      }
      if (budget_left.ran_out()) break;
      expand(side, node);
    }
    if (meeting_ != kNoNode) {
      return route_by(backtrace(forwards_, meeting_), backtrace(backwards_, meeting_));
    }
    if (direct_) return route_by(Backtrace::along({}, request_.start), *direct_);
    return budget_left.ran_out() && may_stop_short ? route_short_of_goal() : Route{};
  }

 private:
  [[nodiscard]] Frontier& opposite(const Frontier& side) const {
    return &side == &forwards_ ? backwards_ : forwards_;
  }

  /// The connectors of a source. Also registers them with `estimate`, if that is not null.
  [[nodiscard]] std::vector<Connector> connectors(const AxisTree& around, Heuristic* estimate) {
    std::vector<Connector> ways = graph_.connectors(around, AgentGraph::kWideReach);
    scratch_.make_room(graph_.size());
    if (estimate != nullptr && !(by_cost_ && estimate->add_goal(*by_cost_, ways)))
      estimate->add_goal(graph_, around.root().point, ways);
    return ways;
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
      meeting_ = node;
    }
  }

  void expand(Frontier& side, NodeId node) {
    const float so_far = side.costs[node];
    side.costs[node] = -so_far;
    // If the other side has expanded this node, the best path onward is already known.
    if (std::signbit(opposite(side).costs[node])) return;
    if (graph_.is_link_end(node)) {
      take_link(side, node, so_far);
      if (!graph_.walks_on(node, side.origins[node].by)) return;
    }
    const auto costs = [&] {
      scratch_.make_room(graph_.size());
      return side.costs.data();
    };
    graph_.visit_gains(node, so_far, costs, [&](NodeId to, float cost, std::uint32_t move) {
      reach(side, to, cost, node, move);
    });
  }

  void take_link(Frontier& side, NodeId end, float so_far) {
    const NodeId other = graph_.other_end(end);
    const bool against = (&side == &backwards_) != turned_round_;
    const OffMeshArc* link_arc = graph_.link_from(against ? other : end);
    if (link_arc == nullptr) return;
    const float cost = so_far + static_cast<float>(link_arc->cost);
    if (cost < side.costs[other]) reach(side, other, cost, end, SearchGraph::kByLink);
  }

  void set_out(Frontier& side, std::span<const Connector> ways, std::uint32_t source) {
    for (std::uint32_t i = 0; i < ways.size(); ++i) {
      if (graph_.is_lane(ways[i].node)) throw_if_cancelled(cancelled_);  // Wiring a lane is slow.
      if (ways[i].cost < side.costs[ways[i].node])
        reach(side, ways[i].node, ways[i].cost, kFirstSource + source, i);
    }
  }

  void try_direct_lines(const AxisTree& around) {
    for (std::size_t goal = 0; goal < request_.goals.size(); ++goal) {
      const auto line = graph_.agent_graph().direct(around, request_.goals[goal].place);
      const float cost = line ? graph_.cost(*line) : kFar;
      if (!line || cost >= best_cost_) continue;
      best_cost_ = cost;
      direct_ = Backtrace::along(*line, request_.goals[goal]);
      direct_->source = goal;
    }
  }

  [[nodiscard]] Backtrace backtrace(const Frontier& side, NodeId node) const {
    const bool ahead = &side == &backwards_;
    return Backtrace::from(
        {graph_, side.origins, [&](NodeId at) { return std::abs(side.costs[at]); },
         ahead ? request_.goals : std::span(&request_.start, 1),
         ahead ? std::span(goal_ways_) : std::span(&start_ways_, 1)},
        node);
  }

  [[nodiscard]] Route route_by(Backtrace behind, Backtrace ahead) const {
    const std::size_t goal = ahead.source;
    return {joined(std::move(behind), std::move(ahead), best_cost_), goal};
  }

  /// The route to the node that seems nearest to a goal, or one that stays at the start.
  [[nodiscard]] Route route_short_of_goal() const {
    if (!forwards_.reached.empty()) {
      const auto estimate = [&](NodeId node) { return forwards_.origins[node].estimate; };
      Backtrace behind = backtrace(forwards_, std::ranges::min(forwards_.reached, {}, estimate));
      if (const auto place = context_.corridors.locate(behind.walks[0].points[0]))
        return {joined(std::move(behind), Backtrace::along({}, {*place, place->point}), kFar)};
    }
    const Backtrace stay = Backtrace::along({}, request_.start);
    return {joined(stay, stay, kFar)};
  }

  SearchGraph graph_;
  const QueryContext& context_ = graph_.agent_graph().context();
  const SearchRequest& request_;
  bool two_way_, turned_round_;
  Heuristic to_goal_, to_start_;
  std::shared_ptr<const Landmarks> by_cost_;  ///< May be null.
  Scratch& scratch_;
  const CancelCheck& cancelled_;
  Frontier& forwards_ = scratch_.forwards;
  Frontier& backwards_ = scratch_.backwards;
  std::vector<Connector> start_ways_;
  std::vector<std::vector<Connector>> goal_ways_;
  float best_cost_ = kFar;
  NodeId meeting_ = kNoNode;  ///< Where the two sides of the best path meet.
  std::optional<Backtrace>
      direct_;  ///< The best line from the start to a goal that passes no node.
};

Route search_once(const AgentGraph& agent_graph, const SearchRequest& request, bool may_stop_short,
                  BudgetLeft& budget_left) {
  thread_local Scratch scratch;
  using enum Search::Sides;
  const auto run = [&](const SearchRequest& asked, Search::Sides sides) {
    return Search(agent_graph, asked, sides, scratch, budget_left.cancelled())
        .run(may_stop_short, budget_left);
  };
  if (agent_graph.params().stealth_weight == 0 || may_stop_short) return run(request, kForwards);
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
    return run(request, two_way ? kBoth : kForwards);
  }
  Route route =
      run({goal, {&request.start, 1}, request.links, request.cost_landmarks}, kTurnedRound);
  turn_round(route.walks);
  return route;
}

}  // namespace

Route search(const AgentGraph& agent_graph, const SearchRequest& request, bool may_stop_short,
             BudgetLeft& budget_left) {
  Route route = search_once(agent_graph, request, may_stop_short, budget_left);
  const auto between = [&](const Endpoint& from, const Endpoint& to) {
    return search_once(agent_graph, {from, {&to, 1}, request.links}, false, budget_left);
  };
  if (route.goal) search_between_high_prices(agent_graph.context().nav, between, route.walks);
  return route;
}

}  // namespace skulk
