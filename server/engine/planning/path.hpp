#pragma once

#include <string>
#include <vector>

#include "server/engine/corridor/axis_point.hpp"
#include "server/engine/geometry/vec2.hpp"

namespace skulk {

enum class PathStatus {
  kFound,
  kPartial,  ///< Ends at the reachable point nearest the goal.
  kUnreachable,
  kStartBlocked,
  kGoalBlocked,
  kOutOfBudget,  ///< Has points only if the query allows a partial path.
};

/// A stretch of a path that one observer sees.
struct Sighting {
  std::string observer_id;
  double from_distance = 0;  ///< Along the path.
  double to_distance = 0;
  double exposure = 0;
};

struct DoorUse {
  std::string door_id;
  double distance = 0;  ///< Along the path.
};

struct LinkUse {
  std::string link_id;
  std::size_t point_index = 0;  ///< The link leads from this point to the next.
};

struct Path {
  PathStatus status = PathStatus::kUnreachable;
  Polyline points;
  double length = 0;
  double exposure = 0;  ///< Against the exact polygons, not the map.
  double cost = 0;
  double least_clearance = 0;
  bool start_snapped = false;
  bool goal_snapped = false;
  bool cut_short = false;           ///< The budget ran out, so a cheaper path may exist.
  std::vector<Sighting> sightings;  ///< In order of from_distance.
  std::vector<AxisPoint> corridor;  ///< Only if the query asks for it.
  std::vector<DoorUse> doors;
  std::vector<LinkUse> links;
  std::size_t goal_index = 0;  ///< 0 for the goal, then the query's other goals.
  bool kept_previous = false;
};

}  // namespace skulk
