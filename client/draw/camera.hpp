#pragma once

#include <algorithm>

#include "server/engine/geometry/box.hpp"

namespace skulk::draw {

/// Maps the world to the points of a window or a picture, which count right and down from its top
/// left corner. A point is a pixel, unless the whole output is scaled.
struct Camera {
  Vec2 centre;      ///< The place in the middle of the window.
  double zoom = 1;  ///< Points for each world unit.
  Vec2 window;      ///< Its size.
  bool y_down = false;

  /// A camera for shapes that are laid out in points from `corner`.
  [[nodiscard]] static Camera flat(Vec2 window, Vec2 corner) {
    return {window / 2 - corner, 1, window, true};
  }

  [[nodiscard]] Vec2 to_window(Vec2 place) const {
    return window / 2 + flip(place - centre) * zoom;
  }
  [[nodiscard]] Vec2 to_world(Vec2 point) const { return centre + flip(point - window / 2) / zoom; }

  /// Pans so that a place lies under a point.
  void pin(Vec2 place, Vec2 point) { centre = centre + place - to_world(point); }

  /// What lies under the point stays there.
  void zoom_at(Vec2 point, double new_zoom) {
    const Vec2 place = to_world(point);
    zoom = new_zoom;
    pin(place, point);
  }

  /// Shows all of a part of the world in a part of the window.
  void fit(const Box& world, const Box& room) {
    zoom = std::min(std::max(room.size().x, 1.0) / world.size().x,
                    std::max(room.size().y, 1.0) / world.size().y);
    pin(lerp(world.min, world.max, 0.5), lerp(room.min, room.max, 0.5));
  }

  /// Turns a direction in the world into one in the window, and back.
  [[nodiscard]] Vec2 flip(Vec2 span) const { return {span.x, y_down ? span.y : -span.y}; }
};

}  // namespace skulk::draw
