#include "client/picture/canvas.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace skulk::picture {
namespace {

constexpr double kFontSize = 14;

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cannot draw: ") + cairo_status_to_string(status));
  }
}

cairo_status_t append(void* bytes, const unsigned char* data, unsigned size) {
  static_cast<std::string*>(bytes)->append(data, data + size);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

Canvas::Canvas(Spot size, double zoom)
    : surface_(cairo_image_surface_create(CAIRO_FORMAT_RGB24, std::lround(size.x * zoom),
                                          std::lround(size.y * zoom)),
               cairo_surface_destroy),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
  cairo_t* cairo = cairo_.get();
  cairo_set_source_rgb(cairo, 1, 1, 1);
  cairo_paint(cairo);
  cairo_scale(cairo, zoom, zoom);
  cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, kFontSize);
}

void Canvas::fill(std::span<const Line> rings, Colour colour) {
  trace(rings, true);
  use(colour);
  cairo_fill(cairo_.get());
}

void Canvas::stroke(std::span<const Line> lines, const Pen& pen) {
  use(pen);
  // One at a time, since Cairo's cost grows with the crossings within one stroke.
  for (const Line& line : lines) {
    trace({&line, 1}, false);
    cairo_stroke(cairo_.get());
  }
}

void Canvas::outline(std::span<const Line> rings, const Pen& pen) {
  trace(rings, true);
  use(pen);
  cairo_stroke(cairo_.get());
}

void Canvas::hatch(std::span<const Line> rings, const Pen& pen, double spacing) {
  cairo_save(cairo_.get());
  trace(rings, true);
  cairo_clip(cairo_.get());
  Spot low;
  Spot high;
  cairo_clip_extents(cairo_.get(), &low.x, &low.y, &high.x, &high.y);
  const double height = high.y - low.y;
  std::vector<Line> lines;
  for (int i = 0; i * spacing < high.x - low.x + height; ++i) {
    lines.push_back({{low.x + i * spacing, low.y}, {low.x + i * spacing - height, high.y}});
  }
  stroke(lines, pen);
  cairo_restore(cairo_.get());
}

void Canvas::disc(Spot centre, double radius, Colour colour) {
  cairo_arc(cairo_.get(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  use(colour);
  cairo_fill(cairo_.get());
}

void Canvas::image(std::span<std::uint32_t> pixels, int columns, Spot first, Spot last) {
  const int rows = static_cast<int>(pixels.size() / columns);
  const Surface source(
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()),
                                          CAIRO_FORMAT_ARGB32, columns, rows, columns * 4),
      cairo_surface_destroy);
  cairo_t* cairo = cairo_.get();
  cairo_save(cairo);
  cairo_translate(cairo, first.x, first.y);
  cairo_scale(cairo, (last.x - first.x) / columns, (last.y - first.y) / rows);
  cairo_set_source_surface(cairo, source.get(), 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  cairo_rectangle(cairo, 0, 0, columns, rows);
  cairo_fill(cairo);
  cairo_restore(cairo);
}

void Canvas::text(Spot left, const std::string& text, Colour colour, Colour halo) {
  cairo_move_to(cairo_.get(), left.x, left.y + 0.35 * kFontSize);
  cairo_text_path(cairo_.get(), text.c_str());
  use(Pen{halo, 3.5});
  cairo_stroke_preserve(cairo_.get());
  use(colour);
  cairo_fill(cairo_.get());
}

double Canvas::text_width(const std::string& text) const {
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo_.get(), text.c_str(), &extents);
  return extents.x_advance;
}

void Canvas::clip(const Line& ring) {
  trace({&ring, 1}, true);
  cairo_clip(cairo_.get());
}

void Canvas::unclip() { cairo_reset_clip(cairo_.get()); }

std::string Canvas::png() const {
  check(cairo_status(cairo_.get()));
  std::string bytes;
  check(cairo_surface_write_to_png_stream(surface_.get(), append, &bytes));
  return bytes;
}

void Canvas::trace(std::span<const Line> lines, bool closed) {
  for (const Line& line : lines) {
    cairo_new_sub_path(cairo_.get());
    for (const Spot spot : line) cairo_line_to(cairo_.get(), spot.x, spot.y);
    if (closed) cairo_close_path(cairo_.get());
  }
}

void Canvas::use(Colour colour) {
  const auto channel = [&](int shift) { return ((colour.rgb >> shift) & 0xFF) / 255.0; };
  cairo_set_source_rgba(cairo_.get(), channel(16), channel(8), channel(0), colour.alpha);
}

void Canvas::use(const Pen& pen) {
  use(pen.colour);
  cairo_set_line_width(cairo_.get(), pen.width);
  const std::array<double, 2> dashes{pen.dash, pen.gap};
  cairo_set_dash(cairo_.get(), dashes.data(), pen.gap > 0 ? 2 : 0, 0);
}

}  // namespace skulk::picture
