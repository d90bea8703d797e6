#include "server/engine/path/search/link_entrances.hpp"

#include <cmath>

namespace skulk {

LinkEntrances::LinkEntrances(const AgentGraph& agent_graph, std::span<const OffMeshArc> link_arcs,
                             const CancelCheck& cancelled)
    : link_arcs_(link_arcs), visited_arcs_(link_arcs.size()) {
  constexpr std::uint32_t kArcsPerPoll = 1024;
  const Graph& graph = agent_graph.context().graph;
  const double reach = AgentGraph::kNarrowReach * graph.spacing();
  Box all;
  for (const OffMeshArc& link_arc : link_arcs) all.add(link_arc.from.place.point);
  all = all.grown(reach);
  grid_ = Grid::covering(all, std::max(2 * reach, all.longer_side() / std::sqrt(link_arcs.size())));
  visited_cells_.resize(grid_.size());

  std::vector<Buckets<std::uint32_t>::Entry> entries;
  for (std::uint32_t arc = 0; arc < link_arcs.size(); ++arc) {
    if (arc % kArcsPerPoll == 0) throw_if_cancelled(cancelled);
    const Location& place = link_arcs[arc].from.place;
    // The connectors along the axis may lead to backbone nodes beyond the reach.
    Box nodes = Box{place.point, place.point}.grown(reach);
    const AxisTree tree = agent_graph.tree_at(place);
    for (std::size_t step = 0; step < tree.size(); ++step) {
      if (const NodeId node = graph.node_of(tree.vertex(step)); node != kNoNode)
        nodes.add(graph.point(node));
    }
    grid_.visit_box(nodes, [&](int cell) {
      entries.emplace_back(cell, arc);
      return true;
    });
  }
  cell_arcs_ = {static_cast<std::size_t>(grid_.size()), entries};
}

}  // namespace skulk
