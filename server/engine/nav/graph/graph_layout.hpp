#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/nav/medial_axis/corridor_map.hpp"

namespace skulk {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = ~0U;

/// In spacings: the longest straight edge off the backbone.
inline constexpr double kEdgeReach = 2.3;

/// The nodes and edges of a CM-Plus graph, in the form used to build and repair it.
struct GraphLayout {
  struct Node {
    Vec2 point;
    double clearance = 0;
    Vec2 foot;                  ///< The nearest wall point.
    EdgeId half_cell = kGone;   ///< The half-cell that contains the node; kGone for an axis vertex.
    NodeId formerly = kNoNode;  ///< The node's id in the previous layout.
  };
  struct Edge {
    NodeId from = 0;
    NodeId to = 0;
    float clearance = 0;  ///< A lower bound on the clearance along the edge.
  };
  /// An edge that stands for a stretch of the medial axis.
  struct Piece : Edge {
    std::uint32_t via_start = 0;
    std::uint32_t via_count = 0;
  };

  /// The points between a piece's nodes; none if it is straight.
  [[nodiscard]] std::span<const Vec2> via(const Piece& piece) const {
    return std::span(vias).subspan(piece.via_start, piece.via_count);
  }

  std::vector<Node> nodes;  ///< Nearby nodes have close ids.
  std::vector<Piece> pieces;
  /// The non-backbone edges between two rewired nodes. All other pairs keep their previous edges.
  /// Graph clears this list after packing it.
  std::vector<Edge> straight_edges;
  std::vector<Vec2> vias;
  std::vector<NodeId> vertex_nodes;        ///< For each vertex of the axis, its node or kNoNode.
  std::vector<std::uint32_t> edge_pieces;  ///< For each edge pair of the axis, its piece or kGone.
  std::vector<NodeId> rewired;  ///< Sorted. Includes the ends of removed and added edges.
  std::vector<NodeId> new_ids;  ///< For each node of the previous layout, its new id or kNoNode.
};

/// The greatest float that is not above a clearance.
inline float rounded_down(double clearance) {
  const auto near = static_cast<float>(clearance);
  return near > clearance ? std::nextafter(near, 0.0F) : near;
}

/// Lays a graph over a corridor map. One graph serves every agent radius.
///
/// The backbone is the medial axis without the twigs that run into corners, so it passes through
/// every gap that any body can. More nodes lie along the walls, where shadows are, and on the
/// spokes at about every `spacing`. Straight edges join nearby nodes.
///
/// Reuses every part of `before` that is still valid after `edit`, which led to this map. Both are
/// empty for a first build.
[[nodiscard]] GraphLayout lay_out_graph(const CorridorMap& corridors, double spacing,
                                        const GraphLayout& before, const AxisEdit& edit,
                                        const CancelCheck& cancelled);

}  // namespace skulk
