#include "server/engine/planning/edge_exposures.hpp"

#include <algorithm>
#include <utility>

namespace skulk {
namespace {

constexpr double kCellsPerSample = 2;

}  // namespace

EdgeExposures::EdgeExposures(const Graph& graph) : graph_(&graph) {
  std::vector<Box> boxes((graph.node_count() + kPageNodes - 1) / kPageNodes);
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    Box& box = boxes[node / kPageNodes];
    box.add(graph.point(node));
    for (ArcId arc = graph.first_arc(node); arc < graph.first_arc(node + 1); ++arc) {
      box.add(graph.point(graph.arcs()[arc].to));
      for (const Vec2 point : graph.via(arc)) box.add(point);
    }
  }
  for (NodeId page = 0; page < boxes.size(); ++page) pages_.push_back(blank_page(page));
  page_boxes_ = std::make_shared<const std::vector<Box>>(std::move(boxes));
}

EdgeExposures::Page EdgeExposures::blank_page(NodeId page) const {
  const NodeId end = std::min<NodeId>((page + 1) * kPageNodes, graph_->node_count());
  const ArcId count = graph_->first_arc(end) - graph_->first_arc(page * kPageNodes);
  return std::make_shared<std::vector<float>>(count, kUnknown);
}

EdgeExposures EdgeExposures::after(const Lighting& lighting) const {
  EdgeExposures next = *this;
  const VisibilityMap& map = lighting.map();
  for (NodeId page = 0; page < pages_.size(); ++page) {
    const bool unchanged =
        map.tile_grid().visit_box((*page_boxes_)[page].grown(map.grid().cell_size),
                                  [&](int tile) { return !lighting.changed_tiles()[tile]; });
    if (!unchanged) next.pages_[page] = blank_page(page);
  }
  return next;
}

float EdgeExposures::measure(const VisibilityMap& map, NodeId from, ArcId arc) const {
  const double step = kCellsPerSample * map.grid().cell_size;
  double sum = 0;
  Vec2 at = graph_->point(from);
  for (const Vec2 next : graph_->via(arc)) sum += map.exposure(std::exchange(at, next), next, step);
  return static_cast<float>(sum + map.exposure(at, graph_->point(graph_->arcs()[arc].to), step));
}

}  // namespace skulk
