#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "server/engine/nav/graph/open_list.hpp"
#include "server/engine/path/search/backtrace.hpp"
#include "server/engine/path/search/search_graph.hpp"

namespace skulk::tactics {

/// A lazy Dijkstra search: the best ways from a start to everywhere, found cheapest first and only
/// as far as needed. A way's *effort* is its length, with each link counted at its cost. A *stop*
/// is a node of the SearchGraph, or the start.
class Flood {
 public:
  struct Rules {
    bool priced = true;  ///< False: a way costs just its effort.
    bool lanes = false;
    /// Whether a way may pass a node, which may be a lane node but is no end of a link. Empty:
    /// always.
    std::function<bool(NodeId, double effort)> admits;
    /// An extra cost for each unit of length from a node. Empty: none.
    std::function<double(NodeId, Vec2 point, double effort)> surcharge;
    /// An extra cost for each line except the arcs of lanes, for where nodes are too sparse. Empty:
    /// none.
    std::function<double(const Polyline&)> line_surcharge;
    std::optional<Vec2> goal;  ///< If set, this is the only destination that will be queried.
  };

  /// The best way to a place.
  struct Way {
    double cost = 0;
    double effort = 0;
    NodeId stop = kNoNode;  ///< The last stop.
    Polyline rest;          ///< The line on from that stop.
  };

  Flood(const AgentGraph& agent_graph, const Endpoint& start, const UsableLinks& links, Rules rules,
        const CancelCheck& cancelled);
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
  /// Whether a walk begins at a settled stop: at the start, or where a link has led.
  [[nodiscard]] bool begins_walk(NodeId stop) const {
    return stop == kStart || origins_[stop].by == SearchGraph::kByLink;
  }
  /// Whether a settled stop is an end of a link that was reached on foot.
  [[nodiscard]] bool is_entrance(NodeId stop) const {
    return graph_.is_link_end(stop) && !begins_walk(stop);
  }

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
    if (!has_links_) return;
    for (const NodeId other : beyond_links(node)) visit(other, [] { return true; });
  }

  /// Advances as far as needed. Returns nullopt if no way costs less than `limit`.
  [[nodiscard]] std::optional<Way> way_to(const Location& place, double limit = kInfinity);
  [[nodiscard]] Route route(const Way& way, const Endpoint& end) const;

 private:
  struct Label {
    double cost = kInfinity;  ///< A float would lose the steps behind a huge price.
    double effort = 0;
    bool settled = false;
  };
  using Entry = std::pair<double, NodeId>;

  static constexpr NodeId kStart = kFirstSource;

  [[nodiscard]] std::size_t index_of(NodeId stop) const { return stop == kStart ? 0 : 1 + stop; }
  [[nodiscard]] const Label& label(NodeId stop) const { return labels_[index_of(stop)]; }
  [[nodiscard]] std::vector<Connector> connectors(const AxisTree& tree);
  [[nodiscard]] double direct_cost(const Polyline& line) const;
  /// Grows the arrays to cover the lane nodes built so far.
  void make_room();
  [[nodiscard]] double priority(NodeId stop) const;
  [[nodiscard]] double price(double cost, double effort) const {
    return rules_.priced ? cost : effort;
  }
  /// Offers a way that goes on from a settled stop.
  void offer(NodeId stop, double cost, double effort, const Origin& origin);
  void expand(NodeId node);
  void expand_graph(NodeId node, double rate);
  void depart();
  [[nodiscard]] double rate_at(NodeId stop) const;
  /// The nodes of the level's graph that are one link beyond such a node.
  [[nodiscard]] std::vector<NodeId> beyond_links(NodeId node) const;

  const AgentGraph& agent_graph_;
  const QueryContext& context_ = agent_graph_.context();
  Endpoint start_;
  AxisTree around_start_;
  Rules rules_;
  const CancelCheck& cancelled_;
  NodeId nodes_ = context_.graph.node_count();
  bool has_links_, no_shortcut_;
  bool hemmed_in_ = false;
  mutable SearchGraph graph_;  ///< Reading a node's arcs notes the lanes that they lead to.
  std::vector<Label> labels_;  ///< The start's label comes first.
  std::vector<Origin> origins_;
  std::vector<Connector> start_ways_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
  std::vector<NodeId> stops_;
};

}  // namespace skulk::tactics
