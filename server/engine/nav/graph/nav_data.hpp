#pragma once

#include <memory>

#include "server/engine/nav/graph/fitted_graph.hpp"
#include "server/engine/nav/graph/landmarks.hpp"
#include "server/engine/nav/medial_axis/corridor_map.hpp"

namespace skulk {

/// Where the agents of one layer can go. Immutable.
struct NavData {
  NavData(std::shared_ptr<const CorridorMap> map, double spacing, const CancelCheck& cancelled)
      : corridors(std::move(map)),
        graph(*corridors, spacing, cancelled),
        landmarks(graph, cancelled) {}

  /// Repairs `before`. `edit` leads from its corridor map to `map`.
  NavData(const NavData& before, std::shared_ptr<const CorridorMap> map, const AxisEdit& edit,
          const CancelCheck& cancelled)
      : corridors(std::move(map)),
        graph(before.graph, *corridors, edit, cancelled),
        landmarks(before.landmarks, graph, cancelled) {}

  std::shared_ptr<const CorridorMap> corridors;  ///< May be shared with the visibility code.
  Graph graph;
  Landmarks landmarks;
  FittedGraphs fits;
};

}  // namespace skulk
