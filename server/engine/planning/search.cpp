#include "server/engine/planning/search.hpp"

#include <algorithm>
#include <atomic>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/connectors.hpp"
#include "server/engine/planning/open_list.hpp"

namespace skulk {
namespace {

constexpr std::uint32_t kExpansionsPerPoll = 256;
/// Estimates are raised by this factor. It bounds how much worse a route can be, and in practice
/// costs about 0.1%, since what it loses is mostly zigzag that refinement takes out.
constexpr float kGreed = 1.08F;

/// Search memory for one thread. It keeps its capacity, and never affects an answer.
struct Scratch {
  struct Origin {
    NodeId node;       ///< kNoNode for a node that was reached from the start.
    std::uint32_t by;  ///< The arc, or the start's link.
    float estimate;
  };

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

/// A lower bound on the cost from a node to the goal, times kGreed.
class Estimate {
 public:
  Estimate(const Scene& scene, Vec2 goal, const std::vector<Connector>& links)
      : graph_(scene.graph), landmarks_(scene.landmarks), goal_(goal) {
    beyond_.fill(kFar);
    before_.fill(-kFar);
    for (const Connector& link : links) {
      for (int i = 0; i < Landmarks::kCount; ++i) {
        beyond_[i] = std::min(beyond_[i], landmarks_.of(link.node)[i] + link.cost);
        before_[i] = std::max(before_[i], landmarks_.of(link.node)[i] - link.cost);
      }
    }
  }

  [[nodiscard]] float from(NodeId node) const {
    using Floats = float __attribute__((vector_size(sizeof(Landmarks::Distances) / 2)));
    const auto larger = [](auto a, auto b) { return a > b ? a : b; };
    const auto distances = std::bit_cast<std::array<Floats, 2>>(landmarks_.of(node));
    const auto beyond = std::bit_cast<std::array<Floats, 2>>(beyond_);
    const auto before = std::bit_cast<std::array<Floats, 2>>(before_);
    const Floats bounds = larger(larger(beyond[0] - distances[0], distances[0] - before[0]),
                                 larger(beyond[1] - distances[1], distances[1] - before[1]));
    const float straight = std::sqrt(static_cast<float>(squared(graph_.point(node) - goal_)));
    return kGreed *
           larger(larger(larger(bounds[0], bounds[1]), larger(bounds[2], bounds[3])), straight);
  }

 private:
  const Graph& graph_;
  const Landmarks& landmarks_;
  Vec2 goal_;
  Landmarks::Distances beyond_, before_;
};

class Search {
 public:
  Search(const Scene& scene, const Traveller& traveller, const Location& start,
         const Location& goal, Scratch& scratch)
      : scene_(scene),
        traveller_(traveller),
        start_(start),
        goal_(goal),
        fitted_(scene.graph, scene.corridors.walls(),
                traveller.stealth_weight > 0 ? traveller.body.radius : kInfinity),
        entrances_(link_to_graph(scene, fitted_, traveller, start)),
        exits_(link_to_graph(scene, fitted_, traveller, goal)),
        estimate_(scene, goal.point, exits_),
        scratch_(scratch) {
    scratch.reset(scene.graph.node_count());
  }

  Route run(Allowance& allowance) {
    float nearest_exit = 0;  // No exit has a higher estimate.
    for (const Connector& exit : exits_)
      nearest_exit = std::max(nearest_exit, estimate_.from(exit.node));
    scratch_.open.reset(static_cast<float>(distance(start_.point, goal_.point)));
    for (std::uint32_t i = 0; i < entrances_.size() && !exits_.empty(); ++i) {
      const Connector& link = entrances_[i];
      if (link.cost < scratch_.costs[link.node]) reach(link.node, link.cost, kNoNode, i);
    }
    std::uint32_t expansions = 0;
    for (NodeId node = 0; scratch_.open.pop(best_cost_, node);) {
      if (scratch_.costs[node] < 0) continue;
      if (expansions == allowance.max_expansions()) allowance.run_out();
      if (++expansions % kExpansionsPerPoll == 0) static_cast<void>(allowance.has_time());
      if (allowance.ran_out()) break;
      if (scratch_.origins[node].estimate <= nearest_exit) try_exit(node);
      expand(node, scratch_.costs[node]);
    }
    return route(allowance.ran_out());
  }

