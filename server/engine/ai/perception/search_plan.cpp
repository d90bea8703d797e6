#include "server/engine/ai/perception/search_plan.hpp"

namespace skulk {
namespace {

/// A summed-area table: gives the sum over a square of cells in constant time.
class Pool {
 public:
  Pool(const Grid& grid, std::span<const float> values)
      : grid_(grid), sums_(static_cast<std::size_t>(grid.columns + 1) * (grid.rows + 1)) {
    for (int row = 0; row < grid.rows; ++row) {
      double in_row = 0;
      for (int column = 0; column < grid.columns; ++column) {
        in_row += values[grid.index(column, row)];
        sums_[index(column + 1, row + 1)] = sums_[index(column + 1, row)] + in_row;
      }
    }
  }

  [[nodiscard]] double round(int cell, int reach) const {
    const int left = std::max(cell % grid_.columns - reach, 0);
    const int right = std::min(cell % grid_.columns + reach + 1, grid_.columns);
    const int bottom = std::max(cell / grid_.columns - reach, 0);
    const int top = std::min(cell / grid_.columns + reach + 1, grid_.rows);
    return sums_[index(right, top)] - sums_[index(left, top)] - sums_[index(right, bottom)] +
           sums_[index(left, bottom)];
  }

 private:
  [[nodiscard]] int index(int column, int row) const { return row * (grid_.columns + 1) + column; }

  const Grid& grid_;
  std::vector<double> sums_;  ///< Each is the sum of all cells below and to the left.
};

}  // namespace

std::optional<Vec2> best_to_search(const OccupancyGrid& occupancy_grid,
                                   std::span<const float> probabilities, int start, double sight,
                                   std::span<const Vec2> taken) {
  constexpr double kTakenFraction = 0.2;
  const Grid& grid = occupancy_grid.grid();
  const Pool pool(grid, probabilities);
  const int reach = static_cast<int>(sight / 3 / grid.cell_size);
  std::vector<double> strides(grid.size(), -1);
  std::vector<int> queue{start};
  strides[start] = 0;
  std::optional<Vec2> best;
  double best_worth = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int cell = queue[next];
    const auto step_to = [&](int other, double count) {
      if (strides[other] >= 0) return;
      queue.push_back(other);
      strides[other] = strides[cell] + count;
    };
    for (int way = 0; way < OccupancyGrid::kWays; ++way) {
      if (occupancy_grid.leads(cell, way)) step_to(occupancy_grid.beside(cell, way), 1);
    }
    for (const OccupancyGrid::Jump& jump : occupancy_grid.jumps_from(cell)) {
      step_to(jump.to, jump.cost / grid.cell_size);
    }
    // The square ignores walls, so its sum is capped by the cell's own probability.
    const double found =
        std::min(pool.round(cell, reach), probabilities[cell] * squared(2 * reach + 1));
    double worth = found / (strides[cell] * grid.cell_size + sight);
    if (worth <= best_worth) continue;
    const Vec2 node = occupancy_grid.node(cell);
    if (std::ranges::any_of(taken, [&](Vec2 place) { return distance(place, node) < sight; })) {
      worth *= kTakenFraction;
    }
    if (worth <= best_worth) continue;
    best_worth = worth;
    best = node;
  }
  return best;
}

}  // namespace skulk
