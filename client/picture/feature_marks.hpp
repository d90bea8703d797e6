#pragma once

#include <span>
#include <vector>

#include "client/picture/canvas.hpp"
#include "skulk/v1/feature.pb.h"

/// How doors, links and zones look, in the level and in the legend alike.
namespace skulk::picture {

/// What a zone does. One that is only tagged is plain.
enum class ZoneLook { kSlow, kDark, kLit, kPlain };

[[nodiscard]] std::vector<ZoneLook> looks_of(const v1::Zone& zone);

void mark_zone(Canvas& canvas, std::span<const Line> rings, ZoneLook look);
void mark_door(Canvas& canvas, Spot from, Spot to, v1::DoorState state);
void mark_link(Canvas& canvas, Spot from, Spot to, bool one_way);
void mark_link_ends(Canvas& canvas, Spot from, Spot to, bool one_way);

}  // namespace skulk::picture
