#include "server/engine/path/search/axis_tree.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {

AxisTree::AxisTree(const QueryContext& context, const Body& body, const Location& root)
    : axis_(context.corridors.axis()), root_(root) {
  constexpr std::size_t kUsualSteps = 16;
  steps_.reserve(kUsualSteps);
  const auto fits = [&](VertexId id) { return axis_.vertices()[id].clearance >= body.least; };
  for (const EdgeId edge : {root.edge, twin(root.edge)}) {
    if (fits(axis_.to(edge))) steps_.push_back({edge, kRoot});
  }
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const EdgeId came_by = steps_[i].edge;
    if (context.graph.node_of(axis_.to(came_by)) != kNoNode) {
      off_graph_ = false;
      continue;
    }
    axis_.visit_edges_from(axis_.to(came_by), [&](EdgeId edge) {
      if (edge != twin(came_by) && fits(axis_.to(edge))) steps_.push_back({edge, i});
    });
  }
}

void AxisTree::append_line(std::size_t step, Polyline& line) const {
  thread_local std::vector<EdgeId> edges;
  edges.clear();
  for (; step != kRoot; step = steps_[step].parent) edges.push_back(steps_[step].edge);
  double fraction = edges.back() == root_.edge ? root_.fraction : 1 - root_.fraction;
  std::ranges::reverse(edges);
  for (const EdgeId edge : edges) axis_.append_line(edge, std::exchange(fraction, 0), line);
}

std::optional<Polyline> AxisTree::line_to(const Location& place) const {
  for (std::size_t step = 0; step < size(); ++step) {
    if (vertex(step) != axis_.wider_end(place.edge)) continue;
    Polyline line{root_.point};
    append_line(step, line);
    const bool forward = axis_.to(place.edge) == vertex(step);
    Polyline back{place.point};
    axis_.append_line(forward ? place.edge : twin(place.edge),
                      forward ? place.fraction : 1 - place.fraction, back);
    extend_backwards(line, back);
    return line;
  }
  return std::nullopt;
}

}  // namespace skulk
