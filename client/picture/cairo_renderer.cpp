#include "client/picture/cairo_renderer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace skulk::picture {
namespace {

using draw::Symbol;

constexpr double kFontSize = 14;

/// Cairo's coordinates are fixed-point, and wrap round far off the page.
constexpr Box kSafeArea{{-2e5, -2e5}, {2e5, 2e5}};
constexpr double kLargestRadius = 1e4;

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cannot draw: ") + cairo_status_to_string(status));
  }
}

cairo_status_t append(void* bytes, const unsigned char* data, unsigned size) {
  static_cast<std::string*>(bytes)->append(data, data + size);
  return CAIRO_STATUS_SUCCESS;
}

/// Adds a symbol that faces +x to the path, with its sides moved out by `margin`.
void trace_symbol(cairo_t* cairo, Symbol symbol, double radius, double margin) {
  // `inradius` is the distance of the sides from the centre, at a radius of 1.
  const auto line = [&](double inradius, std::initializer_list<Vec2> corners) {
    const double size = radius + margin / inradius;
    cairo_new_sub_path(cairo);
    for (const Vec2 corner : corners) cairo_line_to(cairo, corner.x * size, corner.y * size);
  };
  switch (symbol) {
    case Symbol::kDisc:
      cairo_new_sub_path(cairo);
      return cairo_arc(cairo, 0, 0, radius + margin, 0, 2 * std::numbers::pi);
    case Symbol::kSquare:
      return line(1, {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}});
    case Symbol::kDiamond:
      return line(0.707, {{1, 0}, {0, 1}, {-1, 0}, {0, -1}});
    case Symbol::kTriangle:
      return line(0.5, {{1, 0}, {-0.5, 0.866}, {-0.5, -0.866}});
    case Symbol::kDart:
      return line(0.4, {{1, 0}, {-0.68, 0.73}, {-0.3, 0}, {-0.68, -0.73}});
    case Symbol::kCross:
      line(1, {{-0.707, -0.707}, {0.707, 0.707}});
      return line(1, {{-0.707, 0.707}, {0.707, -0.707}});
    case Symbol::kArrow:
      line(1, {{-1, 0}, {1, 0}});
      return line(1, {{0.4, 0.36}, {1, 0}, {0.4, -0.36}});
  }
}

}  // namespace

CairoRenderer::CairoRenderer(Vec2 size, double pixels_per_point)
    : surface_(
          cairo_image_surface_create(CAIRO_FORMAT_RGB24, std::lround(size.x * pixels_per_point),
                                     std::lround(size.y * pixels_per_point)),
          cairo_surface_destroy),
      cairo_(cairo_create(surface_.get()), cairo_destroy) {
  cairo_t* cairo = cairo_.get();
  cairo_set_source_rgb(cairo, 1, 1, 1);
  cairo_paint(cairo);
  cairo_scale(cairo, pixels_per_point, pixels_per_point);
  cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
  cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo, kFontSize);
}

void CairoRenderer::render(const draw::DisplayList& list, const draw::Camera& camera,
                           const std::optional<Box>& clip) {
  camera_ = camera;
  if (clip) {
    cairo_rectangle(cairo_.get(), clip->min.x, clip->min.y, clip->size().x, clip->size().y);
    cairo_clip(cairo_.get());
  }
  for (const draw::Shape& shape : list.shapes()) {
    cairo_save(cairo_.get());
    std::visit([this](const auto& one) { paint(one); }, shape);
    cairo_restore(cairo_.get());
  }
  cairo_reset_clip(cairo_.get());
}

void CairoRenderer::paint(const draw::Fill& fill) {
  for (const Ring& ring : fill.rings) trace(ring);
  use(fill.colour);
  if (fill.hatch.spacing == 0) return cairo_fill(cairo_.get());
  cairo_fill_preserve(cairo_.get());
  cairo_clip(cairo_.get());
  hatch_clip(fill.hatch);
}

// The lines are x + y = k * spacing from the window's middle, and their dashes form rows.
void CairoRenderer::hatch_clip(const draw::Hatch& hatch) {
  cairo_t* cairo = cairo_.get();
  cairo_translate(cairo, camera_.window.x / 2, camera_.window.y / 2);
  Box box;
  cairo_clip_extents(cairo, &box.min.x, &box.min.y, &box.max.x, &box.max.y);
  box = box.grown(hatch.pen.width);
  const double row = (hatch.pen.dash + hatch.pen.gap) / std::numbers::sqrt2;
  const double top = row > 0 ? std::floor(box.min.y / row) * row : box.min.y;
  use(hatch.pen);
  for (int k = static_cast<int>(std::floor((box.min.x + box.min.y) / hatch.spacing));
       k * hatch.spacing < box.max.x + box.max.y; ++k) {
    cairo_move_to(cairo, k * hatch.spacing - top, top);
    cairo_line_to(cairo, k * hatch.spacing - box.max.y, box.max.y);
    cairo_stroke(cairo);
  }
}

