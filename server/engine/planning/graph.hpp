#pragma once

#include <span>
#include <vector>

#include "server/engine/core/buckets.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/planning/graph_layout.hpp"

namespace skulk {

/// An index into all of a graph's arcs.
using ArcId = std::uint32_t;

/// One direction of an edge.
struct Arc {
  NodeId to = 0;
  float length = 0;
  float clearance = 0;  ///< Rounded down.
};

/// The CM-Plus graph, packed for searching. Immutable. Nodes that are near have near ids.
class Graph {
 public:
  static constexpr NodeId kPageNodes = 64;

  Graph(const CorridorMap& corridors, double spacing, const CancelCheck& cancelled = {});
  /// `edit` led from the map of `before` to this one. Cost: O(n) to copy what stays.
  Graph(const Graph& before, const CorridorMap& corridors, const AxisEdit& edit,
        const CancelCheck& cancelled = {});

  [[nodiscard]] double spacing() const { return spacing_; }
  [[nodiscard]] std::size_t node_count() const { return points_.size(); }
  [[nodiscard]] Vec2 point(NodeId node) const { return points_[node]; }
  /// The nearest wall point.
  [[nodiscard]] Vec2 foot(NodeId node) const { return feet_[node]; }
  /// kNoNode if the vertex of the medial axis is not a node.
  [[nodiscard]] NodeId node_of(VertexId vertex) const { return layout_.vertex_nodes[vertex]; }

  [[nodiscard]] const GraphLayout& layout() const { return layout_; }

  /// A node's arcs are those from its first to the next node's first.
  [[nodiscard]] ArcId first_arc(NodeId node) const { return arcs_.start(node); }
  [[nodiscard]] const std::vector<Arc>& arcs() const { return arcs_.items(); }
  /// The points between an arc's nodes; none if it is straight.
  [[nodiscard]] std::span<const Vec2> via(ArcId arc) const { return vias_[via_ids_[arc]]; }

  /// For each kPageNodes nodes in a row, the box round their arcs.
  [[nodiscard]] const std::vector<Box>& page_boxes() const { return page_boxes_; }

  /// Calls `visit(node)` for each node within `reach` of a point.
  template <typename Visit>
  void visit_nodes_near(Vec2 place, double reach, const Visit& visit) const {
    grid_.visit_box(Box{place, place}.grown(reach), [&](int cell) {
      for (const NodeId node : cell_nodes_[cell]) {
        if (squared(points_[node] - place) < squared(reach)) visit(node);
      }
      return true;
    });
  }

 private:
  Graph(GraphLayout layout, double spacing);

  void pack_arcs();
  void pack_vias();
  void find_page_boxes();

  double spacing_;
  GraphLayout layout_;
  std::vector<Vec2> points_, feet_;
  Buckets<Arc> arcs_;
  std::vector<std::uint32_t> via_ids_;  ///< For each arc; 0 for the empty list.
  Buckets<Vec2> vias_;
  std::vector<Box> page_boxes_;
  Grid grid_;
  Buckets<NodeId> cell_nodes_;
};

}  // namespace skulk
