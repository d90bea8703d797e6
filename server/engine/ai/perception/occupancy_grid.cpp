#include "server/engine/ai/perception/occupancy_grid.hpp"

#include <map>
#include <queue>

#include "server/engine/crowd/flow_field/field_mesh.hpp"
#include "server/engine/nav/features/endpoints.hpp"

namespace skulk {
namespace {

constexpr int kNodesPerPoll = 256;

/// A cell's index on the Z-order curve.
std::uint64_t z_order(std::uint64_t column, std::uint64_t row) {
  std::uint64_t place = 0;
  for (unsigned bit = 0; (column | row) >> bit != 0; ++bit) {
    place |= ((column >> bit & 1U) | (row >> bit & 1U) << 1U) << 2 * bit;
  }
  return place;
}

struct NearestCell {
  int cell = -1;
  double walk = kInfinity;
};

/// The nearest cell to each node of the mesh, by Dijkstra's algorithm from all cells.
std::vector<NearestCell> nearest_cells(const FieldMesh& mesh, const NavQuery& nav, double radius,
                                       const CancelCheck& cancelled) {
  using Entry = std::pair<double, int>;
  std::vector<NearestCell> nearest(mesh.node_count());
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto expand = [&](int node) {
    if (node % kNodesPerPoll == 0) throw_if_cancelled(cancelled);
    mesh.visit_gap_ways(node, [&](int other) {
      const double walk = nearest[node].walk + distance(mesh.node(node), mesh.node(other));
      if (mesh.is_cell(other) || walk >= nearest[other].walk ||
          !nav.clear(mesh.node(node), mesh.node(other), radius))
        return;
      nearest[other] = {nearest[node].cell, walk};
      open.emplace(walk, other);
    });
  };
  for (int cell = 0; mesh.is_cell(cell); ++cell) {
    if (!mesh.has_node(cell)) continue;
    nearest[cell] = {cell, 0};
    expand(cell);
  }
  while (!open.empty()) {
    const Entry next = open.top();
    open.pop();
    if (next.first == nearest[next.second].walk) expand(next.second);
  }
  return nearest;
}

}  // namespace

OccupancyGrid::OccupancyGrid(const LevelView& world, const ProbabilityMapSpec& spec,
                             const CancelCheck& cancelled)
    : grid_(Grid::covering(world.bounds, spec.cell_size_within(world.bounds))),
      offsets_{1,  grid_.columns + 1,  grid_.columns,  grid_.columns - 1,
               -1, -grid_.columns - 1, -grid_.columns, 1 - grid_.columns},
      cells_(grid_.size()) {
  const Profile profile{.keys = spec.keys};
  const NavQuery nav(world.corridors, world.overlay, profile);
  const double radius = grid_.cell_size / 64;
  FieldMesh mesh(nav, grid_, radius, std::nullopt);
  constexpr int kSlices = 16;
  for (int slice = 1; slice <= kSlices; ++slice) {
    mesh.build(nav, static_cast<double>(slice) / kSlices);
    throw_if_cancelled(cancelled);
  }
  std::vector<std::pair<std::uint64_t, int>> order;
  for (int cell = 0; cell < grid_.size(); ++cell) {
    if (!mesh.has_node(cell)) continue;
    const auto turns = [&](int first, int second) {
      return mesh.joined(cell, first) && mesh.joined(mesh.beside(cell, first), second);
    };
    unsigned exits = 0;
    for (int side = 0; side < 4; ++side) {
      const int next = (side + 1) % 4;
      if (mesh.joined(cell, side)) exits |= 1U << 2 * side;
      if (turns(side, next) && turns(next, side)) exits |= 2U << 2 * side;
    }
    cells_[cell] = {mesh.node(cell), static_cast<std::uint8_t>(exits), true};
    order.emplace_back(z_order(cell % grid_.columns, cell / grid_.columns), cell);
  }
  std::ranges::sort(order);
  for (const auto& [place, cell] : order) free_cells_.push_back(cell);

  for (const OffMeshArc& link_arc : usable_link_arcs(nav, radius, cancelled)) {
    const std::optional<int> from = cell_of(link_arc.from.place.point, world.corridors);
    const std::optional<int> to = cell_of(link_arc.to.place.point, world.corridors);
    if (from && to) jumps_.push_back({*from, *to, link_arc.cost});
  }
  bridge_gaps(mesh, nav, 0.99 * radius, cancelled);
  std::ranges::stable_sort(jumps_, {}, &Jump::from);
}

bool OccupancyGrid::is_near(int from, int to, int steps) const {
  const int apart = std::max(std::abs(from % grid_.columns - to % grid_.columns),
                             std::abs(from / grid_.columns - to / grid_.columns));
  for (int way = 0; way < kWays && apart > 0 && apart <= steps; ++way) {
    if (leads(from, way) && is_near(beside(from, way), to, steps - 1)) return true;
  }
  return apart == 0;
}

// Adds a jump between two cells wherever adjacent gap nodes have them as their nearest cells.
void OccupancyGrid::bridge_gaps(const FieldMesh& mesh, const NavQuery& nav, double radius,
                                const CancelCheck& cancelled) {
  constexpr int kShortDetourSteps = 4;
  const std::vector<NearestCell> nearest = nearest_cells(mesh, nav, radius, cancelled);
  std::map<std::pair<int, int>, double> walks;
  for (int node = grid_.size(); node < mesh.node_count(); ++node) {
    if (node % kNodesPerPoll == 0) throw_if_cancelled(cancelled);
    mesh.visit_gap_ways(node, [&](int other) {
      const NearestCell& here = nearest[node];
      const NearestCell& there = nearest[other];
      if (here.cell < 0 || there.cell < 0 || is_near(here.cell, there.cell, kShortDetourSteps) ||
          !nav.clear(mesh.node(node), mesh.node(other), radius))
        return;
      double& walk = walks.try_emplace(std::minmax(here.cell, there.cell), kInfinity).first->second;
      walk = std::min(walk, here.walk + distance(mesh.node(node), mesh.node(other)) + there.walk);
    });
  }
  for (const auto& [cells, walk] : walks) {
    jumps_.push_back({cells.first, cells.second, walk, false});
    jumps_.push_back({cells.second, cells.first, walk, false});
  }
}

std::optional<int> OccupancyGrid::cell_of(Vec2 point, const CorridorMap& corridors) const {
  std::optional<int> nearest;
  grid_.visit_box(Box{point, point}.grown(2 * grid_.cell_size), [&](int cell) {
    if (is_free(cell) &&
        (!nearest || squared(node(cell) - point) < squared(node(*nearest) - point)) &&
        corridors.walls().clear(point, node(cell), grid_.cell_size / 1024)) {
      nearest = cell;
    }
    return true;
  });
  return nearest;
}

}  // namespace skulk
