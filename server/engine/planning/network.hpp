#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "server/engine/planning/axis_tree.hpp"
#include "server/engine/planning/cost_field.hpp"

namespace skulk {

/// A way between a place and a node of the graph.
struct Connector {
  NodeId node = kNoNode;
  Vec2 point;    ///< Where the body passes the node.
  Polyline via;  ///< The points between them, from the place; none if it is straight.
  float cost = 0;
};

/// The graph as one traveller finds it: fitted to its size, bent round its barriers, and with ways
/// on and off at any place where the body fits.
class Network {
 public:
  /// In spacings: how far a straight connector may go.
  static constexpr double kWideReach = 2.2;
  static constexpr double kNarrowReach = 1.3;

  Network(const Scene& scene, const Traveller& traveller);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Traveller& traveller() const { return traveller_; }
  [[nodiscard]] const FittedGraph& fitted() const { return fitted_; }

  /// What an arc that is wide enough costs, given what it would on plain ground. Infinite if a
  /// barrier is in the way.
  [[nodiscard]] double arc_cost(NodeId from, ArcId arc, double usual) const;
  /// Adds the line of an arc whose cost is finite, from its last point to its first.
  void trace_back(NodeId from, ArcId arc, Polyline& line) const;

  [[nodiscard]] AxisTree tree_at(const Location& place) const {
    return {scene_, traveller_.body, place};
  }

  /// Straight ways to the nodes near a tree's root, and ways along the tree to the nearest nodes of
  /// the backbone, which a body that can reach the backbone at all can always take. With `wanted`,
  /// only to the nodes that it allows.
  [[nodiscard]] std::vector<Connector> connectors(
      const AxisTree& tree, double reach, const std::function<bool(NodeId)>& wanted = {}) const;

  /// A line from a tree's root that passes no node, if `to` is near or the tree is off the graph.
  [[nodiscard]] std::optional<Polyline> direct(const AxisTree& tree, const Location& to) const;

  /// As the search prices it.
  [[nodiscard]] double cost(std::span<const Vec2> line) const;

 private:
  /// Bends a line that fits between the walls round the barriers, if it can.
  [[nodiscard]] bool gets_along(Polyline& line) const;

  const Scene& scene_;
  Traveller traveller_;  ///< Without its preferred clearance, which does not choose routes.
  CostField field_;
  const FittedGraph& fitted_;
};

}  // namespace skulk
