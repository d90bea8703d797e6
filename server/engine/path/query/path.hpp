#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "server/engine/geometry/segment.hpp"
#include "server/engine/nav/medial_axis/axis_point.hpp"

namespace skulk {

enum class PathStatus {
  kFound,
  kPartial,  ///< Ends at the reachable point nearest the goal.
  kUnreachable,
  kStartBlocked,
  kGoalBlocked,
  kOutOfBudget,  ///< Has points only if the query allows a partial path.
  kTooLate,      ///< No path arrives by the latest arrival. The quickest path is returned.
};

/// A stretch of a path that one observer sees.
struct Sighting {
  std::string observer_id;
  double from_distance = 0;  ///< Along the path.
  double to_distance = 0;
  double exposure = 0;
  double from_time = 0;  ///< Clock time. Only for a timed path.
  double to_time = 0;
};

struct DoorUse {
  std::string door_id;
  double distance = 0;  ///< Along the path.
};

struct LinkUse {
  std::string link_id;
  std::size_t point_index = 0;  ///< The link leads from this point to the next.
};

/// The doors and zones that keep an agent from its goal, in order of id.
struct Blockers {
  std::vector<std::string> door_ids, zone_ids;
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
  /// For a timed path, the time at each point. Where the agent waits, the point appears twice.
  std::vector<double> times;
  Blockers blockers;
};

/// Whether the leg that starts at a point is one of `links`.
[[nodiscard]] inline bool is_link(const std::vector<LinkUse>& links, std::size_t point_index) {
  return std::ranges::find(links, point_index, &LinkUse::point_index) != links.end();
}

/// The legs of a path that are not links.
[[nodiscard]] inline std::vector<Segment> walked_legs(const Path& path) {
  std::vector<Segment> legs;
  for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
    if (is_link(path.links, i)) continue;
    legs.push_back({path.points[i], path.points[i + 1]});
  }
  return legs;
}

}  // namespace skulk
