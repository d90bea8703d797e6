#include "client/picture/marks.hpp"

#include <vector>

namespace skulk::picture {
namespace {

void fill_diamond(Canvas& canvas, Spot spot, double reach, Colour colour) {
  const Line diamond{{spot.x - reach, spot.y},
                     {spot.x, spot.y - reach},
                     {spot.x + reach, spot.y},
                     {spot.x, spot.y + reach}};
  canvas.fill({&diamond, 1}, colour);
}

}  // namespace

std::uint32_t sight_pixel(double share) {
  return share > 0 ? pixel_between(kFaintSight, kFullSight, share) : 0;
}

void mark_obstacle(Canvas& canvas, std::span<const Line> rings, v1::ObstacleKind kind) {
  switch (kind) {
    case v1::OBSTACLE_KIND_LOW:
      canvas.fill(rings, kLowGrey);
      canvas.hatch(rings, {kSlate, 1}, 6);
      canvas.outline(rings, {kSlate, 1.2});
      break;
    case v1::OBSTACLE_KIND_GLASS:
      canvas.fill(rings, kGlassBlue);
      canvas.outline(rings, {kGlassEdge, 1.2});
      break;
    case v1::OBSTACLE_KIND_SCREEN:
      canvas.fill(rings, kScreenGreen);
      canvas.hatch(rings, {kDeepGreen, 2.2, 0, 6}, 8.5);
      break;
    case v1::OBSTACLE_KIND_OVERHEAD:
      canvas.fill(rings, faded(kSlate, 0.1));
      canvas.outline(rings, {kSlate, 1.2, 5, 5});
      break;
    default:
      canvas.fill(rings, kWallGrey);
      // Hides the seam that smoothing leaves between walls that touch.
      canvas.outline(rings, {kWallGrey, 0.6});
  }
}

void mark_path(Canvas& canvas, const Line& line) {
  canvas.stroke({&line, 1}, {kHalo, 5});
  canvas.stroke({&line, 1}, {kPathBlue, 2.8});
}

void mark_seen_stretch(Canvas& canvas, const Line& line) {
  canvas.stroke({&line, 1}, {kSeenRed, 6.5});
  canvas.stroke({&line, 1}, {kWhite, 2.4, 0, 7});
}

void mark_link_leg(Canvas& canvas, const Line& line) {
  canvas.stroke({&line, 1}, {kWhite, 5});
  canvas.stroke({&line, 1}, {kPathBlue, 3.4, 0, 6});
}

void mark_patrol(Canvas& canvas, const Line& keyframes) {
  canvas.stroke({&keyframes, 1}, {{kSightBrown.rgb, 0.8}, 1.3, 7, 4});
  for (const Spot spot : keyframes) canvas.disc(spot, 2.6, kSightBrown);
}

void mark_wait(Canvas& canvas, Spot spot, bool seen) {
  canvas.disc(spot, 11.2, kHalo);
  canvas.disc(spot, 10, seen ? kSeenRed : kPathBlue);
  canvas.disc(spot, seen ? 3 : 7.6, kWhite);
}

void mark_observer(Canvas& canvas, Spot eye) {
  canvas.disc(eye, 7, kSightBrown);
  canvas.disc(eye, 5, kWhite);
  canvas.disc(eye, 2.8, kInk);
}

void mark_start(Canvas& canvas, Spot spot) {
  canvas.disc(spot, 7.2, kWhite);
  canvas.disc(spot, 5.7, kPathBlue);
}

void mark_goal(Canvas& canvas, Spot spot) {
  fill_diamond(canvas, spot, 10.5, kWhite);
  fill_diamond(canvas, spot, 8.5, kPathBlue);
  fill_diamond(canvas, spot, 3.5, kWhite);
}

void mark_other_goal(Canvas& canvas, Spot spot) {
  fill_diamond(canvas, spot, 7.5, kPathBlue);
  fill_diamond(canvas, spot, 5.7, kWhite);
}

void mark_unreached(Canvas& canvas, Spot spot) {
  const std::vector<Line> cross = cross_at(spot, 5);
  canvas.stroke(cross, {kWhite, 5.5});
  canvas.stroke(cross, {kInk, 2.5});
}

void mark_threat(Canvas& canvas, Spot spot) {
  for (const auto& [size, colour] : {std::pair{11.0, kWhite}, {8.0, kSeenRed}}) {
    const Line triangle{{spot.x, spot.y - size},
                        {spot.x + size, spot.y + 0.7 * size},
                        {spot.x - size, spot.y + 0.7 * size}};
    canvas.fill({&triangle, 1}, colour);
  }
}

void mark_target(Canvas& canvas, Spot spot) {
  canvas.disc(spot, 7, kInk);
  canvas.disc(spot, 5.5, kWhite);
  const std::vector<Line> hairs{{{spot.x - 10, spot.y}, {spot.x + 10, spot.y}},
                                {{spot.x, spot.y - 10}, {spot.x, spot.y + 10}}};
  canvas.stroke(hairs, {kInk, 1.5});
}

}  // namespace skulk::picture
