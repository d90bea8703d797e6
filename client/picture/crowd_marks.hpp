#pragma once

#include <array>
#include <optional>

#include "client/picture/canvas.hpp"
#include "skulk/v1/profile.pb.h"

/// How crowds and fields look, in the level and in the legend alike.
namespace skulk::picture {

/// After the palette of Okabe and Ito, which the common kinds of colour vision tell apart, without
/// its orange and yellow: those are sight's. Any further teams share the last.
inline constexpr std::array<Colour, 7> kTeamColours{
    {{0x0061B0}, {0xC8400A}, {0x009E73}, {0x111111}, {0xCC79A7}, {0x56B4E9}, {0x8A8F98}}};

inline constexpr Pen kContourPen{{0xB3A6D1}, 0.9};
inline constexpr Colour kFlowPurple{0x7E6BB0};

/// `facing` is a unit vector, and unset for one that has never moved. A disc too small to see is
/// drawn larger.
void mark_agent(Canvas& canvas, Spot centre, double radius, std::optional<Spot> facing,
                v1::Layer layer, Colour colour);
void mark_body(Canvas& canvas, const Line& outline, Colour colour);
void mark_body_track(Canvas& canvas, const Line& line, Colour colour);
void mark_attack_ring(Canvas& canvas, const Line& ring, Colour colour);
void mark_agent_goal(Canvas& canvas, Spot spot, Colour colour);
void mark_flow(Canvas& canvas, Spot middle, Spot span);

[[nodiscard]] Line circle(Spot centre, double radius);

}  // namespace skulk::picture
