#pragma once

#include <span>
#include <vector>

#include "client/levels/shapes/messages.hpp"
#include "skulk/v1/environment.pb.h"
#include "skulk/v1/visibility.pb.h"

/// The API's messages as boxes, lines and rings, and what drawing and picking ask of those.
namespace skulk::draw {

using levels::to_message;
using levels::to_ring;
using levels::to_vec;

[[nodiscard]] inline Box to_box(const v1::Box& box) {
  return {to_vec(box.min()), to_vec(box.max())};
}

[[nodiscard]] inline Box to_box(const v1::MapGrid& grid) {
  const Vec2 size{grid.columns() * grid.cell_size(), grid.rows() * grid.cell_size()};
  return Box{{}, size}.moved_by(to_vec(grid.origin()));
}

[[nodiscard]] inline Vec2 middle_of(const Box& box) { return lerp(box.min, box.max, 0.5); }

[[nodiscard]] inline Vec2 heading_of(double degrees) { return direction(radians(degrees)); }

[[nodiscard]] inline Ring ring_of(const Box& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

/// The horizontal line through a box's middle, which ends `inset` short of each side.
[[nodiscard]] Polyline midline_of(const Box& box, double inset);
[[nodiscard]] Ring circle(Vec2 centre, double radius);
/// The line round a ring, back to its first point.
[[nodiscard]] Polyline closed(Ring ring);

/// The outline, and then the holes. An obstacle's are at its pose.
[[nodiscard]] std::vector<Ring> rings_of(const v1::Zone& zone);
[[nodiscard]] std::vector<Ring> rings_of(const v1::Obstacle& obstacle);

/// The part of a line between two distances along it.
[[nodiscard]] Polyline part_of(const Polyline& line, double from, double to);
/// A few points of a line, from its middle outwards.
[[nodiscard]] Polyline points_along(const Polyline& line);

/// By the even-odd rule.
[[nodiscard]] bool contains(std::span<const Ring> rings, Vec2 point);
/// A few points inside some rings: at each of several heights, the middle of the widest span.
[[nodiscard]] Polyline points_inside(std::span<const Ring> rings);

/// The greatest of 1, 2 and 5 times a power of 10 that is at most `most`, which is above 0.
[[nodiscard]] double round_below(double most);

}  // namespace skulk::draw
