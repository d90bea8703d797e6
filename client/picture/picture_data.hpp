#pragma once

#include <span>

#include "client/picture/picture.hpp"

namespace skulk::picture {

/// What a picture shows, as the service gave it.
struct PictureData {
  /// Throws sdk::Error.
  PictureData(const sdk::Environment& environment, std::span<const Trip> answered,
              v1::GetCrowdResponse members, const Options& options);

  std::span<const Trip> trips;
  v1::GetCrowdResponse crowd;
  v1::GetFieldResponse field;                 ///< Empty unless asked for.
  v1::GetProbabilityMapResponse probability;  ///< The same.
  v1::PathQuery agent;                        ///< See Options::agent.
  v1::Environment level;
  v1::ListObserversResponse observers;
  v1::GetVisibilityPolygonsResponse cones;
  sdk::VisibilityMap map;
  v1::GetCorridorMapResponse corridors;  ///< Empty unless asked for, as is the graph.
  v1::GetGraphResponse graph;
};

}  // namespace skulk::picture
