#pragma once

#include "client/viewer/sketch/sketch.hpp"
#include "skulk/v1/field.pb.h"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/tactics.pb.h"

/// How the ways through a level look.
namespace skulk::viewer {

/// With its links, its seen stretches and its waits.
void draw_path(Sketch& sketch, const v1::Path& path);
void draw_shortest_path(Sketch& sketch, const v1::Path& path);
void draw_corridor(Sketch& sketch, const v1::Path& path);
void draw_ends(Sketch& sketch, const v1::PathQuery& query);

/// The agent of a timed path, where it is at a time on the clock.
void draw_walker(Sketch& sketch, const v1::Path& path, double radius, double time);

void draw_hiding_spots(Sketch& sketch, const v1::TacticalResult& spots);
void draw_field(Sketch& sketch, const v1::GetFieldResponse& field);

}  // namespace skulk::viewer
