#include <cairo.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>

#include "client/picture/cairo_renderer.hpp"
#include "client/viewer/render/gl_renderer.hpp"
#include "client/viewer/render/screenshot.hpp"
#include "server/gl/context.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {
namespace {

using draw::Symbol;

constexpr int kSide = 120;  ///< Points, with two pixels to each.
constexpr int kPixelsASide = 2 * kSide;

/// Renders single shapes, far from the origin, with Cairo and with GL. The parameter is `y_down`.
class Renderers : public testing::TestWithParam<bool> {
 protected:
  static constexpr Vec2 kMiddle{1e6, -2e6};

  /// Checks that the shape shows, and that the two pictures differ only as anti-aliasing does.
  void expect_alike(const draw::Shape& shape) {
    draw::DisplayList list;
    list.add(shape);
    const draw::Camera camera{kMiddle, 10, {kSide, kSide}, GetParam()};

    picture::CairoRenderer cairo(camera.window, 2);
    cairo.render(list, camera);
    const std::vector<int> expected = channels_of(cairo.png());

    viewer::GpuMesh buffers;
    const Vec2 pixels{kPixelsASide, kPixelsASide};
    const std::vector<int> actual = channels_of(viewer::take_screenshot(pixels, [&] {
      gl_.begin_frame(pixels, 1, draw::kWhite);
      gl_.render(buffers.load(std::make_shared<viewer::Mesh>(list, kMiddle)), camera);
    }));

    ASSERT_EQ(actual.size(), expected.size());
    double ink = 0;
    double error = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ink += 255 - expected[i];
      error += std::abs(actual[i] - expected[i]);
    }
    EXPECT_GT(ink, 0);
    EXPECT_LT(error, 0.04 * ink);
  }

  [[nodiscard]] static Polyline placed(Polyline offsets) {
    for (Vec2& offset : offsets) offset = kMiddle + offset;
    return offsets;
  }

 private:
  [[nodiscard]] std::vector<int> channels_of(const std::string& bytes) const {
    const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> png(
        cairo_image_surface_create_from_png(scratch_.write("shape.png", bytes).c_str()),
        cairo_surface_destroy);
    const unsigned char* data = cairo_image_surface_get_data(png.get());
    return {data, data + std::ptrdiff_t{1} * cairo_image_surface_get_stride(png.get()) *
                             cairo_image_surface_get_height(png.get())};
  }

  Scratch scratch_;
  gl::Context context_{gl::Devices::kAny};
  viewer::GlRenderer gl_;
};

TEST_P(Renderers, DrawEverySymbolAlike) {
  for (const Symbol symbol : {Symbol::kDisc, Symbol::kSquare, Symbol::kDiamond, Symbol::kTriangle,
                              Symbol::kDart, Symbol::kCross, Symbol::kArrow}) {
    SCOPED_TRACE("symbol " + std::to_string(static_cast<int>(symbol)));
    const double edge_width = symbol == Symbol::kDart ? 0 : 4;
    draw::Icon icon{symbol, 20, draw::kPathBlue, draw::kSeenRed, edge_width};
    expect_alike(draw::Marker{kMiddle, icon});
    icon.fill.alpha = 0.4;
    icon.shift = 0.5;
    expect_alike(draw::Marker{kMiddle + Vec2{-1, 0.5}, icon, {2, 1}, 2.5});
  }
}

TEST_P(Renderers, DrawSolidDashedAndDottedLinesAlike) {
  const Polyline line = placed({{-5, -4}, {0, 3}, {4, 3}, {5, -1}});
  expect_alike(draw::Stroke{{line}, {draw::kInk, 4}});
  expect_alike(draw::Stroke{{line}, {draw::kInk, 4, 9, 8}});
  expect_alike(draw::Stroke{{line}, {draw::kInk, 6, 0, 11}});
}

TEST_P(Renderers, DrawFillsWithHolesAndHatchingAlike) {
  const Ring outline = placed({{-5, -4}, {5, -5}, {4, 5}, {0, 2}, {-4, 4}});
  const Ring hole = placed({{-2, -2}, {2, -2}, {0, 1}});
  expect_alike(draw::Fill{{outline, hole}, draw::kDarkZone});
  expect_alike(draw::Fill{{outline}, draw::kDarkZone, {}, kMiddle});
  expect_alike(draw::Fill{{outline, hole}, draw::kLowGrey, {{draw::kInk, 2}, 9}});
  expect_alike(draw::Fill{{outline, hole}, draw::kLowGrey, {{draw::kInk, 3, 4, 8}, 12}});
}

TEST_P(Renderers, DrawRastersAlike) {
  draw::Raster raster{
      Box::around(placed({{-5, -4}, {5, 4}})), 200, {}, {draw::kFaintSight, draw::kFullSight}};
  for (int row = 0; row < 160; ++row) {
    for (int column = 0; column < 200; ++column) {
      raster.cells.push_back(column < row ? 0 : 55 + column);
    }
  }
  expect_alike(raster);
}

INSTANTIATE_TEST_SUITE_P(YUpAndDown, Renderers, testing::Bool());

}  // namespace
}  // namespace skulk::test
