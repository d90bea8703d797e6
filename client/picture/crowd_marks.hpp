#pragma once

#include <optional>

#include "client/picture/canvas.hpp"
#include "skulk/v1/profile.pb.h"

/// How crowds and fields look, in the level and in the legend alike.
namespace skulk::picture {

inline constexpr Pen kContourPen{{0xB3A6D1}, 0.9};

/// `facing` is a unit vector, and unset for one that has never moved. A disc too small to see is
/// drawn larger.
void mark_agent(Canvas& canvas, Spot centre, double radius, std::optional<Spot> facing,
                v1::Layer layer, Colour colour);
void mark_body(Canvas& canvas, const Line& outline, Colour colour);
void mark_body_track(Canvas& canvas, const Line& line, Colour colour);
void mark_attack_ring(Canvas& canvas, const Line& ring, Colour colour);
void mark_agent_goal(Canvas& canvas, Spot spot, Colour colour);
void mark_flow(Canvas& canvas, Spot middle, Spot span);

}  // namespace skulk::picture
