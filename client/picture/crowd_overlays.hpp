#pragma once

#include "client/draw/crowd_snapshot.hpp"
#include "client/draw/display_list.hpp"
#include "client/picture/trails.hpp"

/// What pictures show of a crowd, and the viewer does not.
namespace skulk::picture {

/// Turns each agent that has stopped the way that it came.
void face_along_trails(draw::CrowdSnapshot& crowd, const Trails& trails);

void draw_trails(draw::DisplayList& list, const draw::CrowdSnapshot& crowd, const Trails& trails);
void draw_attack_rings(draw::DisplayList& list, const draw::CrowdSnapshot& crowd);

/// The goals of fields, and those that agents have yet to reach, unless there are too many.
void draw_crowd_goals(draw::DisplayList& list, const draw::CrowdSnapshot& crowd);

}  // namespace skulk::picture
