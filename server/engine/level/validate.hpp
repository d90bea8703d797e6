#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "server/engine/level/geo_origin.hpp"
#include "server/engine/level/level_changes.hpp"
#include "server/engine/level/observer_changes.hpp"
#include "server/engine/path/query/probe.hpp"
#include "server/engine/path/query/query.hpp"
#include "server/engine/visibility/routine.hpp"

/// The validate functions throw InvalidInput or LimitExceeded. The error names the field as the API
/// does, relative to the argument.
namespace skulk {

[[nodiscard]] bool is_environment_id(std::string_view id);
void validate_environment_id(std::string_view id, std::string_view field = "id");

void validate(const GeoOrigin& origin);
void validate(const LevelSpec& spec);
void validate(const Obstacle& obstacle);
void validate(const ObstacleMove& move);
void validate(const Door& door);
void validate(const DoorSwitch& change);
void validate(const Link& link);
void validate(const Zone& zone);
void validate(const Features& features);
/// Checks only the limits on the totals.
void validate_size(const Features& features);
/// Checks the limit on how often the edges of valid zones cross. Cost: O(n log n) in their points.
void validate_intersections(const std::vector<Zone>& zones);

void validate_time(double time, std::string_view field = "time");
void validate(const Waypoint& waypoint);
/// The field paths of these three start at "patrol".
void validate(const Patrol& patrol);
void validate(const WalkRoutine& walk);
void validate(const SweepRoutine& sweep);
void validate(const Observer& observer);
void validate(const ObserverMove& move);

void validate(const ObserverSet& set, std::string_view teams_field = "teams",
              std::string_view ids_field = "observer_ids");
void validate(const Profile& profile);
/// `now` is the environment's time.
void validate(const PathQuery& query, double now = 0);
void validate(const Probe& probe);

// The number of points, as the limits count them.

[[nodiscard]] inline std::size_t point_count(const Polygon& shape) {
  std::size_t points = shape.outline.size();
  for (const Ring& hole : shape.holes) points += hole.size();
  return points;
}

/// For obstacles or zones.
template <typename Item>
[[nodiscard]] std::size_t point_count(const std::vector<Item>& items) {
  std::size_t points = 0;
  for (const Item& item : items) points += point_count(item.shape);
  return points;
}

/// How many cells `Grid::covering` lays along `span`. A double, since an integer could overflow.
[[nodiscard]] inline double cells_along(double span, double cell_size) {
  return std::ceil(span / cell_size - 1e-6);
}

/// Throws LimitExceeded, naming `field`, if more than `most` cells would cover the bounds.
void check_cell_count(const Box& bounds, double cell_size, std::size_t most,
                      std::string_view field);

}  // namespace skulk
