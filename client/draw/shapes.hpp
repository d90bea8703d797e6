#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "client/draw/palette.hpp"
#include "server/engine/geometry/box.hpp"

/// All that a renderer has to draw. Places are in world units. Sizes are in points, whatever the
/// zoom, unless a name says otherwise.
namespace skulk::draw {

/// A line's style. Ends and joins are round.
struct Pen {
  Colour colour = kClear;
  double width = 1;
  double dash = 0;  ///< With a gap, 0 gives dots.
  double gap = 0;   ///< 0: a solid line.
};

struct Stroke {
  std::vector<Polyline> lines;
  Pen pen;
};

/// Parallel lines that rise to the right.
struct Hatch {
  Pen pen;
  double spacing = 0;  ///< Measured horizontally. 0: no lines.
};

/// An area, by the even-odd rule.
struct Fill {
  std::vector<Ring> rings;
  Colour colour;
  Hatch hatch;
  std::optional<Vec2> fan_centre;  ///< A point that sees all of the one ring. Saves triangulation.
};

/// shaders/view/mark.frag knows these numbers, and uses 0 for a line.
enum class Symbol { kDisc = 1, kSquare, kDiamond, kTriangle, kDart, kCross, kArrow };

/// A marker's style. A cross or an arrow has only an edge.
struct Icon {
  Symbol symbol = Symbol::kDisc;
  double radius = 5;
  Colour fill = kClear;
  Colour edge = kClear;
  double edge_width = 0;  ///< The edge lies outside the radius.
  double shift = 0;       ///< Moves the symbol forwards by so many radii.
};

struct Marker {
  Vec2 place;
  Icon icon;
  Vec2 facing;              ///< A direction in the world. Zero: up on the screen.
  double world_radius = 0;  ///< Replaces the icon's radius where it is larger.
};

/// The colours of the least value above 0, and of the greatest.
struct Ramp {
  Colour faint, full;
};

/// A grid of cells, row by row from `box.min`. 0 is clear, and 1 to 255 run through the ramp.
struct Raster {
  Box box;
  int columns = 0;
  std::vector<std::uint8_t> cells;
  Ramp ramp;

  [[nodiscard]] int rows() const { return static_cast<int>(cells.size() / columns); }
};

using Shape = std::variant<Fill, Raster, Stroke, Marker>;

}  // namespace skulk::draw