void CairoRenderer::paint(const draw::Raster& raster) {
  std::array<std::uint32_t, 256> colours{};
  for (std::size_t i = 1; i < colours.size(); ++i) {
    colours[i] = pixel_between(raster.ramp.faint, raster.ramp.full, i / 255.0);
  }
  std::vector<std::uint32_t> pixels(raster.cells.size());
  std::ranges::transform(raster.cells, pixels.begin(), [&](auto cell) { return colours[cell]; });
  const Surface source(cairo_image_surface_create_for_data(
                           reinterpret_cast<unsigned char*>(pixels.data()), CAIRO_FORMAT_ARGB32,
                           raster.columns, raster.rows(), raster.columns * 4),
                       cairo_surface_destroy);
  const Vec2 first = to_page(raster.box.min);
  const Vec2 size = to_page(raster.box.max) - first;
  cairo_t* cairo = cairo_.get();
  cairo_translate(cairo, first.x, first.y);
  cairo_scale(cairo, size.x / raster.columns, size.y / raster.rows());
  cairo_set_source_surface(cairo, source.get(), 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
  cairo_rectangle(cairo, 0, 0, raster.columns, raster.rows());
  cairo_fill(cairo);
  cairo_surface_finish(source.get());  // The context holds it for longer than `pixels` lives.
}

void CairoRenderer::paint(const draw::Stroke& stroke) {
  use(stroke.pen);
  // One at a time, since Cairo's cost grows with the crossings within one stroke.
  for (const Polyline& line : stroke.lines) {
    trace(line);
    cairo_stroke(cairo_.get());
  }
}

void CairoRenderer::paint(const draw::Marker& marker) {
  const draw::Icon& icon = marker.icon;
  const double radius =
      std::min(std::max(icon.radius, marker.world_radius * camera_.zoom), kLargestRadius);
  const Vec2 centre = to_page(marker.place);
  const Vec2 facing = marker.facing == Vec2{} ? Vec2{0, -1} : camera_.flip(marker.facing);
  cairo_t* cairo = cairo_.get();
  cairo_translate(cairo, centre.x, centre.y);
  cairo_rotate(cairo, std::atan2(facing.y, facing.x));
  cairo_translate(cairo, icon.shift * radius, 0);
  if (icon.symbol >= Symbol::kCross) {
    trace_symbol(cairo, icon.symbol, radius, 0);
    use(draw::Pen{icon.edge, icon.edge_width});
    return cairo_stroke(cairo);
  }
  if (icon.edge_width > 0) {
    trace_symbol(cairo, icon.symbol, radius, icon.edge_width);
    // Under an opaque fill the edge needs no hole, which would leave a seam.
    if (icon.fill.alpha < 1) trace_symbol(cairo, icon.symbol, radius, 0);
    use(icon.edge);
    cairo_fill(cairo);
  }
  trace_symbol(cairo, icon.symbol, radius, 0);
  use(icon.fill);
  cairo_fill(cairo);
}

void CairoRenderer::text(Vec2 left, const std::string& text, draw::Colour colour) {
  cairo_move_to(cairo_.get(), left.x, left.y + 0.35 * kFontSize);
  cairo_text_path(cairo_.get(), text.c_str());
  use(draw::Pen{draw::kHalo, 3.5});
  cairo_stroke_preserve(cairo_.get());
  use(colour);
  cairo_fill(cairo_.get());
}

double CairoRenderer::text_width(const std::string& text) const {
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo_.get(), text.c_str(), &extents);
  return extents.x_advance;
}

std::string CairoRenderer::png() const {
  check(cairo_status(cairo_.get()));
  std::string bytes;
  check(cairo_surface_write_to_png_stream(surface_.get(), append, &bytes));
  return bytes;
}

Vec2 CairoRenderer::to_page(Vec2 place) const {
  return kSafeArea.nearest(camera_.to_window(place));
}

void CairoRenderer::trace(const Polyline& line) {
  cairo_new_sub_path(cairo_.get());
  for (const Vec2 place : line) {
    const Vec2 point = to_page(place);
    cairo_line_to(cairo_.get(), point.x, point.y);
  }
}

void CairoRenderer::use(draw::Colour colour) {
  const auto channel = [&](int shift) { return ((colour.rgb >> shift) & 0xFF) / 255.0; };
  cairo_set_source_rgba(cairo_.get(), channel(16), channel(8), channel(0), colour.alpha);
}

void CairoRenderer::use(const draw::Pen& pen) {
  use(pen.colour);
  cairo_set_line_width(cairo_.get(), pen.width);
  const std::array<double, 2> dashes{pen.dash, pen.gap};
  cairo_set_dash(cairo_.get(), dashes.data(), pen.gap > 0 ? 2 : 0, 0);
}

}  // namespace skulk::picture
