#pragma once

#include <deque>
#include <unordered_map>

#include "server/engine/path/search/heuristic.hpp"
#include "server/engine/path/timed/timed_context.hpp"

namespace skulk {

/// The graph of one timed search, and the visibility on it over time. The first ids are the *stops*
/// of the SearchRequest: the start and the goals. The nodes of a
/// SearchGraph follow.
class TimedGraph {
 public:
  /// An arc from or to a stop.
  struct Way {
    NodeId to = kNoNode;
    double length = 0;
    double cost = 0;  ///< Includes tolls and exposure to stationary observers.
    Polyline line;
  };
  /// A move of the SearchGraph, or a way.
  struct Move {
    NodeId to = kNoNode;
    std::uint32_t by = 0;  ///< The move, or an index into the node's ways.
    double length = 0;     ///< For a link, its price.
    const Way* way = nullptr;

    [[nodiscard]] bool is_link() const { return by == SearchGraph::kByLink; }
  };

  static constexpr NodeId kStart = 0;

  TimedGraph(const TimedContext& timed, const SearchRequest& request, Layer layer);

  /// An upper bound (exclusive) on the ids of the nodes built so far.
  [[nodiscard]] std::size_t size() const { return first_node_ + graph_.size(); }
  /// The node's index in SearchRequest::goals, if the node is a goal.
  [[nodiscard]] std::optional<std::size_t> goal_at(NodeId node) const {
    const bool is_goal = node > kStart && node < first_node_;
    return is_goal ? std::optional<std::size_t>(node - 1) : std::nullopt;
  }
  [[nodiscard]] Vec2 point(NodeId node) const {
    return is_stop(node) ? stops_[node]->place.point : graph_.point(node - first_node_);
  }
  /// About the least cost from a node to a goal.
  [[nodiscard]] float estimate(NodeId node) const {
    return is_stop(node) ? least_length(node) : estimate_.from(graph_, node - first_node_);
  }

  [[nodiscard]] float least_length(NodeId node) const { return estimate_.least_from(point(node)); }

  /// Calls `visit(move)` for each move that leaves a node.
  template <typename Visit>
  void visit_moves(NodeId node, const Visit& visit) {
    if (!is_stop(node)) {
      graph_.visit_moves(node - first_node_, [&](NodeId to, std::uint32_t move, float size) {
        visit(Move{first_node_ + to, move, size});
      });
    }
    if (const OffMeshArc* link_arc = link_from(node)) {
      visit(Move{first_node_ + graph_.other_end(node - first_node_), SearchGraph::kByLink,
                 link_arc->cost});
    }
    std::uint32_t index = 0;
    for (const Way& way : ways(node)) visit(Move{way.to, index++, way.length, &way});
  }
  /// Null unless a link begins at the node.
  [[nodiscard]] const OffMeshArc* link_from(NodeId node) const {
    const bool is_end = !is_stop(node) && graph_.is_link_end(node - first_node_);
    return is_end ? graph_.link_from(node - first_node_) : nullptr;
  }
  /// The ways that leave a node. Their addresses are stable.
  [[nodiscard]] std::span<const Way> ways(NodeId node);
  /// The cost that tolls and stationary observers add to a move. Infinite if a wall or a barrier
  /// blocks the move.
  [[nodiscard]] double surcharge(NodeId from, const Move& move) const {
    if (move.is_link()) return 0;
    return move.way != nullptr ? move.way->cost - move.length
                               : graph_.surcharge(from - first_node_, move.by);
  }
  /// The line of a SearchGraph move on foot.
  [[nodiscard]] Polyline line(NodeId from, std::uint32_t move) const;

  /// The visibility from the movers at a node, in one of the reader's chunks.
  [[nodiscard]] const Trace& trace(NodeId node, std::size_t chunk) {
    const TraceTable::Slot* slot = known(node, chunk);
    return slot != nullptr ? *slot->trace.load(std::memory_order_relaxed) : find_trace(node, chunk);
  }
  [[nodiscard]] Trace::Masks masks(NodeId node, std::size_t chunk) {
    const TraceTable::Slot* slot = known(node, chunk);
    return slot != nullptr ? slot->masks() : find_trace(node, chunk).masks;
  }

 private:
  /// The traces in one chunk.
  struct ChunkTraces {
    TraceTable* shared = nullptr;   ///< For the level's graph. Null until first read.
    std::vector<const Trace*> own;  ///< Traces of the stops, then of the lane nodes.
  };

  [[nodiscard]] bool is_stop(NodeId node) const { return node < first_node_; }
  [[nodiscard]] bool is_shared(NodeId node) const { return node - first_node_ < shared_count_; }
  [[nodiscard]] const TraceTable::Slot* known(NodeId node, std::size_t chunk) const {
    if (chunk >= traces_.size() || traces_[chunk].shared == nullptr || !is_shared(node))
      return nullptr;
    return traces_[chunk].shared->find(node - first_node_);
  }
  void add_exits(NodeId stop);
  void add_departures(std::vector<Way>& ways);
  [[nodiscard]] const Trace& find_trace(NodeId node, std::size_t chunk);

  const TimedContext& timed_;
  const SearchRequest& request_;
  Layer layer_;
  AgentGraph agent_graph_;
  SearchGraph graph_;
  Heuristic estimate_;
  NodeId first_node_ = 1 + request_.goals.size();
  NodeId shared_count_ = timed_.context.graph.node_count();
  std::vector<const Endpoint*> stops_;
  std::vector<bool> has_exits_;
  std::unordered_map<NodeId, std::vector<Way>> ways_;
  std::vector<ChunkTraces> traces_;
  std::deque<Trace> own_traces_;
};

}  // namespace skulk
