#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/corridor/axis_point.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/world/level_spec.hpp"

namespace skulk {

class CorridorMap;
class Graph;
class Landmarks;
class Sight;
class VisibilityMap;
class View;
struct Observer;

/// What a build made of a level, in the world's frame.
struct LevelSummary {
  Grid map_grid;
  double graph_spacing = 0;
  double free_area = 0;
  std::size_t wall_count = 0;
  std::size_t axis_edge_count = 0;
  std::size_t graph_node_count = 0;
  std::size_t graph_edge_count = 0;
};

/// An edge of the search graph, for drawing.
struct GraphEdgeShape {
  Polyline points;
  double clearance = 0;
};

/// All that follows from the walls alone. Immutable, and shared by environments with equal specs.
///
/// Its parts work in a local frame centred on the bounds, so that a level far from the origin
/// loses no precision.
class Level {
 public:
  /// Throws InvalidInput and LimitExceeded naming the spec's field ("obstacles[1].outline: ..."),
  /// and Cancelled. Cost: O(n log n) in the obstacles' points.
  explicit Level(LevelSpec spec, const CancelCheck& cancelled = {});

  [[nodiscard]] const LevelSpec& spec() const { return spec_; }
  [[nodiscard]] const LevelSummary& summary() const { return summary_; }

  /// For drawing, in the world's frame. Indices are below the summary's counts.
  [[nodiscard]] std::vector<AxisPoint> axis_edge_shape(std::size_t index) const;
  [[nodiscard]] GraphEdgeShape graph_edge_shape(std::size_t index) const;

  /// Where the local frame's origin lies in the world.
  [[nodiscard]] Vec2 origin() const { return origin_; }
  [[nodiscard]] const CorridorMap& corridors() const { return *corridors_; }
  [[nodiscard]] const Sight& sight() const { return *sight_; }
  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] const Landmarks& landmarks() const { return *landmarks_; }
  [[nodiscard]] const VisibilityMap& dark_map() const { return *dark_map_; }

  /// What an observer given in the world's frame sees, in the local frame.
  [[nodiscard]] View view_of(const Observer& observer) const;

 private:
  LevelSpec spec_;
  LevelSummary summary_;
  Vec2 origin_;
  std::shared_ptr<const CorridorMap> corridors_;  ///< Where agents walk.
  std::shared_ptr<const Sight> sight_;
  std::shared_ptr<const Graph> graph_;
  std::shared_ptr<const Landmarks> landmarks_;
  std::vector<std::uint32_t> edge_arcs_;  ///< One of the two arcs of each edge of the graph.
  std::shared_ptr<const VisibilityMap> dark_map_;
};

}  // namespace skulk
