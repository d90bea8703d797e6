#include "server/engine/crowd/flow_field/axis_nodes.hpp"

namespace skulk {

AxisNodes::AxisNodes(const MedialAxis& axis, const Grid& grid, double radius) {
  constexpr double kGrading = 1.5;
  // With this much clearance, the cells that the axis crosses are joined.
  const double roomy = radius + 1.25 * grid.cell_size;
  std::vector<Buckets<int>::Entry> joins;
  std::vector<int> vertex_nodes(axis.vertices().size(), -1);
  const auto add = [&](Vec2 point) {
    points_.push_back(point);
    narrow_.push_back(false);
    return size() - 1;
  };
  const auto node_of = [&](VertexId vertex) {
    int& node = vertex_nodes[vertex];
    if (node >= 0) return node;
    node = add(axis.vertices()[vertex].center);
    narrow_.back() = axis.vertices()[vertex].clearance < 2 * radius;
    return node;
  };
  Polyline line;
  for (EdgeId pair = 0; pair < axis.edges().size(); pair += 2) {
    const double least = axis.least_clearance(pair);
    if (least < radius - axis.step() || least >= roomy) continue;
    const EdgeId edge = axis.wider_end(pair) == axis.from(pair) ? pair : twin(pair);
    const bool all_narrow = axis.vertices()[axis.from(edge)].clearance <= roomy;
    const double fraction = all_narrow ? 0 : axis.fraction_with_clearance(edge, roomy);
    int last = all_narrow ? node_of(axis.from(edge)) : add(axis.point_at(edge, fraction).center);
    line.assign(1, points_[last]);
    if (!axis.curved(edge) && least < 3 * radius) {
      // Nodes get denser towards a tight gap, so that followers need not turn back to line up.
      for (double room = axis.point_at(edge, fraction).clearance / kGrading; room > 1.1 * least;
           room /= kGrading) {
        line.push_back(axis.point_at(edge, axis.fraction_with_clearance(edge, room)).center);
      }
      line.push_back(axis.end_of(edge).center);
    } else {
      axis.append_line(edge, fraction, line);
    }
    if (line.size() == 1) line.push_back(line.back());
    for (std::size_t i = 1; i < line.size(); ++i) {
      const int pieces = static_cast<int>(distance(line[i - 1], line[i]) / grid.cell_size) + 1;
      for (int piece = 1; piece <= pieces; ++piece) {
        const int next = i + 1 == line.size() && piece == pieces
                             ? node_of(axis.to(edge))
                             : add(lerp(line[i - 1], line[i], static_cast<double>(piece) / pieces));
        joins.emplace_back(last, next);
        joins.emplace_back(next, last);
        last = next;
      }
    }
  }
  neighbours_ = {points_.size(), joins};
  in_cells_ = {static_cast<std::size_t>(grid.size()), [&](const auto& list) {
                 for (int node = 0; node < size(); ++node) list(grid.index_at(points_[node]), node);
               }};
}

}  // namespace skulk
