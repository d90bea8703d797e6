#pragma once

#include <vector>

#include "client/levels/tiled/map.hpp"

namespace skulk::tiled {

/// The number of sides of the polygon that circumscribes an ellipse or a capsule.
inline constexpr int kRoundSides = 32;

/// In pixels. Points that are closer than this count as one.
inline constexpr double kLeastLength = 1e-6;

[[nodiscard]] constexpr Vec2 stretched(Vec2 a, Vec2 by) { return {a.x * by.x, a.y * by.y}; }

/// A shape in pixels: an area, a line, or a single point.
struct Figure {
  Polyline points;  ///< At least 1.
  bool closed = false;
};

/// An object's shape as the editor shows it, on a layer at `offset`. A tile object gives its
/// picture's rectangle, and a text gives its position.
[[nodiscard]] Figure figure_of(const Object& object, Vec2 offset);

/// The areas that an object covers: a tile object's collision shapes if it has any. A line is as
/// thick as the property `thickness` says, and a point or a text covers nothing.
[[nodiscard]] std::vector<Ring> areas_of(const Object& object, Vec2 offset);

/// The areas that a tile covers in the cell from the origin to `cell`.
[[nodiscard]] std::vector<Ring> areas_of(const TileUse& use, Vec2 cell);

}  // namespace skulk::tiled
