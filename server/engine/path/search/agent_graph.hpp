#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "server/engine/path/cost/cost_field.hpp"
#include "server/engine/path/search/axis_tree.hpp"
#include "server/engine/visibility/near_views.hpp"

namespace skulk {

/// A connection between an arbitrary position and a node of the graph.
struct Connector {
  /// The whole line, from the position to the node.
  [[nodiscard]] Polyline line_from(Vec2 position) const {
    Polyline line{position};
    line.insert(line.end(), via.begin(), via.end());
    line.push_back(point);
    return line;
  }

  NodeId node = kNoNode;
  Vec2 point;    ///< Where the body passes the node.
  Polyline via;  ///< The points from the position to the node, exclusive; none if straight.
  float cost = 0;
};

/// The graph for one agent: fitted to the agent's size, bent round its barriers, and with
/// connectors to any place where its body fits.
class AgentGraph {
 public:
  /// In spacings: how far a straight connector may go.
  static constexpr double kWideReach = 2.2;

  AgentGraph(const QueryContext& context, const AgentParams& params);

  [[nodiscard]] const QueryContext& context() const { return context_; }
  [[nodiscard]] const AgentParams& params() const { return params_; }
  [[nodiscard]] const FittedGraph& fitted() const { return fitted_; }

  /// The cost of an arc that is wide enough. `usual` is its cost without tolls or barriers.
  /// Infinite if a barrier blocks the arc.
  [[nodiscard]] double arc_cost(NodeId from, ArcId arc, double usual) const;
  /// Like arc_cost(), for any line that fits between the walls.
  [[nodiscard]] double line_cost(const Polyline& line, double usual) const;

  /// The cost of an arc without tolls or barriers, from the visibility map.
  [[nodiscard]] float usual_cost(NodeId from, ArcId arc) const;

  /// Adds the line of an arc whose cost is finite, from its last point to its first.
  void trace_back(NodeId from, ArcId arc, Polyline& line) const;

  [[nodiscard]] AxisTree tree_at(const Location& place) const {
    return {context_, params_.body, place};
  }

  /// Straight connectors to the nodes near a tree's root, plus connectors along the tree to the
  /// nearest backbone nodes. A body that can reach the backbone at all can take the latter. If
  /// `wanted` is set, only the nodes that it accepts are connected.
  [[nodiscard]] std::vector<Connector> connectors(
      const AxisTree& tree, double reach, const std::function<bool(NodeId)>& wanted = {}) const;

  /// A line from a tree's root that passes no node, if `to` is near or the tree is off the graph.
  [[nodiscard]] std::optional<Polyline> direct(const AxisTree& tree, const Location& to) const;

  /// The exact cost of a line, without the penalty for overlapping observers.
  [[nodiscard]] double cost(std::span<const Vec2> line) const;
  /// The views that cost the agent anything in a box. Valid until the thread's next call.
  [[nodiscard]] const NearViews& views_in(const Box& box) const;

  /// Bends a line that fits between the walls round the barriers. Returns false if that fails.
  [[nodiscard]] bool gets_along(Polyline& line) const;

 private:
  [[nodiscard]] double cost(std::span<const Vec2> line, const NearViews& views) const;

  const QueryContext& context_;
  AgentParams params_;  ///< Without the preferred clearance, which does not affect route choice.
  const FittedGraph& fitted_;
};

}  // namespace skulk
