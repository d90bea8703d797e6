#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <optional>
#include <vector>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/cost/observer_bodies.hpp"
#include "server/engine/path/search/lane_graph.hpp"
#include "server/engine/path/search/route.hpp"

namespace skulk {

/// The level's graph, the lanes and the links as one graph, with the costs of one search. A *move*
/// identifies one of a node's arcs, or its link. Lane nodes are built as the search nears them, so
/// the graph grows. The path search, the timed search and the floods of tactics all take their
/// prices from here.
class SearchGraph {
 public:
  /// The move from one end of a link to the other.
  static constexpr std::uint32_t kByLink = ~0U;

  /// Members that visit or connect many nodes throw Cancelled.
  SearchGraph(const AgentGraph& agent_graph, const SearchRequest& request,
              const CancelCheck& cancelled, bool with_lanes = true);

  [[nodiscard]] const AgentGraph& agent_graph() const { return agent_graph_; }
  [[nodiscard]] bool has_lanes() const { return has_lanes_; }
  /// True for the end of a link too.
  [[nodiscard]] bool is_lane(NodeId node) const { return node >= nodes_; }
  [[nodiscard]] bool is_link_end(NodeId node) const { return node - nodes_ < end_count_; }

  // In the next three, `end` must be the end of a link.
  [[nodiscard]] NodeId other_end(NodeId end) const { return nodes_ + ((end - nodes_) ^ 1U); }
  /// Null at the far end of a one-way link.
  [[nodiscard]] const OffMeshArc* link_from(NodeId end) const {
    return links_.arc_from(end - nodes_);
  }
  /// Whether a search should walk on from an end that it reached by the move `by`. Otherwise the
  /// search came on foot, and the other nodes offer the same walks.
  [[nodiscard]] bool walks_on(NodeId end, std::uint32_t by) const {
    return by == kByLink || ends_->off_graph(end - nodes_);
  }

  /// An upper bound (exclusive) on the ids of the nodes built so far.
  [[nodiscard]] NodeId size() const { return lanes_ ? lanes_->size() : nodes_; }

  /// Here and below, `node` must have been reached by a move or a connector.
  [[nodiscard]] Vec2 point(NodeId node) const {
    return is_lane(node) ? lane_nodes_[node - nodes_]->point : agent_graph_.fitted().point(node);
  }
  [[nodiscard]] const LaneAdjacency& lane_links(NodeId node) const {
    return lanes_->links(agent_graph_, *lane_nodes_[node - nodes_]);
  }
  /// Prefetches a node's arcs.
  [[gnu::always_inline]] void prefetch(NodeId node) const {
    if (is_lane(node)) return;
    if (lanes_) lanes_->prefetch(node);
    const std::size_t first = graph_.first_arc(node);
    __builtin_prefetch(graph_.arcs().data() + first);
    __builtin_prefetch(graph_.arcs().data() + (first + graph_.first_arc(node + 1)) / 2);
  }

  /// Calls `visit(to, cost, move)` for each move on foot from `node`, reached at cost `so_far`,
  /// that improves on `costs()[to]`. `costs()` must cover `size()` nodes.
  template <typename Costs, typename Visit>
  void visit_gains(NodeId node, float so_far, const Costs& costs, const Visit& visit) {
    if (!is_lane(node)) visit_graph_gains(node, so_far, costs(), visit);
    if (!lanes_) return;
    const LaneArcs arcs = lane_arcs(node);
    for (std::size_t first = 0; first < arcs.size(); first += kBatch) {
      if (first > 0) throw_if_cancelled(cancelled_);
      visit_lane_gains(node,
                       arcs.subspan(first, std::min<std::size_t>(kBatch, arcs.size() - first)),
                       kByLane + first, so_far, costs(), visit);
    }
  }

