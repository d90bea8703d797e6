#pragma once

#include <algorithm>
#include <bit>

#include "server/engine/nav/graph/open_list.hpp"
#include "server/engine/path/search/search_graph.hpp"

namespace skulk {

/// A lower bound on the cost from a node to the cheapest goal, slightly inflated (weighted A*). The
/// weight bounds how much worse a route can be. In practice routes cost about 0.1% more, since the
/// loss is mostly zigzag that refinement removes.
class Heuristic {
 public:
  /// The search takes the links against their direction if `backwards`.
  Heuristic(const QueryContext& context, std::span<const Endpoint> goals, const UsableLinks& links,
            bool backwards, double stealth_weight)
      : spacing_(context.graph.spacing()),
        landmarks_(context.landmarks),
        weight_(stealth_weight > 0 ? 1.08F : 1.1F) {
    beyond_.fill(kFar);
    before_.fill(-kFar);
    for (const Endpoint& goal : goals) goals_.add(goal.place.point);
    if (links.empty()) return;
    entrances_ = backwards ? links.landings() : links.entrances();
    outruns_ = links.outruns();
    for (const OffMeshArc& link_arc : links.arcs()) {
      const auto cost = static_cast<float>(link_arc.cost);
      if (cost >= least_link_cost_) break;
      const Vec2 landing = (backwards ? link_arc.from : link_arc.to).place.point;
      least_link_cost_ = std::min(least_link_cost_, cost + away(landing, goals_));
    }
  }

  /// Like add_goal(), for the only goal, with SearchGraph::cost_landmarks(). Returns false if the
  /// landmarks do not reach the goal.
  bool add_goal(const Landmarks& by_cost, std::span<const Connector> ways) {
    for (const Connector& way : ways) {
      if (!by_cost.reach(way.node)) continue;
      by_cost_ = &by_cost;
      weight_ = 1;  // This bound is so near the truth that inflating it would cost quality.
      add_exit(by_cost.of(way.node), way.cost);
    }
    return by_cost_ != nullptr;
  }

  /// Registers a goal's connectors. All goals must be added before from() is called.
  void add_goal(const SearchGraph& graph, Vec2 goal, std::span<const Connector> ways) {
    // In spacings: roughly what lanes save by cutting the corners of the landmarks' paths.
    constexpr double kLaneGain = 0.25;
    // Lanes may bypass what makes one connector costly, so all count at the cheapest rate.
    double rate = kInfinity;
    for (const Connector& way : ways) {
      if (way.point != goal) rate = std::min(rate, way.cost / distance(way.point, goal));
    }
    const auto is_link_end = [&](const Connector& way) { return graph.is_link_end(way.node); };
    if (!ways.empty() && std::ranges::all_of(ways, is_link_end)) {
      // In a room without nodes, the landmarks give no bound.
      for (int i = 0; i < Landmarks::kCount; ++i) {
        beyond_[i] = std::min(beyond_[i], 2 * Landmarks::kUnreached);
        before_[i] = std::max(before_[i], 0.0F);
      }
    }
    for (const Connector& way : ways) {
      if (graph.is_lane(way.node)) continue;
      const double least = way.point == goal ? 0 : rate * distance(way.point, goal);
      const float cost =
          graph.has_lanes() ? static_cast<float>(least - kLaneGain * spacing_) : way.cost;
      add_exit(landmarks_.of(way.node), cost);
    }
  }

  /// A weaker bound that needs no node, and is not inflated.
  [[nodiscard]] float least_from(Vec2 point) const {
    return std::min(away(point, goals_), outruns_ ? least_link_cost_ : kFar);
  }

  [[nodiscard, gnu::always_inline]] float from(const SearchGraph& graph, NodeId node) const {
    if (by_cost_ != nullptr) {
      if (!by_cost_->reach(node)) return least_from(graph.point(node));
      return from(graph.point(node), by_cost_->of(node), by_cost_->of(node));
    }
    const LaneAdjacency* links = graph.is_lane(node) ? &graph.lane_links(node) : nullptr;
    const Landmarks::Distances& least = links != nullptr ? links->least : landmarks_.of(node);
    return from(graph.point(node), least, links != nullptr ? links->most : least);
  }

 private:
  /// Notes a node from which a goal costs `cost`.
  void add_exit(const Landmarks::Distances& distances, float cost) {
    for (int i = 0; i < Landmarks::kCount; ++i) {
      beyond_[i] = std::min(beyond_[i], distances[i] + cost);
      before_[i] = std::max(before_[i], distances[i] - cost);
    }
  }

  /// The estimate for a point whose landmark distances lie between `at_least` and `at_most`.
  [[nodiscard, gnu::always_inline]] float from(Vec2 point, const Landmarks::Distances& at_least,
                                               const Landmarks::Distances& at_most) const {
    using Floats = float __attribute__((vector_size(sizeof(Landmarks::Distances) / 2)));
    const auto larger = [](auto a, auto b) { return a > b ? a : b; };
    const auto least = std::bit_cast<std::array<Floats, 2>>(at_least);
    const auto most = std::bit_cast<std::array<Floats, 2>>(at_most);
    const auto beyond = std::bit_cast<std::array<Floats, 2>>(beyond_);
    const auto before = std::bit_cast<std::array<Floats, 2>>(before_);
    const Floats bounds = larger(larger(beyond[0] - most[0], least[0] - before[0]),
                                 larger(beyond[1] - most[1], least[1] - before[1]));
    const float straight = away(point, goals_);
    const float on_foot =
        larger(larger(larger(bounds[0], bounds[1]), larger(bounds[2], bounds[3])), straight);
    if (least_link_cost_ == kFar) return weight_ * on_foot;
    const float by_link =
        larger(away(point, entrances_) + least_link_cost_, outruns_ ? 0 : straight);
    return weight_ * std::min(on_foot, by_link);
  }

  [[gnu::always_inline]] static float away(Vec2 point, const Box& box) {
    return std::sqrt(static_cast<float>(squared(box.nearest(point) - point)));
  }

  double spacing_;
  const Landmarks& landmarks_;
  const Landmarks* by_cost_ = nullptr;  ///< Replaces `landmarks_`.
  float weight_;
  Box goals_, entrances_;
  Landmarks::Distances beyond_, before_;
  /// A lower bound on the cost to a goal from the entrance of a route's last link.
  float least_link_cost_ = kFar;
  bool outruns_ = false;  ///< Some link costs less than its length.
};

}  // namespace skulk
