#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/polygon.hpp"

namespace skulk {

enum class ObstacleKind { kWall, kLow, kOverhead, kGlass, kScreen };

struct Obstacle {
  Polygon shape;  ///< Relative to the obstacle's own origin.
  ObstacleKind kind = ObstacleKind::kWall;
  std::string id;              ///< Empty: the obstacle cannot be changed.
  Vec2 position;               ///< Where the shape's origin is in the world.
  double heading_degrees = 0;  ///< The shape's rotation about its origin.

  friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

/// The obstacle's shape in the world's frame. The default pose leaves the shape exactly as it is.
[[nodiscard]] Polygon placed(const Obstacle& obstacle);

/// Cells along the longer side of the published map, if the cell size is unset.
inline constexpr double kDefaultMapSide = 1000;

/// A level as its author gave it, in world units.
struct LevelSpec {
  Box bounds;
  std::vector<Obstacle> obstacles;
  std::optional<double> cell_size;      ///< For every visibility map. Unset: chosen for each map.
  std::optional<double> graph_spacing;  ///< Unset: chosen from the free area and the walls.

  friend bool operator==(const LevelSpec&, const LevelSpec&) = default;
};

}  // namespace skulk
