#pragma once

#include <optional>
#include <span>

#include "server/engine/ai/perception/occupancy_grid.hpp"

namespace skulk {

/// The best place to search: the one with the most probability in sight for the length of the walk
/// from the cell `start`. Places within `sight` of those that teammates have `taken` count for
/// less. Unset if no reachable cell has any probability. Cost: linear in the cells.
[[nodiscard]] std::optional<Vec2> best_to_search(const OccupancyGrid& occupancy_grid,
                                                 std::span<const float> probabilities, int start,
                                                 double sight, std::span<const Vec2> taken);

}  // namespace skulk
