#include "server/engine/planning/search.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/links.hpp"
#include "server/engine/planning/open_list.hpp"

namespace skulk {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr std::uint32_t kExpansionsPerPoll = 256;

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
    open.clear();
    if (costs.size() >= nodes) return;
    costs.resize(nodes, kFar);
    origins.resize(nodes);
  }

  std::vector<float> costs;
  std::vector<Origin> origins;
  std::vector<NodeId> reached;
  OpenList open;
};

/// A lower bound on the length from a node to the goal.
class Estimate {
 public:
  Estimate(const Scene& scene, Vec2 goal, const std::vector<Link>& links)
      : graph_(scene.graph), landmarks_(scene.landmarks), goal_(goal) {
    beyond_.fill(kFar);
    before_.fill(-kFar);
    for (const Link& link : links) {
      for (int i = 0; i < Landmarks::kCount; ++i) {
        beyond_[i] = std::min(beyond_[i], landmarks_.of(link.node)[i] + link.cost);
        before_[i] = std::max(before_[i], landmarks_.of(link.node)[i] - link.cost);
      }
    }
  }

  [[nodiscard]] float from(NodeId node) const {
    const Landmarks::Distances& distances = landmarks_.of(node);
    auto bound = static_cast<float>(distance(graph_.point(node), goal_));
#pragma omp simd reduction(max : bound)
    for (int i = 0; i < Landmarks::kCount; ++i) {
      bound = std::max(bound, std::max(beyond_[i] - distances[i], distances[i] - before_[i]));
    }
    return bound;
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
        entrances_(link_to_graph(scene, traveller, start)),
        exits_(link_to_graph(scene, traveller, goal)),
        estimate_(scene, goal.point, exits_),
        scratch_(scratch) {
    scratch.reset(scene.graph.node_count());
  }

  Route run(Allowance& allowance) {
    float nearest_exit = 0;  // No exit has a higher estimate.
    for (const Link& exit : exits_)
      nearest_exit = std::max(nearest_exit, estimate_.from(exit.node));
    for (std::uint32_t i = 0; i < entrances_.size() && !exits_.empty(); ++i) {
      const Link& link = entrances_[i];
      if (link.cost < scratch_.costs[link.node]) reach(link.node, link.cost, kNoNode, i);
    }
    for (std::uint32_t expansions = 0; !scratch_.open.empty();) {
      const auto [total, node] = scratch_.open.pop();
      if (total >= best_cost_) break;
      const float estimate = scratch_.origins[node].estimate;
      if (total > scratch_.costs[node] + estimate) continue;
      if (expansions == allowance.max_expansions()) allowance.run_out();
      if (++expansions % kExpansionsPerPoll == 0) static_cast<void>(allowance.has_time());
      if (allowance.ran_out()) break;
      if (estimate <= nearest_exit) try_exit(node);
      expand(node);
    }
    return route(allowance.ran_out());
  }

 private:
  void reach(NodeId node, float cost, NodeId from, std::uint32_t by) {
    Scratch::Origin& origin = scratch_.origins[node];
    if (scratch_.costs[node] == kFar) {
      scratch_.reached.push_back(node);
      origin.estimate = estimate_.from(node);
    }
    scratch_.costs[node] = cost;
    origin.node = from;
    origin.by = by;
    scratch_.open.push(cost + origin.estimate, node);
  }

  void expand(NodeId node) {
    const Graph& graph = scene_.graph;
    const float so_far = scratch_.costs[node];
    const auto weight = static_cast<float>(traveller_.stealth_weight);
    const auto least = static_cast<float>(traveller_.body.least);
    float* slot = scene_.exposures.slots(node);
    for (ArcId id = graph.first_arc(node), end = graph.first_arc(node + 1); id < end;
         ++id, ++slot) {
      const Arc& arc = graph.arcs()[id];
      float cost = so_far + arc.length;
      if (cost >= scratch_.costs[arc.to] || arc.clearance <= least) continue;
      if (weight > 0) {
        float exposure = std::atomic_ref(*slot).load(std::memory_order_relaxed);
        if (exposure == EdgeExposures::kUnknown) {
          exposure = scene_.exposures.measure(scene_.lighting.map(), node, id);
          std::atomic_ref(*slot).store(exposure, std::memory_order_relaxed);
        }
        cost += weight * exposure;
      }
      if (cost < scratch_.costs[arc.to]) reach(arc.to, cost, node, id);
    }
  }

  void try_exit(NodeId node) {
    for (const Link& exit : exits_) {
      if (exit.node != node || scratch_.costs[node] + exit.cost >= best_cost_) continue;
      best_cost_ = scratch_.costs[node] + exit.cost;
      best_exit_ = &exit;
    }
  }

  /// Adds the way from a node back to the start.
  void append_way_back(NodeId node, Polyline& line) const {
    while (node != kNoNode) {
      const Scratch::Origin& origin = scratch_.origins[node];
      extend(line, scene_.graph.point(node));
      const std::span<const Vec2> via =
          origin.node == kNoNode ? entrances_[origin.by].via : scene_.graph.via(origin.by);
      for (auto point = via.rbegin(); point != via.rend(); ++point) extend(line, *point);
      node = origin.node;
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
      return {std::move(*direct), true};
    }
    extend(line, start_.point);
    std::ranges::reverse(line);
    return {std::move(line), best_exit_ != nullptr};
  }

  const Scene& scene_;
  const Traveller& traveller_;
  const Location& start_;
  const Location& goal_;
  std::vector<Link> entrances_, exits_;
  Estimate estimate_;
  Scratch& scratch_;
  float best_cost_ = kFar;
  const Link* best_exit_ = nullptr;
};

}  // namespace

Route search(const Scene& scene, const Traveller& traveller, const Location& start,
             const Location& goal, Allowance& allowance) {
  thread_local Scratch scratch;
  return Search(scene, traveller, start, goal, scratch).run(allowance);
}

}  // namespace skulk
