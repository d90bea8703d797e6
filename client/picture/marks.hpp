#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "client/picture/canvas.hpp"
#include "skulk/v1/environment.pb.h"

/// How each thing looks, in the level and in the legend alike. No two marks differ by hue alone.
namespace skulk::picture {

inline constexpr Pen kConePen{kConeOrange, 0.9};
inline constexpr Pen kAxisPen{kDeepGreen, 1.2};
inline constexpr Pen kGraphPen{kGraphGrey, 0.45};

/// With their names, from the top layer down.
inline constexpr std::array<std::pair<v1::ObstacleKind, const char*>, 5> kObstacleKinds{{
    {v1::OBSTACLE_KIND_WALL, "wall"},
    {v1::OBSTACLE_KIND_GLASS, "glass"},
    {v1::OBSTACLE_KIND_LOW, "low"},
    {v1::OBSTACLE_KIND_SCREEN, "screen"},
    {v1::OBSTACLE_KIND_OVERHEAD, "overhead"},
}};

/// The premultiplied 0xAARRGGBB for a share, from 0 to 1, of the greatest visibility.
/// Any share above 0 shows plainly, since "barely seen" and "unseen" must not look alike.
[[nodiscard]] std::uint32_t sight_pixel(double share);

void mark_obstacle(Canvas& canvas, std::span<const Line> rings, v1::ObstacleKind kind);
void mark_path(Canvas& canvas, const Line& line);
void mark_seen_stretch(Canvas& canvas, const Line& line);
void mark_link_leg(Canvas& canvas, const Line& line);
void mark_patrol(Canvas& canvas, const Line& keyframes);
/// A ring, which shows round the start too.
void mark_wait(Canvas& canvas, Spot spot, bool seen);
void mark_observer(Canvas& canvas, Spot eye);
void mark_start(Canvas& canvas, Spot spot);
void mark_goal(Canvas& canvas, Spot spot);
void mark_other_goal(Canvas& canvas, Spot spot);
void mark_unreached(Canvas& canvas, Spot spot);
void mark_threat(Canvas& canvas, Spot spot);
void mark_target(Canvas& canvas, Spot spot);

}  // namespace skulk::picture
