#pragma once

#include <cairo.h>

#include <memory>
#include <optional>
#include <string>

#include "client/draw/camera.hpp"
#include "client/draw/display_list.hpp"

namespace skulk::picture {

/// Renders display lists and text on a white page, whose units are points.
class CairoRenderer {
 public:
  CairoRenderer(Vec2 size, double pixels_per_point);

  /// `clip` is a box on the page.
  void render(const draw::DisplayList& list, const draw::Camera& camera,
              const std::optional<Box>& clip = {});

  /// `left` is the middle of the text's left edge. A halo keeps the text legible over anything.
  void text(Vec2 left, const std::string& text, draw::Colour colour);
  [[nodiscard]] double text_width(const std::string& text) const;

  /// Throws std::runtime_error if any drawing has failed.
  [[nodiscard]] std::string png() const;

 private:
  using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

  void paint(const draw::Fill& fill);
  void paint(const draw::Raster& raster);
  void paint(const draw::Stroke& stroke);
  void paint(const draw::Marker& marker);
  void hatch_clip(const draw::Hatch& hatch);

  [[nodiscard]] Vec2 to_page(Vec2 place) const;
  void trace(const Polyline& line);
  void use(draw::Colour colour);
  void use(const draw::Pen& pen);

  Surface surface_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo_;
  draw::Camera camera_;
};

}  // namespace skulk::picture
