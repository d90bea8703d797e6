#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/ai/perception/level_view.hpp"
#include "server/engine/crowd/spec/team_spec.hpp"

namespace skulk {

class FieldMesh;
class NavQuery;

/// The cells of a probability map, and the connections between them that no wall or barrier blocks.
/// Links, and gaps that are narrower than a cell, are connections too.
class OccupancyGrid {
 public:
  /// The directions to neighbouring cells, anticlockwise from +x. Odd directions are diagonal.
  static constexpr int kWays = 8;

  /// One direction of a link, or of a connection through a narrow gap.
  struct Jump {
    int from = 0, to = 0;  ///< Free cells.
    double cost = 0;
    bool is_link = true;
  };

  OccupancyGrid(const LevelView& world, const ProbabilityMapSpec& spec,
                const CancelCheck& cancelled);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  /// The walkable cells, in Z-order.
  [[nodiscard]] const std::vector<int>& free_cells() const { return free_cells_; }
  [[nodiscard]] bool is_free(int cell) const { return cells_[cell].free; }
  /// A free place in or beside a free cell.
  [[nodiscard]] Vec2 node(int cell) const { return cells_[cell].node; }
  [[nodiscard]] bool leads(int cell, int way) const { return (cells_[cell].exits >> way & 1) != 0; }
  [[nodiscard]] int beside(int cell, int way) const { return cell + offsets_[way]; }
  /// Sorted by `from`.
  [[nodiscard]] std::span<const Jump> jumps() const { return jumps_; }
  [[nodiscard]] std::span<const Jump> jumps_from(int cell) const {
    return {std::ranges::lower_bound(jumps_, cell, {}, &Jump::from),
            std::ranges::upper_bound(jumps_, cell, {}, &Jump::from)};
  }

  /// The nearest free cell that no wall separates from `point`. Unset if none is within two cells.
  [[nodiscard]] std::optional<int> cell_of(Vec2 point, const CorridorMap& corridors) const;

 private:
  struct Cell {
    Vec2 node;
    std::uint8_t exits = 0;
    bool free = false;
  };

  /// Whether `to` can be reached from `from` in at most `steps` steps between connected cells.
  [[nodiscard]] bool is_near(int from, int to, int steps) const;
  void bridge_gaps(const FieldMesh& mesh, const NavQuery& nav, double radius,
                   const CancelCheck& cancelled);

  Grid grid_;
  std::array<int, kWays> offsets_;
  std::vector<Cell> cells_;
  std::vector<int> free_cells_;
  std::vector<Jump> jumps_;
};

}  // namespace skulk
