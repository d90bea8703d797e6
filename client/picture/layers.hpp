#pragma once

#include <deque>

#include "client/draw/crowd_snapshot.hpp"
#include "client/picture/picture_data.hpp"

namespace skulk::picture {

/// From the bottom up.
enum class Depth {
  kFloor,
  kShading,
  kZones,
  kCones,
  kField,
  kGraph,
  kAxis,
  kObstacles,
  kRoutes,
  kTrails,
  kPaths,
  kDoors,
  kIncidents,
  kGoals,
  kCrowd,
  kPathEnds,
  kObservers
};

struct Layer {
  Depth depth = Depth::kFloor;
  std::size_t max_labels = 0;  ///< With more, the layer shows none.
  draw::DisplayList list;

  /// Whether the layer ends at the level's bounds.
  [[nodiscard]] bool clipped() const { return depth != Depth::kPaths && depth < Depth::kPathEnds; }
};

/// All that a picture shows of the world, in the order of the legend.
[[nodiscard]] std::deque<Layer> build_layers(const PictureData& data,
                                             const draw::CrowdSnapshot& crowd, const Trails& trails,
                                             const Findings& findings, const Options& options);

}  // namespace skulk::picture
