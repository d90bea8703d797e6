#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "server/engine/core/buckets.hpp"
#include "server/engine/core/once.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/nav/graph/graph_layout.hpp"

namespace skulk {

/// An index into all of a graph's arcs.
using ArcId = std::uint32_t;

/// One direction of an edge.
struct Arc {
  NodeId to = 0;
  float length = 0;
  float clearance = 0;  ///< Rounded down.
};

/// The CM-Plus graph, packed for searching. Immutable. Nearby nodes have close ids.
class Graph {
 public:
  static constexpr NodeId kPageNodes = 64;

  Graph(const CorridorMap& corridors, double spacing, const CancelCheck& cancelled = {});
  /// Repairs `before`. `edit` leads from its corridor map to `corridors`. Cost: O(n) to copy the
  /// unchanged parts.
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

  /// A node's arcs are the range [first_arc(node), first_arc(node + 1)).
  [[nodiscard]] ArcId first_arc(NodeId node) const { return arcs_.start(node); }
  [[nodiscard]] const std::vector<Arc>& arcs() const { return arcs_.items(); }
  [[nodiscard]] const Buckets<Arc>& arcs_by_node() const { return arcs_; }
  /// The points between an arc's nodes; none if it is straight.
  [[nodiscard]] std::span<const Vec2> via(NodeId from, ArcId arc) const {
    const std::uint32_t key = piece_arcs_.start(from) + (arc - first_arc(from));
    return key < piece_arcs_.start(from + 1) ? vias_[key] : std::span<const Vec2>();
  }

  [[nodiscard]] std::size_t edge_count() const { return arcs().size() / 2; }
  /// One of an edge's arcs, and the node that it leaves. The first call builds the list of edges.
  [[nodiscard]] std::pair<NodeId, ArcId> edge(std::size_t index) const;

  /// For each page of kPageNodes consecutive nodes, the bounds of their arcs.
  [[nodiscard]] const std::vector<Box>& page_boxes() const { return page_boxes_; }

  /// Calls `visit(node)` for each node within `reach` of a point.
  template <typename Visit>
  void visit_nodes_near(Vec2 place, double reach, const Visit& visit) const {
    grid_.visit_box(Box{place, place}.grown(reach), [&](int cell) {
      // Filtered in branchless batches, because the distance test predicts poorly.
      std::array<NodeId, 16> near;
      for (std::span<const NodeId> rest = cell_nodes_[cell]; !rest.empty();) {
        std::size_t count = 0;
        const std::span batch = rest.first(std::min(rest.size(), near.size()));
        for (const NodeId node : batch) {
          near[count] = node;
          count += std::size_t{squared(points_[node] - place) < squared(reach)};
        }
        for (const NodeId node : std::span(near).first(count)) visit(node);
        rest = rest.subspan(batch.size());
      }
      return true;
    });
  }

 private:
  /// `before` is null for a first build.
  Graph(GraphLayout layout, double spacing, const Graph* before, const CancelCheck& cancelled);

  void pack_pieces();
  void pack_arcs(const Graph* before, const CancelCheck& cancelled);
  /// Copies the arcs of the nodes in [first, end), none of which was rewired.
  void copy_arcs(const Graph& before, NodeId first, NodeId end);
  /// `id` is an item of `piece_arcs_`.
  [[nodiscard]] Arc piece_arc(std::uint32_t id) const;
  /// A node's arcs that are not backbone pieces.
  [[nodiscard]] std::span<const Arc> straight_arcs(NodeId node) const;
  void find_page_boxes();

  double spacing_;
  GraphLayout layout_;
  std::vector<Vec2> points_, feet_;
  Buckets<Arc> arcs_;
  /// Each node's backbone arcs, which come first: 2 * piece index, plus 1 if walked backwards.
  Buckets<std::uint32_t> piece_arcs_;
  Buckets<Vec2> vias_;  ///< The via points of each item of `piece_arcs_`.
  std::vector<Box> page_boxes_;
  Grid grid_;
  Buckets<NodeId> cell_nodes_;
  Once<std::vector<std::pair<NodeId, ArcId>>> edges_;
};

}  // namespace skulk
