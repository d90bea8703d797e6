#pragma once

#include <span>

#include "client/picture/picture.hpp"
#include "client/sdk/waits.hpp"

namespace skulk::picture {

/// What a picture shows, as the service gave it.
struct Subject {
  /// Throws sdk::Error.
  Subject(const sdk::Environment& environment, std::span<const Trip> answered,
          v1::GetCrowdResponse members, const Options& options);

  std::span<const Trip> trips;
  v1::GetCrowdResponse crowd;
  v1::GetFieldResponse field;                 ///< Empty unless asked for.
  v1::GetProbabilityMapResponse probability;  ///< The same.
  v1::PathQuery agent;                        ///< See Options::agent.
  v1::Environment level;
  v1::ListObserversResponse roster;
  v1::GetVisibilityPolygonsResponse sight;
  sdk::VisibilityMap map;
  double peak = 0;                       ///< The map's greatest visibility.
  v1::GetCorridorMapResponse corridors;  ///< Empty unless asked for, as is the graph.
  v1::GetGraphResponse graph;
};

/// Whether it ends at a goal, in time or not.
[[nodiscard]] bool reaches_goal(const v1::Path& path);

/// Those that are long enough to draw.
[[nodiscard]] std::vector<sdk::Wait> drawn_waits(const v1::Path& path);

/// With an unset kind counted as a wall.
[[nodiscard]] v1::ObstacleKind kind_of(const v1::Obstacle& obstacle);

}  // namespace skulk::picture
