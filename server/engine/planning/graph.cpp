#include "server/engine/planning/graph.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/planning/node_grid.hpp"

namespace skulk {

Graph::Graph(const CorridorMap& corridors, double spacing, const CancelCheck& cancelled)
    : Graph(lay_out_graph(corridors, spacing, {}, {}, cancelled), spacing) {}

Graph::Graph(const Graph& before, const CorridorMap& corridors, const AxisEdit& edit,
             const CancelCheck& cancelled)
    : Graph(lay_out_graph(corridors, before.spacing_, before.layout_, edit, cancelled),
            before.spacing_) {}

Graph::Graph(GraphLayout layout, double spacing) : spacing_(spacing), layout_(std::move(layout)) {
  points_.reserve(layout_.nodes.size());
  feet_.reserve(layout_.nodes.size());
  for (const GraphLayout::Node& node : layout_.nodes) {
    points_.push_back(node.point);
    feet_.push_back(node.foot);
  }
  grid_ = Grid::covering(points_.empty() ? Box{{}, {}} : Box::around(points_), 2 * spacing);
  cell_nodes_ = nodes_by_cell(grid_, layout_.nodes);
  pack_arcs();
  pack_vias();
  find_page_boxes();
}

void Graph::pack_arcs() {
  arcs_ = Buckets<Arc>(node_count(), [&](const auto& add) {
    const auto add_edge = [&](const GraphLayout::Edge& edge, double size) {
      add(edge.from, {edge.to, static_cast<float>(size), edge.clearance});
      add(edge.to, {edge.from, static_cast<float>(size), edge.clearance});
    };
    for (const GraphLayout::Piece& piece : layout_.pieces) {
      double size = 0;
      Vec2 at = points_[piece.from];
      for (const Vec2 next : layout_.via(piece)) size += distance(std::exchange(at, next), next);
      add_edge(piece, size + distance(at, points_[piece.to]));
    }
    for (const GraphLayout::Edge& edge : layout_.straight_edges) {
      add_edge(edge, distance(points_[edge.from], points_[edge.to]));
    }
  });
}

// A node's first arcs are those of its pieces, in their order.
void Graph::pack_vias() {
  via_ids_.resize(arcs().size());
  std::vector<std::uint32_t> passed(node_count());
  std::uint32_t id = 0;
  vias_.end_key();
  for (const GraphLayout::Piece& piece : layout_.pieces) {
    for (const bool forward : {true, false}) {
      const NodeId from = forward ? piece.from : piece.to;
      const ArcId arc = first_arc(from) + passed[from]++;
      if (piece.via_count == 0) continue;
      for (const Vec2 place : layout_.via(piece)) vias_.add(place);
      const std::span<Vec2> via = vias_.end_key();
      if (!forward) std::ranges::reverse(via);
      via_ids_[arc] = ++id;
    }
  }
}

void Graph::find_page_boxes() {
  for (NodeId first = 0; first < node_count(); first += kPageNodes) {
    const NodeId end = std::min<NodeId>(first + kPageNodes, node_count());
    Box box = Box::around(std::span(points_).subspan(first, end - first));
    for (ArcId arc = first_arc(first); arc < first_arc(end); ++arc)
      box.add(points_[arcs()[arc].to]);
    page_boxes_.push_back(box);
  }
  for (const GraphLayout::Piece& piece : layout_.pieces) {
    const Box box = Box::around(layout_.via(piece));
    for (const NodeId end : {piece.from, piece.to}) page_boxes_[end / kPageNodes].add_box(box);
  }
}

}  // namespace skulk
