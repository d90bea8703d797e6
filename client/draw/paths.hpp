#pragma once

#include "client/draw/display_list.hpp"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/tactics.pb.h"

/// Draws paths, their ends, and tactical queries.
namespace skulk::draw {

void draw_path(DisplayList& list, const v1::Path& path);
/// Goes over draw_path(): the stretches that are seen, and the waits with their seconds.
void draw_sightings_and_waits(DisplayList& list, const v1::Path& path);
void draw_shortest_path(DisplayList& list, const v1::Path& path);
void draw_corridor(DisplayList& list, const v1::Path& path);

/// The agent of a timed path, where it is at a time on the clock.
void draw_agent_on_path(DisplayList& list, const v1::Path& path, double radius, double time);

enum class GoalKind { kChosen, kOther, kNotReached };

void draw_start(DisplayList& list, Vec2 place);
void draw_goal(DisplayList& list, Vec2 place, GoalKind kind);

void draw_hiding_spots(DisplayList& list, const v1::TacticalResult& spots);
void draw_threat(DisplayList& list, Vec2 place);
void draw_target(DisplayList& list, Vec2 place);

}  // namespace skulk::draw
