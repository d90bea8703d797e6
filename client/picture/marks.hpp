#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "client/picture/canvas.hpp"
#include "skulk/v1/environment.pb.h"

/// How each thing looks, in the level and in the legend alike. Sight is orange and paths are blue,
/// which every common kind of colour vision tells apart, and no two marks differ by hue alone.
namespace skulk::picture {

inline constexpr Colour kWhite{0xFFFFFF};
inline constexpr Colour kHalo{0xFFFFFF, 0.85};
inline constexpr Colour kInk{0x1E2530};
inline constexpr Colour kFloor{0xF1F3F5};
inline constexpr Colour kPathBlue{0x0061B0};
inline constexpr Colour kSeenRed{0x8E0B3C};
inline constexpr Colour kSightBrown{0x7A3B00};

inline constexpr Pen kConePen{{0xC06A00, 0.7}, 0.9};
inline constexpr Pen kAxisPen{{0x00664B}, 1.2};
inline constexpr Pen kGraphPen{{0x5D6B7E, 0.4}, 0.45};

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