 private:
  [[gnu::always_inline]] void reach(NodeId node, float cost, NodeId from, std::uint32_t by) {
    Scratch::Origin& origin = scratch_.origins[node];
    if (scratch_.costs[node] == kFar) {
      scratch_.reached.push_back(node);
      origin.estimate = estimate_.from(node);
      const Arc* arcs = scene_.graph.arcs().data() + scene_.graph.first_arc(node);
      __builtin_prefetch(arcs);
      __builtin_prefetch(arcs + 5);
    }
    if (OpenList::comes_before(cost + origin.estimate, scratch_.costs[node] + origin.estimate)) {
      scratch_.open.push(cost + origin.estimate, node);
    }
    scratch_.costs[node] = cost;
    origin.node = from;
    origin.by = by;
  }

  void expand(NodeId node, float so_far) {
    const ArcId first = scene_.graph.first_arc(node);
    const std::uint32_t count = scene_.graph.first_arc(node + 1) - first;
    const Arc* arcs = scene_.graph.arcs().data() + first;
    float* slots = scene_.exposures.slots(fitted_.size_class(), node);
    float* costs = scratch_.costs.data();
    costs[node] = -1;
    const float weight = weight_;
    const float least = least_;
    const auto exposure = [&](std::uint32_t i) {
      return std::atomic_ref(slots[i]).load(std::memory_order_relaxed);
    };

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
      if (std::signbit(seen) && weight > 0) {
        seen = scene_.exposures.measure(scene_.lighting.map(), fitted_, node, first + i);
        std::atomic_ref(slots[i]).store(seen, std::memory_order_relaxed);
      }
      const float cost = so_far + arcs[i].length + weight * seen;
      if (cost < costs[arcs[i].to]) reach(arcs[i].to, cost, node, first + i);
    }
  }

  void try_exit(NodeId node) {
    for (const Connector& exit : exits_) {
      if (exit.node != node || scratch_.costs[node] + exit.cost >= best_cost_) continue;
      best_cost_ = scratch_.costs[node] + exit.cost;
      best_exit_ = &exit;
    }
  }

  /// Adds the way from a node back to the start.
  void append_way_back(NodeId node, Polyline& line) const {
    for (Polyline piece; node != kNoNode; node = scratch_.origins[node].node, piece.clear()) {
      const Scratch::Origin& origin = scratch_.origins[node];
      if (origin.node == kNoNode) {
        piece = entrances_[origin.by].via;
        piece.push_back(fitted_.point(node));
      } else {
        fitted_.append_line(origin.node, origin.by, piece);
      }
      extend_backwards(line, piece);
    }
  }

  [[nodiscard]] Route route(bool ran_out) const {
    Polyline line;
    if (best_exit_ != nullptr) {
      line.push_back(goal_.point);
      for (const Vec2 point : best_exit_->via) extend(line, point);
      append_way_back(best_exit_->node, line);
    } else if (ran_out) {
      append_way_back(
          std::ranges::min(scratch_.reached, {},
                           [&](NodeId node) { return scratch_.origins[node].estimate; }),
          line);
    } else if (auto direct = link_directly(scene_, traveller_.body, start_, goal_)) {
      return {std::move(*direct), true, true};
    }
    extend(line, start_.point);
    std::ranges::reverse(line);
    const bool dark = best_cost_ < length(line) * 1.001;
    return {std::move(line), dark, best_exit_ != nullptr};
  }

  const Scene& scene_;
  const Traveller& traveller_;
  const Location& start_;
  const Location& goal_;
  FittedGraph fitted_;
  std::vector<Connector> entrances_, exits_;
  Estimate estimate_;
  Scratch& scratch_;
  float weight_ = static_cast<float>(traveller_.stealth_weight);
  float least_ = static_cast<float>(traveller_.body.least);
  float best_cost_ = kFar;
  const Connector* best_exit_ = nullptr;
};

}  // namespace

Route search(const Scene& scene, const Traveller& traveller, const Location& start,
             const Location& goal, bool may_stop_short, Allowance& allowance) {
  thread_local Scratch scratch;
  // Light round the goal is a cost that no estimate foresees, while that round the start is paid
  // at once. So the search sets out from the brighter end, unless it may have to stop half-way.
  const auto light_at = [&](const Location& end) {
    return scene.lighting.map().trend(end.point, end.point, 1).early;
  };
  if (traveller.stealth_weight == 0 || may_stop_short || light_at(start) >= light_at(goal)) {
    return Search(scene, traveller, start, goal, scratch).run(allowance);
  }
  Route route = Search(scene, traveller, goal, start, scratch).run(allowance);
  std::ranges::reverse(route.points);
  return route;
}

}  // namespace skulk
