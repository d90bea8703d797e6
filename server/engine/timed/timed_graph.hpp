#pragma once

#include <map>
#include <unordered_map>

#include "server/engine/planning/estimate.hpp"
#include "server/engine/timed/trip.hpp"

namespace skulk {

/// The graph that one timed search walks, and the light on it in time. After the nodes of the
/// network come the *stops* of the errand: its start, its goals, and both ends of each hop.
class TimedGraph {
 public:
  /// An arc from or to a stop.
  struct Way {
    NodeId to = kNoNode;
    double length = 0;  ///< For a link, its price.
    double cost = 0;    ///< With tolls and still light.
    Polyline line;      ///< Empty for a link.
    const Hop* hop = nullptr;
  };

  TimedGraph(const Trip& trip, const Errand& errand, Layer layer);

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] std::size_t size() const { return nodes_ + stops_.size(); }
  [[nodiscard]] NodeId start() const { return nodes_; }
  [[nodiscard]] bool is_stop(NodeId node) const { return node >= nodes_; }
  /// Into the errand's goals, if it is one.
  [[nodiscard]] std::optional<std::size_t> goal_at(NodeId node) const {
    const bool is_goal = node > nodes_ && node - nodes_ <= errand_.goals.size();
    return is_goal ? std::optional<std::size_t>(node - nodes_ - 1) : std::nullopt;
  }
  [[nodiscard]] Vec2 point(NodeId node) const {
    return is_stop(node) ? stops_[node - nodes_]->place.point : network_.fitted().point(node);
  }
  /// About the least cost from a node to a goal.
  [[nodiscard]] float estimate(NodeId node) const {
    return is_stop(node) ? least_length(node) : estimate_.from(node);
  }

  [[nodiscard]] float least_length(NodeId node) const { return estimate_.least_from(point(node)); }

  /// Those that leave a node. They stay where they are.
  [[nodiscard]] std::span<const Way> ways(NodeId node);
  /// With tolls and still light. Infinite if a barrier is in the way.
  [[nodiscard]] double arc_cost(NodeId from, ArcId arc) const;

  /// The light of the movers on a node, in one of the foresight's reels.
  [[nodiscard]] const Reel::Trace& trace(NodeId node, std::size_t reel) {
    const Reel::Slot* slot = known(node, reel);
    return slot != nullptr ? *slot->trace.load(std::memory_order_relaxed) : find_trace(node, reel);
  }
  [[nodiscard]] Reel::Masks masks(NodeId node, std::size_t reel) {
    const Reel::Slot* slot = known(node, reel);
    if (slot == nullptr) return find_trace(node, reel).masks;
    return {slot->lit.load(std::memory_order_relaxed), slot->dips.load(std::memory_order_relaxed)};
  }

 private:
  [[nodiscard]] const Reel::Slot* known(NodeId node, std::size_t reel) const {
    if (reel >= traces_.size() || traces_[reel] == nullptr || is_stop(node)) return nullptr;
    const Reel::Slot& slot = traces_[reel][node];
    return slot.trace.load(std::memory_order_acquire) != nullptr ? &slot : nullptr;
  }
  [[nodiscard]] NodeId first_entrance() const { return nodes_ + 1 + errand_.goals.size(); }
  [[nodiscard]] NodeId first_landing() const { return first_entrance() + errand_.hops.size(); }
  void add_exits(NodeId stop);
  void add_departures(NodeId stop, std::vector<Way>& ways) const;
  [[nodiscard]] const Reel::Trace& find_trace(NodeId node, std::size_t reel);

  const Trip& trip_;
  const Errand& errand_;
  Layer layer_;
  Network network_;
  Estimate estimate_;
  NodeId nodes_;
  std::vector<const End*> stops_;
  std::vector<bool> has_exits_;
  std::unordered_map<NodeId, std::vector<Way>> ways_;
  std::vector<Reel::Slot*> traces_;  ///< For each reel; null until it is read.
  std::map<std::pair<NodeId, std::size_t>, Reel::Trace> stop_traces_;
};

}  // namespace skulk
