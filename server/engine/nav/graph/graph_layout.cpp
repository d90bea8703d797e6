#include "server/engine/nav/graph/graph_layout.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/nav/graph/backbone.hpp"
#include "server/engine/nav/graph/graph_rows.hpp"
#include "server/engine/nav/graph/graph_wiring.hpp"
#include "server/engine/nav/graph/node_grid.hpp"

namespace skulk {
namespace {

/// In spacings: the side of the squares whose nodes get consecutive ids.
constexpr double kBlockSide = 8;

class LayoutBuilder {
 public:
  LayoutBuilder(const CorridorMap& corridors, double spacing, const GraphLayout& before,
                const AxisEdit& edit)
      : corridors_(corridors),
        spacing_(spacing),
        before_(before),
        edit_(edit),
        backbone_(corridors, spacing, layout_) {}

  GraphLayout build(const CancelCheck& cancelled) && {
    keep_nodes();
    throw_if_cancelled(cancelled);
    lay_backbone(cancelled);
    throw_if_cancelled(cancelled);
    add_row_nodes(corridors_, spacing_, edit_.first_new_edge, layout_.nodes, cancelled);
    sort_nodes();
    throw_if_cancelled(cancelled);
    add_straight_edges(corridors_, spacing_, changed_, layout_, cancelled);
    throw_if_cancelled(cancelled);
    return std::move(layout_);
  }

 private:
  /// A node survives if its half-cell does, or if its vertex stays on the backbone.
  void keep_nodes() {
    layout_.nodes.reserve(before_.nodes.size() * 9 / 8);
    layout_.new_ids.assign(before_.nodes.size(), kNoNode);
    // The last entry takes the vertices without a node, which saves a branch.
    const NodeId spare = before_.nodes.size();
    std::vector<VertexId> vertices(spare + 1, kGone);
    for (VertexId old = 0; old < before_.vertex_nodes.size(); ++old) {
      vertices[std::min(before_.vertex_nodes[old], spare)] = edit_.vertices[old];
    }
    for (NodeId old = 0; old < before_.nodes.size(); ++old) {
      GraphLayout::Node node = before_.nodes[old];
      if (node.half_cell != kGone) node.half_cell = edit_.edges[node.half_cell];
      const bool on_backbone = vertices[old] != kGone && backbone_.has(vertices[old]);
      if (node.half_cell == kGone && !on_backbone) {
        changed_.push_back({node.point, node.point});
        continue;
      }
      layout_.new_ids[old] = layout_.nodes.size();
      if (on_backbone) layout_.vertex_nodes[vertices[old]] = layout_.new_ids[old];
      node.formerly = old;
      layout_.nodes.push_back(node);
    }
  }

  void lay_backbone(const CancelCheck& cancelled) {
    const MedialAxis& axis = corridors_.axis();
    Box all;
    for (EdgeId edge = edit_.first_new_edge; edge < axis.edges().size(); edge += 2) {
      all.add_box(changed_.emplace_back(axis.cell_box(edge)));
    }
    layout_.pieces.reserve(before_.pieces.size() * 9 / 8);
    // The ends of removed and added pieces.
    std::vector<NodeId> ends = backbone_.keep(before_, edit_, all);
    const std::size_t kept = layout_.pieces.size();
    backbone_.complete(cancelled);
    for (const GraphLayout::Piece& piece : std::span(layout_.pieces).subspan(kept)) {
      ends.insert(ends.end(), {piece.from, piece.to});
    }
    std::ranges::sort(ends);
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    for (const NodeId end : ends) {
      if (end != kNoNode) changed_.push_back({layout_.nodes[end].point, layout_.nodes[end].point});
    }
    if (edit_.first_new_edge == 0) changed_ = {Box{{}, {}}.grown(kInfinity)};
  }

  void sort_nodes() {
    const std::vector<GraphLayout::Node> unsorted = std::exchange(layout_.nodes, {});
    const Buckets<NodeId> blocks =
        nodes_by_cell(grid_over(corridors_, kBlockSide * spacing_), unsorted);
    std::vector<NodeId> sorted_ids(unsorted.size());
    layout_.nodes.reserve(unsorted.size());
    for (const NodeId node : blocks.items()) {
      sorted_ids[node] = layout_.nodes.size();
      layout_.nodes.push_back(unsorted[node]);
    }
    const auto renumber = [&](NodeId& node) {
      node = node == kNoNode ? kNoNode : sorted_ids[node];
    };
    std::ranges::for_each(layout_.vertex_nodes, renumber);
    std::ranges::for_each(layout_.new_ids, renumber);
    for (GraphLayout::Piece& piece : layout_.pieces) {
      renumber(piece.from);
      renumber(piece.to);
    }
  }

  const CorridorMap& corridors_;
  double spacing_;
  const GraphLayout& before_;
  const AxisEdit& edit_;
  GraphLayout layout_;
  Backbone backbone_;
  /// Bounds of new half-cells, removed nodes, and the ends of removed and added pieces.
  std::vector<Box> changed_;
};

}  // namespace

GraphLayout lay_out_graph(const CorridorMap& corridors, double spacing, const GraphLayout& before,
                          const AxisEdit& edit, const CancelCheck& cancelled) {
  return LayoutBuilder(corridors, spacing, before, edit).build(cancelled);
}

}  // namespace skulk
