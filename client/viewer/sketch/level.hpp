#pragma once

#include "client/viewer/sketch/sketch.hpp"
#include "skulk/v1/corridor.pb.h"
#include "skulk/v1/environment.pb.h"

/// How a level looks, and what is made of it.
namespace skulk::viewer {

void draw_obstacles(Sketch& sketch, const v1::Environment& level, v1::ObstacleKind kind);
void draw_zones(Sketch& sketch, const v1::Environment& level);
void draw_doors_and_links(Sketch& sketch, const v1::Environment& level);

void draw_axis(Sketch& sketch, const v1::GetCorridorMapResponse& map);
void draw_nearest_points(Sketch& sketch, const v1::GetCorridorMapResponse& map);
void draw_graph(Sketch& sketch, const v1::GetGraphResponse& graph);

}  // namespace skulk::viewer
