#include "server/engine/nav/medial_axis/sight_cells.hpp"

#include "server/engine/nav/medial_axis/axis_walk.hpp"

namespace skulk {
namespace {

constexpr double kLeastGap = 3;  // Lattice steps.

// A side whose twin is gone is solid until it is joined again.
static_assert(kGone == CellSide::kSolid);

void join(CellMesh& mesh, std::uint32_t side, std::uint32_t other) {
  mesh[side].twin = other;
  mesh[other].twin = side;
}

}  // namespace

SightCells::SightCells(const MedialAxis& axis, const CancelCheck& cancelled)
    : vertex_sides_(axis.edges().size(), kGone), edge_sides_(axis.edges().size(), kGone) {
  add_missing_cells(axis, cancelled);
}

SightCells::SightCells(const SightCells& before, const MedialAxis& axis, const AxisEdit& edit)
    : vertex_sides_(axis.edges().size(), kGone), edge_sides_(axis.edges().size(), kGone) {
  keep_cells(before, axis, edit);
  add_missing_cells(axis, {});
}

// A merged cell is dropped whole if it contains the cell of a removed edge, or of that edge's ends.
void SightCells::keep_cells(const SightCells& before, const MedialAxis& axis,
                            const AxisEdit& edit) {
  std::vector<std::uint32_t> ids(before.mesh_.size());
  for (EdgeId edge = 0; edge < edit.edges.size(); ++edge) {
    if (edit.edges[edge] != kGone) continue;
    for (std::uint32_t side : {before.vertex_sides_[edge], before.edge_sides_[edge]}) {
      for (; ids[side] != kGone; side = before.mesh_[side].next) ids[side] = kGone;
    }
  }
  std::uint32_t count = 0;
  for (std::uint32_t& id : ids) id = id == kGone ? kGone : count++;

  mesh_.reserve(count + 3 * (axis.edges().size() - edit.first_new_edge) + count / 16);
  for (std::uint32_t old = 0; old < ids.size(); ++old) {
    if (ids[old] == kGone) continue;
    CellSide& side = mesh_.emplace_back(before.mesh_[old]);
    side.next = ids[side.next];
    if (side.twin != CellSide::kSolid) side.twin = ids[side.twin];
    side.line =
        side.line < edit.walls.size() ? edit.walls[side.line] : axis.walls().size() + ids[old];
  }
  for (EdgeId old = 0; old < edit.edges.size(); ++old) {
    if (edit.edges[old] == kGone) continue;
    vertex_sides_[edit.edges[old]] = ids[before.vertex_sides_[old]];
    edge_sides_[edit.edges[old]] = ids[before.edge_sides_[old]];
  }
}

// Until they are merged, the new cells lie in a separate mesh, whose ids follow those of `mesh_`.
void SightCells::add_missing_cells(const MedialAxis& axis, const CancelCheck& cancelled) {
  const std::uint32_t kept = mesh_.size();
  CellMesh added = missing_cells(axis);
  throw_if_cancelled(cancelled);
  std::vector<EdgeId> seams;  // Edges whose chord has one side in an old cell.
  std::vector<EdgeId> chords;
  for (EdgeId edge = 0; edge < axis.edges().size(); ++edge) {
    if (vertex_sides_[edge] < kept && edge_sides_[edge] < kept) continue;
    chords.push_back(edge);
    const AxisPoint start = axis.start_of(edge);
    if (distance(start.left, start.right) < kLeastGap * axis.step()) continue;
    if (vertex_sides_[edge] < kept || edge_sides_[edge] < kept) {
      seams.push_back(edge);
    } else {
      join(added, vertex_sides_[edge] - kept, edge_sides_[edge] - kept);
    }
  }

  const std::vector<std::uint32_t> merged_ids = merge_cells(added, cancelled);
  throw_if_cancelled(cancelled);
  for (CellSide side : added) {
    side.next += kept;
    if (side.twin != CellSide::kSolid) side.twin += kept;
    mesh_.push_back(side);
  }
  for (const EdgeId edge : chords) {
    for (std::uint32_t* side : {&vertex_sides_[edge], &edge_sides_[edge]}) {
      if (*side >= kept) *side = kept + merged_ids[*side - kept];
    }
  }
  for (const EdgeId edge : seams) join(mesh_, vertex_sides_[edge], edge_sides_[edge]);
}

CellMesh SightCells::missing_cells(const MedialAxis& axis) {
  CellMesh added;
  added.reserve(3 * std::ranges::count(edge_sides_, kGone));
  const auto add_side = [&](Vec2 from, Vec2 to, std::uint32_t line) {
    const auto id = static_cast<std::uint32_t>(added.size());
    added.push_back({.segment = {from, to}, .next = id + 1, .line = line});
  };
  const auto add_chord = [&](Vec2 from, Vec2 to) {
    const std::uint32_t id = mesh_.size() + added.size();
    add_side(from, to, axis.walls().size() + id);
    return id;
  };

  for (VertexId vertex = 0; vertex < axis.vertices().size(); ++vertex) {
    if (vertex_sides_[axis.vertices()[vertex].first_edge] != kGone) continue;
    const std::uint32_t first = added.size();
    axis.visit_edges_from(vertex, [&](EdgeId edge) {
      const AxisPoint start = axis.start_of(edge);
      vertex_sides_[edge] = add_chord(start.right, start.left);
    });
    added.back().next = first;
  }
  for (EdgeId pair = 0; pair < axis.edges().size(); pair += 2) {
    if (edge_sides_[pair] != kGone) continue;
    const std::uint32_t first = added.size();
    for (const EdgeId edge : {pair, twin(pair)}) {
      const AxisEdge& left = axis.edges()[edge];
      if (!left.corner) add_side(left.left_to, left.left_from, left.wall);
      edge_sides_[edge] = add_chord(left.left_from, axis.start_of(edge).right);
    }
    added.back().next = first;
  }
  return added;
}

SightCells::Eye SightCells::eye_at(const MedialAxis& axis, const Location& place) const {
  const AxisWalk walk(axis, place);
  return {walk.point(),
          walk.in_edge_cell() ? edge_sides_[walk.edge()] : vertex_sides_[twin(walk.edge())]};
}

}  // namespace skulk
