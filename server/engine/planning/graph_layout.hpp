#pragma once

#include <cstdint>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/corridor/corridor_map.hpp"

namespace skulk {

using NodeId = std::uint32_t;
inline constexpr NodeId kNoNode = ~0U;

/// The nodes and edges of a CM-Plus graph, before they are packed for searching.
struct GraphLayout {
  struct Node {
    Vec2 point;
    double clearance = 0;
    Vec2 foot;  ///< The nearest wall point.
  };
  struct Edge {
    NodeId from = 0;
    NodeId to = 0;
    double clearance = 0;  ///< At most that of its line.
    Polyline via;          ///< The points between its nodes, if it follows the medial axis.
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<NodeId> vertex_nodes;  ///< For each vertex of the axis, its node or kNoNode.
};

/// Lays a graph over a corridor map, the same for every radius.
///
/// Its backbone is the medial axis without the twigs that run down into corners, so it goes
/// through every gap that any body can. More nodes lie along the walls, where shadows are, and on
/// the spokes at about every `spacing`. Straight edges join near nodes.
[[nodiscard]] GraphLayout lay_out_graph(const CorridorMap& corridors, double spacing,
                                        const CancelCheck& cancelled);

}  // namespace skulk
