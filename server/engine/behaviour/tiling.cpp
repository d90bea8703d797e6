#include "server/engine/behaviour/tiling.hpp"

#include "server/engine/crowd/field_mesh.hpp"
#include "server/engine/planning/ends.hpp"

namespace skulk {
namespace {

/// A cell's place on the Z-order curve.
std::uint64_t z_order(std::uint64_t column, std::uint64_t row) {
  std::uint64_t place = 0;
  for (unsigned bit = 0; (column | row) >> bit != 0; ++bit) {
    place |= ((column >> bit & 1U) | (row >> bit & 1U) << 1U) << 2 * bit;
  }
  return place;
}

}  // namespace

Tiling::Tiling(const Sightlines& world, const ProbabilityMapSpec& spec)
    : grid_(Grid::covering(world.bounds, spec.cell_size_within(world.bounds))),
      offsets_{1,  grid_.columns + 1,  grid_.columns,  grid_.columns - 1,
               -1, -grid_.columns - 1, -grid_.columns, 1 - grid_.columns},
      cells_(grid_.size()) {
  if (world.corridors == nullptr) return;
  const Profile profile{.keys = spec.keys};
  const Ground ground(*world.corridors, world.overlay, profile);
  const double radius = grid_.cell_size / 64;
  const FieldMesh mesh(ground, grid_, radius, std::nullopt);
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

  for (const Hop& hop : usable_hops(ground, radius)) {
    const std::optional<int> from = cell_of(hop.from.place.point, *world.corridors);
    const std::optional<int> to = cell_of(hop.to.place.point, *world.corridors);
    if (from && to) jumps_.push_back({*from, *to, hop.cost});
  }
  std::ranges::stable_sort(jumps_, {}, &Jump::from);
}

std::optional<int> Tiling::cell_of(Vec2 point, const CorridorMap& corridors) const {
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
