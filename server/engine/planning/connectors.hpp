#pragma once

#include <optional>
#include <vector>

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// A way between an end of a query and a node of the graph.
struct Connector {
  NodeId node = kNoNode;
  Polyline via;  ///< The points between them, from the end; none if it is straight.
  float length = 0;
  float cost = 0;
};

/// Straight links to the nodes near an end, and links along the medial axis to the nearest nodes
/// of the backbone, which a body that can reach the backbone at all can always take.
[[nodiscard]] std::vector<Connector> link_to_graph(const Scene& scene, const FittedGraph& fitted,
                                                   const Traveller& traveller, const Location& end);

/// A line by way of the medial axis between two places that the body can get between without
/// passing a node.
[[nodiscard]] std::optional<Polyline> link_directly(const Scene& scene, const Body& body,
                                                    const Location& start, const Location& goal);

}  // namespace skulk
