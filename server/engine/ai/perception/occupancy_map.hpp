#pragma once

#include <array>
#include <span>
#include <vector>

#include "server/engine/ai/perception/occupancy_grid.hpp"

namespace skulk {

class Archive;

/// Where one enemy may be. The enemy is modelled as a random walk that mostly goes straight on, and
/// sometimes rests. Unlike diffusion, this spreads at the enemy's speed and keeps its heading.
class OccupancyMap {
 public:
  /// A map without cells.
  OccupancyMap() = default;
  /// The enemy may be anywhere.
  explicit OccupancyMap(const OccupancyGrid& occupancy_grid);
  /// The enemy has this velocity. It is in the free cell `cell` or, as likely, in one of `others`.
  OccupancyMap(const OccupancyGrid& occupancy_grid, int cell, Vec2 velocity,
               std::span<const int> others = {});

  /// A cell's probability. The probabilities add up to 1, unless no cell is free.
  [[nodiscard]] float at(int cell) const { return totals_[cell]; }

  /// Spreads the probability as if the enemy had walked `length`, but by at most `most_strides`
  /// cells. Returns the number of strides.
  int spread(const OccupancyGrid& occupancy_grid, double length, int most_strides);
  /// Sets the probability of `cells` to 0. If no probability is left, the enemy may be anywhere.
  void rule_out(const OccupancyGrid& occupancy_grid, std::span<const int> cells);
  /// Interpolates towards `other` by a fraction from 0 to 1.
  void blend(const OccupancyMap& other, float fraction);

  void serialize(Archive& archive);

 private:
  /// A cell's probability for each direction of travel, and then for resting.
  using Probabilities = std::array<float, OccupancyGrid::kWays + 1>;

  void stride(const OccupancyGrid& occupancy_grid);
  void take_jumps(const OccupancyGrid& occupancy_grid);
  void add_up();

  std::vector<Probabilities> probabilities_;
  std::vector<float> totals_;
  double owed_ = 0;  ///< The distance that is still to be spread, in cells.
  double owed_diagonal_ = 0;
};

}  // namespace skulk
