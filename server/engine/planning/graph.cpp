#include "server/engine/planning/graph.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// In spacings: the side of the squares whose nodes get consecutive ids.
constexpr double kBlockSide = 8;

float rounded_down(double value) {
  const auto near = static_cast<float>(value);
  return near > value ? std::nextafter(near, 0.0F) : near;
}

Buckets<NodeId> by_cell(const Grid& grid, const std::vector<Vec2>& points) {
  std::vector<Buckets<NodeId>::Entry> entries;
  for (NodeId node = 0; node < points.size(); ++node) {
    entries.emplace_back(grid.index_at(points[node]), node);
  }
  return {static_cast<std::size_t>(grid.size()), entries};
}

}  // namespace

Graph::Graph(const CorridorMap& corridors, double spacing, const CancelCheck& cancelled)
    : spacing_(spacing) {
  GraphLayout layout = lay_out_graph(corridors, spacing, cancelled);
  for (const GraphLayout::Node& node : layout.nodes) points_.push_back(node.point);
  const Box box = points_.empty() ? Box{{}, {}} : Box::around(points_);

  const Buckets<NodeId> blocks = by_cell(Grid::covering(box, kBlockSide * spacing), points_);
  std::vector<NodeId> new_ids(points_.size());
  for (NodeId node = 0; node < points_.size(); ++node) {
    new_ids[blocks.items()[node]] = node;
    points_[node] = layout.nodes[blocks.items()[node]].point;
    feet_.push_back(layout.nodes[blocks.items()[node]].foot);
  }
  vertex_nodes_ = std::move(layout.vertex_nodes);
  for (NodeId& node : vertex_nodes_) node = node == kNoNode ? kNoNode : new_ids[node];
  grid_ = Grid::covering(box, 2 * spacing);
  cell_nodes_ = by_cell(grid_, points_);

  std::vector<Buckets<Arc>::Entry> arcs;
  std::vector<Buckets<std::uint32_t>::Entry> via_ids;
  std::vector<Buckets<Vec2>::Entry> vias;
  arcs.reserve(2 * layout.edges.size());
  via_ids.reserve(2 * layout.edges.size());
  std::uint32_t via_count = 1;
  for (GraphLayout::Edge& edge : layout.edges) {
    NodeId from = new_ids[edge.from];
    NodeId to = new_ids[edge.to];
    const double size = edge.via.empty()
                            ? distance(points_[from], points_[to])
                            : distance(points_[from], edge.via.front()) + length(edge.via) +
                                  distance(edge.via.back(), points_[to]);
    for (int way = 0; way < 2; ++way) {
      arcs.push_back({from, {to, static_cast<float>(size), rounded_down(edge.clearance)}});
      via_ids.emplace_back(from, edge.via.empty() ? 0 : via_count++);
      for (const Vec2 place : edge.via) vias.emplace_back(via_ids.back().second, place);
      std::swap(from, to);
      std::ranges::reverse(edge.via);
    }
  }
  arcs_ = {points_.size(), arcs};
  via_ids_ = Buckets<std::uint32_t>(points_.size(), via_ids).items();
  vias_ = {via_count, vias};
  page_boxes_.resize((node_count() + kPageNodes - 1) / kPageNodes);
  for (NodeId node = 0; node < node_count(); ++node) {
    Box& page = page_boxes_[node / kPageNodes];
    page.add(points_[node]);
    for (ArcId arc = first_arc(node); arc < first_arc(node + 1); ++arc) {
      const NodeId to = arcs_.items()[arc].to;
      page.add(points_[to]);
      for (const Vec2 place : via(arc)) page.add(place);
      if (to > node) edge_arcs_.push_back(arc);
    }
  }
}

Polyline Graph::edge_line(std::size_t edge) const {
  const ArcId arc = edge_arcs_[edge];
  NodeId low = 0;
  for (NodeId high = node_count(); high - low > 1;) {
    const NodeId middle = (low + high) / 2;
    (first_arc(middle) <= arc ? low : high) = middle;
  }
  Polyline line{points_[low]};
  line.insert(line.end(), via(arc).begin(), via(arc).end());
  line.push_back(points_[arcs()[arc].to]);
  return line;
}

}  // namespace skulk
