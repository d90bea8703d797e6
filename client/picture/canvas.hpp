#pragma once

#include <cairo.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "client/picture/line.hpp"
#include "client/picture/palette.hpp"

namespace skulk::picture {

struct Pen {
  Colour colour;
  double width = 1;  ///< Page units, as are the next two.
  double dash = 0;   ///< The length of a dash; with a gap, 0 gives dots.
  double gap = 0;    ///< 0: a solid line.
};

/// The little of Cairo that the pictures use.
class Canvas {
 public:
  /// `zoom` is pixels for each page unit.
  Canvas(Spot size, double zoom);

  void fill(std::span<const Line> rings, Colour colour);  ///< By the even-odd rule.
  void stroke(std::span<const Line> lines, const Pen& pen);
  void outline(std::span<const Line> rings, const Pen& pen);
  void hatch(std::span<const Line> rings, const Pen& pen, double spacing);
  void disc(Spot centre, double radius, Colour colour);

  /// Stretches rows of premultiplied 0xAARRGGBB pixels from one corner to the opposite one.
  void image(std::span<std::uint32_t> pixels, int columns, Spot first, Spot last);

  /// `left` is the middle of the text's left edge. A halo keeps it legible over anything.
  void text(Spot left, const std::string& text, Colour colour, Colour halo);
  [[nodiscard]] double text_width(const std::string& text) const;

  /// Keeps all drawing inside a ring, until unclip().
  void clip(const Line& ring);
  void unclip();

  /// Throws std::runtime_error if any drawing has failed.
  [[nodiscard]] std::string png() const;

 private:
  using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

  void trace(std::span<const Line> lines, bool closed);
  void use(Colour colour);
  void use(const Pen& pen);

  Surface surface_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo_;
};

}  // namespace skulk::picture