  /// Calls `visit(to, move, length)` for each move on foot from a node, unless it is known to be
  /// too narrow.
  template <typename Visit>
  void visit_moves(NodeId node, const Visit& visit) {
    if (!is_lane(node)) {
      for (ArcId id = graph_.first_arc(node); id < graph_.first_arc(node + 1); ++id) {
        const Arc& arc = graph_.arcs()[id];
        if (arc.clearance > least_) visit(arc.to, id, fitted_length(node, id));
      }
    }
    visit_lane_moves(node, visit);
  }
  /// Like visit_moves(), but only for the moves to or from a lane or an end.
  template <typename Visit>
  void visit_lane_moves(NodeId node, const Visit& visit) {
    std::uint32_t move = kByLane;
    for (const LaneArc& arc : lanes_ ? lane_arcs(node) : LaneArcs()) {
      note_end(arc);
      visit(arc.to, move++, arc.length);
      if (move % kBatch == 0) throw_if_cancelled(cancelled_);
    }
  }
  /// What an arc of the level's graph costs: its length, exposure and tolls, and its overlap with
  /// observers' bodies. Infinite if the arc cannot be bent round the barriers.
  [[nodiscard]] float arc_cost(NodeId from, ArcId arc) const;
  /// A move's cost beyond its length. Infinite if a wall or a barrier blocks the move, which is
  /// bent round barriers only if it leads to or from a link.
  [[nodiscard]] float surcharge(NodeId from, std::uint32_t move) const;

  /// Landmarks whose distances are costs: length and exposure, without tolls or barriers. The first
  /// call for these views, body and weight prices every arc. Null if exposure costs nothing.
  [[nodiscard]] std::shared_ptr<const Landmarks> cost_landmarks();

  /// AgentGraph::connectors(), plus connectors to lanes and to the ends of links.
  [[nodiscard]] std::vector<Connector> connectors(const AxisTree& tree, double reach);
  /// The cost of any line that the body can walk.
  [[nodiscard]] float cost(std::span<const Vec2> line) const {
    return static_cast<float>(agent_graph_.cost(line)) + overlap_price(line);
  }

  /// Adds the line of a move on foot, from its last point to its first.
  void trace_back(NodeId from, std::uint32_t move, Polyline& line) const;

 private:
  /// Marks a move by one of a node's lane arcs, whose index is in the other bits.
  static constexpr std::uint32_t kByLane = 1U << 31U;
  static constexpr std::uint32_t kBatch = 32;  ///< The arcs that one bit mask holds.

  // Few arcs lower a cost, and that test predicts poorly, so the arcs are filtered first. The
  // filter knows only the exposures that are cached. So an arc must pass it again once priced, or
  // the search would depend on the cache.
  template <typename Visit>
  void visit_graph_gains(NodeId node, float so_far, const float* costs, const Visit& visit) {
    const ArcId first = graph_.first_arc(node);
    const std::uint32_t count = graph_.first_arc(node + 1) - first;
    const Arc* arcs = graph_.arcs().data() + first;
    const float weight = weight_;
    float* slots = weight > 0 ? context_.exposures.slots(size_class_, node) : nullptr;
    const auto exposure = [&](std::uint32_t i) {
      return slots ? std::atomic_ref(slots[i]).load(std::memory_order_relaxed) : 0;
    };
    const auto may_gain = [&](std::uint32_t i) {
      return so_far + arcs[i].length + weight * exposure(i) < costs[arcs[i].to];
    };
    for (std::uint32_t batch = 0; batch < count; batch += kBatch) {
      std::uint32_t gains = 0;
      for (std::uint32_t i = std::min(count, batch + kBatch); i-- > batch;) {
        gains = 2 * gains + std::uint32_t{may_gain(i)};
      }
      for (; gains != 0; gains &= gains - 1) {
        const std::uint32_t i = batch + std::countr_zero(gains);
        if (arcs[i].clearance <= least_) continue;
        const float seen = exposure(i);
        const float cost = so_far + (plain_ && !std::signbit(seen) ? arcs[i].length + weight * seen
                                                                   : arc_cost(node, first + i));
        if (cost < costs[arcs[i].to] && may_gain(i)) visit(arcs[i].to, cost, first + i);
      }
    }
  }

