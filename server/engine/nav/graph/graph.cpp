#include "server/engine/nav/graph/graph.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/nav/graph/node_grid.hpp"

namespace skulk {

Graph::Graph(const CorridorMap& corridors, double spacing, const CancelCheck& cancelled)
    : Graph(lay_out_graph(corridors, spacing, {}, {}, cancelled), spacing, nullptr, cancelled) {}

Graph::Graph(const Graph& before, const CorridorMap& corridors, const AxisEdit& edit,
             const CancelCheck& cancelled)
    : Graph(lay_out_graph(corridors, before.spacing_, before.layout_, edit, cancelled),
            before.spacing_, &before, cancelled) {}

Graph::Graph(GraphLayout layout, double spacing, const Graph* before, const CancelCheck& cancelled)
    : spacing_(spacing), layout_(std::move(layout)) {
  points_.reserve(layout_.nodes.size());
  feet_.reserve(layout_.nodes.size());
  for (const GraphLayout::Node& node : layout_.nodes) {
    points_.push_back(node.point);
    feet_.push_back(node.foot);
  }
  grid_ = Grid::covering(points_.empty() ? Box{{}, {}} : Box::around(points_), 2 * spacing);
  cell_nodes_ = nodes_by_cell(grid_, layout_.nodes);
  pack_pieces();
  pack_arcs(before, cancelled);
  throw_if_cancelled(cancelled);
  find_page_boxes();
}

void Graph::pack_pieces() {
  piece_arcs_ = Buckets<std::uint32_t>(node_count(), [&](const auto& add) {
    for (std::uint32_t piece = 0; piece < layout_.pieces.size(); ++piece) {
      add(layout_.pieces[piece].from, 2 * piece);
      add(layout_.pieces[piece].to, 2 * piece + 1);
    }
  });
  vias_.reserve(piece_arcs_.items().size(), 2 * layout_.vias.size());
  for (const std::uint32_t id : piece_arcs_.items()) {
    for (const Vec2 place : layout_.via(layout_.pieces[id / 2])) vias_.add(place);
    const std::span<Vec2> via = vias_.end_key();
    if (via.size() > 1 && id % 2 != 0) std::ranges::reverse(via);
  }
}

void Graph::pack_arcs(const Graph* before, const CancelCheck& cancelled) {
  const Buckets<Arc> fresh(node_count(), [&](const auto& add) {
    std::size_t added = 0;
    for (const GraphLayout::Edge& edge : layout_.straight_edges) {
      poll_at(added++, cancelled);
      const auto size = static_cast<float>(distance(points_[edge.from], points_[edge.to]));
      add(edge.from, {edge.to, size, edge.clearance});
      add(edge.to, {edge.from, size, edge.clearance});
    }
  });
  layout_.straight_edges = std::vector<GraphLayout::Edge>();
  std::vector<std::uint8_t> rewired(node_count());
  for (const NodeId node : layout_.rewired) rewired[node] = 1;

  const std::size_t old_count =
      before == nullptr ? 0 : before->arcs().size() - before->piece_arcs_.items().size();
  arcs_.reserve(node_count(), piece_arcs_.items().size() + old_count + fresh.items().size());
  NodeId copied = 0;
  for (const NodeId node : layout_.rewired) {
    poll_at(node, cancelled);
    if (before != nullptr) copy_arcs(*before, std::exchange(copied, node + 1), node);
    for (const std::uint32_t id : piece_arcs_[node]) arcs_.add(piece_arc(id));
    const NodeId formerly = layout_.nodes[node].formerly;
    if (before != nullptr && formerly != kNoNode) {
      for (Arc arc : before->straight_arcs(formerly)) {
        arc.to = layout_.new_ids[arc.to];
        if (arc.to != kNoNode && rewired[arc.to] == 0) arcs_.add(arc);
      }
    }
    for (const Arc& arc : fresh[node]) arcs_.add(arc);
    arcs_.end_key();
  }
  if (before != nullptr) copy_arcs(*before, copied, node_count());
}

// Copies runs of nodes that were also consecutive before, short enough to stay in the cache.
void Graph::copy_arcs(const Graph& before, NodeId first, NodeId end) {
  const std::span<const GraphLayout::Node> nodes = layout_.nodes;
  while (first < end) {
    const NodeId formerly = nodes[first].formerly;
    if (formerly == kNoNode) {  // The node is new and has no edge.
      arcs_.end_key();
      ++first;
      continue;
    }
    const NodeId most = std::min(end - first, kPageNodes);
    NodeId count = 1;
    while (count < most && nodes[first + count].formerly == formerly + count) ++count;
    for (Arc& arc : arcs_.add_keys(before.arcs_, formerly, formerly + count))
      arc.to = layout_.new_ids[arc.to];
    first += count;
  }
}

Arc Graph::piece_arc(std::uint32_t id) const {
  const GraphLayout::Piece& piece = layout_.pieces[id / 2];
  double size = 0;
  Vec2 at = points_[piece.from];
  for (const Vec2 next : layout_.via(piece)) size += distance(std::exchange(at, next), next);
  size += distance(at, points_[piece.to]);
  return {id % 2 == 0 ? piece.to : piece.from, static_cast<float>(size), piece.clearance};
}

std::span<const Arc> Graph::straight_arcs(NodeId node) const {
  return arcs_[node].subspan(piece_arcs_[node].size());
}

void Graph::find_page_boxes() {
  for (NodeId first = 0; first < node_count(); first += kPageNodes) {
    const std::size_t count = std::min<std::size_t>(kPageNodes, node_count() - first);
    page_boxes_.push_back(
        Box::around(std::span(points_).subspan(first, count)).grown(kEdgeReach * spacing_));
  }
  for (const GraphLayout::Piece& piece : layout_.pieces) {
    Box box = box_of({points_[piece.from], points_[piece.to]});
    for (const Vec2 place : layout_.via(piece)) box.add(place);
    for (const NodeId end : {piece.from, piece.to}) page_boxes_[end / kPageNodes].add_box(box);
  }
}

std::pair<NodeId, ArcId> Graph::edge(std::size_t index) const {
  return edges_.get([&] {
    std::vector<std::pair<NodeId, ArcId>> edges;
    edges.reserve(edge_count());
    for (NodeId node = 0; node < node_count(); ++node) {
      for (ArcId arc = first_arc(node); arc < first_arc(node + 1); ++arc) {
        if (node < arcs()[arc].to) edges.emplace_back(node, arc);
      }
    }
    return edges;
  })[index];
}

}  // namespace skulk
