#pragma once

#include <cairo.h>

#include <cmath>
#include <cstring>
#include <memory>
#include <string>

#include "tests/e2e/outcomes.hpp"

namespace skulk::test {

struct Rgb {
  int red = 0;
  int green = 0;
  int blue = 0;
};

/// Tests that look at a picture of `room`, which is 10 x 10.
class Drawing : public WithRoom {
 protected:
  /// With 100 pixels to the unit.
  void draw(const std::string& command, Words flags = {}) {
    const std::string file = scratch.path("room.png");
    flags.insert(flags.begin(), {command, room, "--image", file, "--size", "1000"});
    ASSERT_THAT(skulk(flags), prints(""));
    look_at(file);
  }

  void look_at(const std::string& file) {
    png_.reset(cairo_image_surface_create_from_png(file.c_str()));
    ASSERT_EQ(cairo_image_surface_get_width(png_.get()), 1000 + 2 * kMargin);
  }

  [[nodiscard]] Rgb at(double x, double y) const {
    const std::ptrdiff_t column = kMargin + std::lround(x * 100);
    const std::ptrdiff_t row = kMargin + std::lround((10 - y) * 100);
    int pixel = 0;
    std::memcpy(&pixel,
                cairo_image_surface_get_data(png_.get()) +
                    row * cairo_image_surface_get_stride(png_.get()) + column * 4,
                4);
    return {pixel >> 16 & 0xFF, pixel >> 8 & 0xFF, pixel & 0xFF};
  }

 private:
  static constexpr int kMargin = 16;
  std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> png_{nullptr,
                                                                          cairo_surface_destroy};
};

}  // namespace skulk::test
