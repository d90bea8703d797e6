#pragma once

#include <optional>
#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/polygon.hpp"

namespace skulk {

enum class ObstacleKind { kWall, kLow, kOverhead, kGlass, kScreen };

struct Obstacle {
  Polygon shape;
  ObstacleKind kind = ObstacleKind::kWall;

  friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

/// A level as its author gave it, in world units.
struct LevelSpec {
  Box bounds;
  std::vector<Obstacle> obstacles;
  std::optional<double> cell_size;      ///< Of the visibility map. Unset: the longer side / 1000.
  std::optional<double> graph_spacing;  ///< Unset: chosen from the free area and the walls.

  friend bool operator==(const LevelSpec&, const LevelSpec&) = default;
};

}  // namespace skulk
