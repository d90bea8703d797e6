#pragma once

#include "client/draw/display_list.hpp"
#include "skulk/v1/corridor.pb.h"
#include "skulk/v1/environment.pb.h"

/// Draws a level, its corridor map and its graph. No two kinds of thing differ by hue alone.
namespace skulk::draw {

/// From the bottom up.
inline constexpr std::array kObstacleKinds{v1::OBSTACLE_KIND_OVERHEAD, v1::OBSTACLE_KIND_SCREEN,
                                           v1::OBSTACLE_KIND_LOW, v1::OBSTACLE_KIND_GLASS,
                                           v1::OBSTACLE_KIND_WALL};

void draw_floor(DisplayList& list, const Box& bounds);
void draw_border(DisplayList& list, const Box& bounds);
void draw_obstacles(DisplayList& list, const v1::Environment& level, v1::ObstacleKind kind);
void draw_zones(DisplayList& list, const v1::Environment& level);
void draw_doors(DisplayList& list, const v1::Environment& level);

/// Links come in two parts, so that a path can lie between the lines and their ends.
void draw_link_lines(DisplayList& list, const v1::Environment& level);
void draw_link_ends(DisplayList& list, const v1::Environment& level);

void draw_axis(DisplayList& list, const v1::GetCorridorMapResponse& map);
void draw_nearest_points(DisplayList& list, const v1::GetCorridorMapResponse& map);
void draw_graph(DisplayList& list, const v1::GetGraphResponse& graph);

}  // namespace skulk::draw
