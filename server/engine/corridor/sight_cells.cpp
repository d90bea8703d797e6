#include "server/engine/corridor/sight_cells.hpp"

#include "server/engine/corridor/axis_walk.hpp"

namespace skulk {
namespace {

constexpr double kLeastGap = 3;  // Lattice steps.

}  // namespace

SightCells::SightCells(const MedialAxis& axis)
    : vertex_sides_(axis.edges().size()), edge_sides_(axis.edges().size()) {
  const auto add_side = [&](Vec2 from, Vec2 to, std::uint32_t line) {
    const auto id = static_cast<std::uint32_t>(mesh_.size());
    mesh_.push_back({.segment = {from, to}, .next = id + 1, .line = line});
    return id;
  };
  const auto add_chord = [&](Vec2 from, Vec2 to) {
    return add_side(from, to, axis.walls().size() + mesh_.size());
  };

  for (VertexId vertex = 0; vertex < axis.vertices().size(); ++vertex) {
    const std::uint32_t first = mesh_.size();
    axis.visit_edges_from(vertex, [&](EdgeId edge) {
      const AxisPoint start = axis.start_of(edge);
      vertex_sides_[edge] = add_chord(start.right, start.left);
    });
    mesh_.back().next = first;
  }
  for (EdgeId pair = 0; pair < axis.edges().size(); pair += 2) {
    const std::uint32_t first = mesh_.size();
    for (const EdgeId edge : {pair, twin(pair)}) {
      const AxisEdge& left = axis.edges()[edge];
      if (!left.corner) add_side(left.left_to, left.left_from, left.wall);
      edge_sides_[edge] = add_chord(left.left_from, axis.start_of(edge).right);
    }
    mesh_.back().next = first;
  }

  for (EdgeId edge = 0; edge < axis.edges().size(); ++edge) {
    const Segment chord = mesh_[edge_sides_[edge]].segment;
    if (distance(chord.from, chord.to) < kLeastGap * axis.step()) continue;
    mesh_[edge_sides_[edge]].twin = vertex_sides_[edge];
    mesh_[vertex_sides_[edge]].twin = edge_sides_[edge];
  }
  const std::vector<std::uint32_t> new_ids = merge_cells(mesh_);
  for (std::uint32_t& side : vertex_sides_) side = new_ids[side];
  for (std::uint32_t& side : edge_sides_) side = new_ids[side];
}

SightCells::Eye SightCells::eye_at(const MedialAxis& axis, const Location& place) const {
  const AxisWalk walk(axis, place);
  return {walk.point(),
          walk.in_edge_cell() ? edge_sides_[walk.edge()] : vertex_sides_[twin(walk.edge())]};
}

}  // namespace skulk
