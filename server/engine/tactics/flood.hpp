#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "server/engine/path/search/search_graph.hpp"
#include "server/engine/path/search/search_tree.hpp"

namespace skulk::tactics {

/// A lazy Dijkstra search: the best ways from a start to everywhere, found cheapest first and only
/// as far as needed. A way's *effort* is its length, with each link counted at its cost. A *stop*
/// is a node of the level's graph, a lane node, or one of a SearchTree's sources.
class Flood {
 public:
  struct Rules {
    bool priced = true;  ///< False: a way costs just its effort.
    bool lanes = false;
    /// Whether a way may pass a node, which may be a lane node. Empty: always.
    std::function<bool(NodeId, double effort)> admits;
    /// An extra cost for each unit of length from a node. Empty: none.
    std::function<double(NodeId, Vec2 point, double effort)> surcharge;
    /// An extra cost for each line except lane arcs, for where nodes are too sparse. Empty: none.
    std::function<double(const Polyline&)> line_surcharge;
    std::optional<Vec2> goal;  ///< If set, this is the only destination that will be queried.
  };

  /// The best way to a place.
  struct Way {
    double cost = 0;
    double effort = 0;
    Origin arrival;
  };

  Flood(const AgentGraph& agent_graph, const Endpoint& start, std::span<const OffMeshArc> link_arcs,
        Rules rules, const CancelCheck& cancelled);
  Flood(const Flood&) = delete;
  Flood& operator=(const Flood&) = delete;

  [[nodiscard]] const AgentGraph& agent_graph() const { return agent_graph_; }
  /// Whether no way is shorter than the straight line.
  [[nodiscard]] bool has_no_shortcut() const { return no_shortcut_; }
  /// Whether the rules have refused a node.
  [[nodiscard]] bool hemmed_in() const { return hemmed_in_; }

  /// Settles one more stop. Returns false if every remaining stop costs `limit` or more.
  bool advance(double limit = kInfinity);
  /// Whether there is nothing left to settle.
  [[nodiscard]] bool is_done() const { return open_.empty(); }
  /// The settled stops, in the order in which they were settled.
  [[nodiscard]] const std::vector<NodeId>& stops() const { return stops_; }
  [[nodiscard]] bool settled(NodeId stop) const { return label(stop).settled; }
  /// Whether a stop is a node of the level's graph.
  [[nodiscard]] bool is_node(NodeId stop) const { return stop < nodes_; }
  [[nodiscard]] static bool is_source(NodeId stop) { return stop >= kFirstSource; }

  // Here and in cost() and effort(), `stop` must be settled.
  [[nodiscard]] Vec2 point(NodeId stop) const;
  [[nodiscard]] double cost(NodeId stop) const { return label(stop).cost; }
  [[nodiscard]] double effort(NodeId stop) const { return label(stop).effort; }
  /// Whether the body can take an arc.
  [[nodiscard]] bool passes(NodeId from, ArcId arc) const;
  /// Calls `visit(other, passes)` for the nodes that are one arc or link away from a node.
  /// `passes()` says whether the body can go that way, and is slow.
  template <typename Visit>
  void visit_next(NodeId node, const Visit& visit) const {
    for (ArcId arc = context_.graph.first_arc(node); arc < context_.graph.first_arc(node + 1);
         ++arc) {
      visit(context_.graph.arcs()[arc].to, [&] { return passes(node, arc); });
    }
    if (first_exits_.empty()) return;
    for (std::uint32_t i = first_exits_[node]; i != 0; i = tree_.exits[i].next) {
      for (const Connector& way : tree_.sources[1 + tree_.exits[i].link_arc].connectors) {
        visit(way.node, [] { return true; });
      }
    }
  }

  /// Advances as far as needed. Returns nullopt if no way costs less than `limit`.
  [[nodiscard]] std::optional<Way> way_to(const Location& place, double limit = kInfinity);
  [[nodiscard]] Route route(const Way& way, const Endpoint& end);

 private:
  struct Label {
    float cost = kFar;
    float effort = 0;
    bool settled = false;
  };
  using Entry = std::pair<float, NodeId>;

  static constexpr NodeId kFirstSource = 1U << 31U;

  [[nodiscard]] std::size_t index_of(NodeId stop) const {
    return is_source(stop) ? stop - kFirstSource : tree_.sources.size() + stop;
  }
  [[nodiscard]] const Label& label(NodeId stop) const { return labels_[index_of(stop)]; }
  [[nodiscard]] std::vector<Connector> connectors(const AxisTree& tree, double reach);
  [[nodiscard]] double direct_cost(const Polyline& line) const;
  /// Grows the arrays to cover the lane nodes built so far.
  void make_room();
  [[nodiscard]] float priority(NodeId stop) const;
  [[nodiscard]] double price(double cost, double effort) const {
    return rules_.priced ? cost : effort;
  }
  /// Offers a way that goes on from a settled stop. Returns whether it is the best so far.
  bool offer(NodeId stop, double cost, double effort, const Origin& origin);
  void expand(NodeId node);
  void expand_graph(NodeId node, double rate);
  void depart(std::uint32_t source);

  const AgentGraph& agent_graph_;
  const QueryContext& context_ = agent_graph_.context();
  Endpoint goal_;  ///< The end of the route that was last requested.
  SearchRequest request_;
  Rules rules_;
  const CancelCheck& cancelled_;
  NodeId nodes_ = context_.graph.node_count();
  bool no_shortcut_ = true;
  bool hemmed_in_ = false;
  SearchGraph graph_;
  std::vector<Label> labels_;  ///< The sources' labels come first.
  std::vector<Origin> origins_;
  SearchTree tree_;
  std::vector<std::uint32_t> first_exits_;  ///< For each node. Empty without link arcs.
  std::vector<AxisTree> departures_;        ///< The axis tree at each settled source.
  std::vector<NodeId> departed_;            ///< The stop of each settled source.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  std::vector<NodeId> stops_;
};

}  // namespace skulk::tactics
