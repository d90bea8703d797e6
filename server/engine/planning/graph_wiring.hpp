#pragma once

#include <span>

#include "server/engine/planning/graph_layout.hpp"

namespace skulk {

/// Joins a layout's near nodes by straight edges, and lists those that it rewires.
///
/// It keeps the `old_edges` that are out of reach of the `changed` boxes, which hold all new
/// half-cells and all nodes that came or went. `new_ids` are those of the old edges' ends.
void add_straight_edges(const CorridorMap& corridors, double spacing,
                        std::span<const GraphLayout::Edge> old_edges,
                        std::span<const NodeId> new_ids, std::span<const Box> changed,
                        GraphLayout& layout, const CancelCheck& cancelled);

}  // namespace skulk
