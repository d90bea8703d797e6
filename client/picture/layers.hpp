#pragma once

#include <span>

#include "client/picture/canvas.hpp"
#include "client/picture/frame.hpp"
#include "client/picture/picture.hpp"

namespace skulk::picture {

/// Draws the service's answers where they lie in the level.
class Layers {
 public:
  Layers(Canvas& canvas, const Frame& frame) : canvas_(canvas), frame_(frame) {}

  /// `peak` is the visibility that gets the strongest colour.
  void visibility(const sdk::VisibilityMap& map, double peak);
  void cones(const v1::GetVisibilityPolygonsResponse& sight);
  void obstacles(const v1::Environment& level, v1::ObstacleKind kind);
  void graph(const v1::GetGraphResponse& graph);
  void axis(const v1::GetCorridorMapResponse& corridors);
  void paths(std::span<const Trip> trips);
  void observers(const v1::GetVisibilityPolygonsResponse& sight);

  /// Observers' ids, and queries' ids, while there are few enough of each to read.
  void names(const v1::GetVisibilityPolygonsResponse& sight, std::span<const Trip> trips);

 private:
  /// Above and to one side of a spot, unless the picture's edge is in the way.
  void name(Spot beside, bool on_the_left, const std::string& text, Colour colour);

  Canvas& canvas_;
  const Frame& frame_;
};

/// With an unset kind counted as a wall.
[[nodiscard]] v1::ObstacleKind kind_of(const v1::Obstacle& obstacle);

}  // namespace skulk::picture
