#pragma once

#include <memory>

#include "server/engine/corridor/corridor_map.hpp"
#include "server/engine/planning/fitted_graph.hpp"
#include "server/engine/planning/landmarks.hpp"

namespace skulk {

/// Where the agents of one layer can go. Immutable.
struct Terrain {
  Terrain(std::shared_ptr<const CorridorMap> map, double spacing, const CancelCheck& cancelled)
      : corridors(std::move(map)),
        graph(*corridors, spacing, cancelled),
        landmarks(graph, cancelled) {}

  /// `edit` led from the map of `before` to `map`.
  Terrain(const Terrain& before, std::shared_ptr<const CorridorMap> map, const AxisEdit& edit,
          const CancelCheck& cancelled)
      : corridors(std::move(map)),
        graph(before.graph, *corridors, edit, cancelled),
        landmarks(before.landmarks, graph) {}

  std::shared_ptr<const CorridorMap> corridors;  ///< Sight may share it.
  Graph graph;
  Landmarks landmarks;
  FittedGraphs fits;
};

}  // namespace skulk
