#pragma once

#include <vector>

#include "client/levels/shapes/messages.hpp"
#include "skulk/v1/agent.pb.h"
#include "skulk/v1/environment.pb.h"
#include "skulk/v1/visibility.pb.h"

/// Where the things of the API lie in the world.
namespace skulk::viewer {

using levels::to_message;
using levels::to_ring;
using levels::to_vec;

[[nodiscard]] inline Box to_box(const v1::Box& box) {
  return {to_vec(box.min()), to_vec(box.max())};
}

[[nodiscard]] inline Vec2 middle_of(const Box& box) { return lerp(box.min, box.max, 0.5); }

[[nodiscard]] inline Vec2 heading_of(double degrees) { return direction(radians(degrees)); }

/// The outline of a zone or an obstacle, and then its holes.
template <class Thing>
[[nodiscard]] std::vector<Ring> rings_of(const Thing& thing) {
  std::vector<Ring> rings{to_ring(thing.outline())};
  for (const v1::Ring& hole : thing.holes()) rings.push_back(to_ring(hole.points()));
  return rings;
}

/// The same at its pose, for an obstacle as a server gives it.
[[nodiscard]] inline std::vector<Ring> placed_rings_of(const v1::Obstacle& obstacle) {
  std::vector<Ring> rings = rings_of(obstacle);
  const Vec2 turn = heading_of(obstacle.heading_degrees());
  for (Ring& ring : rings) {
    for (Vec2& point : ring) point = to_vec(obstacle.position()) + rotated(point, turn);
  }
  return rings;
}

/// Of a body that is a box.
[[nodiscard]] inline Ring corners_of(const v1::Body& body, Vec2 centre, Vec2 facing) {
  const Vec2 along = facing * (body.size().x() / 2);
  const Vec2 across = left_of(facing) * (body.size().y() / 2);
  return {centre + along + across, centre - along + across, centre - along - across,
          centre + along - across};
}

}  // namespace skulk::viewer
