#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "client/picture/palette.hpp"

/// The kinds of thing that can be drawn. Sizes are points at a scale of 1, whatever the zoom. A
/// look with a name gets a key in the legend.
namespace skulk::viewer {

namespace palette = picture;
using palette::Colour;
using palette::faded;

inline constexpr Colour kClear{0, 0};

/// The shaders know these numbers.
enum class Pattern { kPlain, kHatched, kDotted };
enum class Shape { kLine, kDisc, kSquare, kDiamond, kTriangle, kDart, kCross };

struct Pen {
  Colour colour = kClear;
  double width = 1;
  double dash = 0;        ///< With a gap, 0 gives dots.
  double gap = 0;         ///< 0: a solid line.
  Colour under = kClear;  ///< Of a solid line beneath it, which is a little wider.
  std::string_view name;
};

struct Area {
  Colour fill = kClear;
  Pattern pattern = Pattern::kPlain;
  Pen edge;
  std::string_view name;
};

struct Glyph {
  Shape shape = Shape::kDisc;
  double radius = 5;
  Colour fill = kClear;
  Colour edge = kClear;
  double rim = 0;  ///< The width of the edge, inside the radius.
  std::string_view name;
};

/// For cells of a value just above 0, and of the greatest.
struct Ramp {
  Colour faint, full;
  std::string_view name;
};

/// A look does not own its name, so one that is kept must do without.
template <class Look>
Look unnamed(Look look) {
  look.name = {};
  if constexpr (std::is_same_v<Look, Area>) look.edge.name = {};
  return look;
}

struct Key {
  std::string name;
  std::variant<Pen, Area, Glyph, Ramp> look;  ///< Unnamed.
};

}  // namespace skulk::viewer
