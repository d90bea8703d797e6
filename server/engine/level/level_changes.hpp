#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/engine/level/level_spec.hpp"
#include "server/engine/nav/features/features.hpp"

namespace skulk {

/// A new pose for an obstacle. Unset fields keep their values.
struct ObstacleMove {
  std::string id;
  std::optional<Vec2> position;
  std::optional<double> heading_degrees;
};

struct DoorSwitch {
  std::string id;
  DoorState state = DoorState::kOpen;
};

/// Changes that take effect as one revision. An id may appear once for each kind of item. A `set_`
/// list adds items, or replaces them whole.
struct LevelChanges {
  std::vector<Obstacle> set_obstacles;
  std::vector<ObstacleMove> move_obstacles;
  std::vector<std::string> remove_obstacles;
  std::vector<Door> set_doors;
  std::vector<DoorSwitch> switch_doors;
  std::vector<std::string> remove_doors;
  std::vector<Link> set_links;
  std::vector<std::string> remove_links;
  std::vector<Zone> set_zones;
  std::vector<std::string> remove_zones;
};

}  // namespace skulk
