#pragma once

#include "client/draw/crowd_snapshot.hpp"
#include "client/draw/display_list.hpp"
#include "skulk/v1/mind.pb.h"

/// Draws a crowd at true size, but no member with a radius below `min_radius` points.
namespace skulk::draw {

void draw_bodies(DisplayList& list, const CrowdSnapshot& crowd, double min_radius);

/// The colour shows an agent's team, and the icon its layer and its facing.
void draw_agents(DisplayList& list, const CrowdSnapshot& crowd, double min_radius);

/// Draws a frame round each agent whose status or alertness is of note.
void draw_agent_states(DisplayList& list, const CrowdSnapshot& crowd,
                       const v1::GetMindsResponse& minds, double min_radius);

void draw_agent_goal(DisplayList& list, Vec2 place, Colour colour);
void add_teams_to_legend(DisplayList& list, const CrowdSnapshot& crowd);

}  // namespace skulk::draw