  template <typename Visit>
  void visit_lane_gains(NodeId node, LaneArcs arcs, std::uint32_t first_move, float so_far,
                        const float* costs, const Visit& visit) {
    const auto exposure = [](const LaneArc& arc) {
      return std::atomic_ref(arc.exposure).load(std::memory_order_relaxed);
    };
    const auto may_gain = [&](const LaneArc& arc) {
      return so_far + arc.length + weight_ * exposure(arc) < costs[arc.to];
    };
    std::uint32_t gains = 0;
    for (std::size_t i = arcs.size(); i-- > 0;)
      gains = 2 * gains + std::uint32_t{may_gain(arcs[i])};
    for (; gains != 0; gains &= gains - 1) {
      const std::uint32_t i = std::countr_zero(gains);
      const LaneArc& arc = arcs[i];
      const float seen = exposure(arc);
      const float cost = so_far + (plain_ && !std::signbit(seen) && seen < LaneArc::kBlocked
                                       ? arc.length + weight_ * seen
                                       : lane_cost(point(node), arc));
      if (cost >= costs[arc.to] || !may_gain(arc)) continue;
      note_end(arc);
      visit(arc.to, cost, first_move + i);
    }
  }

  [[nodiscard]] float fitted_length(NodeId from, ArcId arc) const {
    const FittedGraph& fitted = agent_graph_.fitted();
    return static_cast<float>(
        fitted.straight(from, arc)
            ? distance(fitted.point(from), fitted.point(graph_.arcs()[arc].to))
            : length(line_of(from, arc)));
  }
  [[nodiscard]] LaneArcs lane_arcs(NodeId node) const {
    return is_lane(node) ? lane_links(node).arcs : lanes_->arcs(agent_graph_, node);
  }
  void note_end(const LaneArc& arc) {
    if (arc.lane == nullptr) return;
    if (arc.to - nodes_ >= lane_nodes_.size())
      lane_nodes_.resize(std::size_t{2} * (size() - nodes_));
    lane_nodes_[arc.to - nodes_] = arc.lane;
  }
  /// Every arc on foot in both directions, with its length and exposure as its length.
  [[nodiscard]] Buckets<Arc> priced_arcs();
  void add_link_connectors(const AxisTree& tree, double reach, std::vector<Connector>& ways) const;
  [[nodiscard]] float lane_cost(Vec2 from, const LaneArc& arc) const;
  [[nodiscard]] float overlap_price(std::span<const Vec2> line) const;
  /// The result of either overload is valid until the thread's next call.
  [[nodiscard]] Polyline& line_of(NodeId from, ArcId arc) const;
  [[nodiscard]] Polyline& line_of(Vec2 from, const LaneArc& arc) const;

  const AgentGraph& agent_graph_;
  const QueryContext& context_ = agent_graph_.context();
  const Graph& graph_ = context_.graph;
  NodeId nodes_ = graph_.node_count();
  int size_class_ = agent_graph_.fitted().size_class();
  float weight_ = static_cast<float>(agent_graph_.params().stealth_weight);
  float least_ = static_cast<float>(agent_graph_.params().body.least);
  bool plain_ = context_.nav.plain() && context_.bodies.empty();
  ObserverBodies bodies_;
  const CancelCheck& cancelled_;
  UsableLinks links_;
  std::shared_ptr<const LinkEnds> ends_ = links_.ends();
  NodeId end_count_ = ends_ ? ends_->places().size() : 0;
  bool has_lanes_ = false;
  std::shared_ptr<const LaneGraph> lanes_;   ///< Null if there is neither a lane nor a link.
  std::vector<const LaneNode*> lane_nodes_;  ///< The lane nodes reached so far, by id.
};

}  // namespace skulk
