// The outline of a large level, which is cleaned in batches.

#include <gtest/gtest.h>

#include "server/engine/geometry/outlines.hpp"
#include "tests/support/levels.hpp"

namespace skulk::test {
namespace {

/// Boxes with whole coordinates, as polygons and as the cells that they cover.
struct TiledSolids {
  static constexpr int kSide = 256;

  void add(int left, int bottom, int width, int height) {
    constexpr double kHairline = 1e-9;  // Rounding must close the gaps between boxes that touch.
    shapes.push_back(
        block(left + kHairline, bottom + kHairline, left + width, bottom + height).shape);
    for (int y = std::max(bottom, 0); y < std::min(bottom + height, kSide); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + width, kSide); ++x) solid[y][x] = true;
    }
  }

  std::vector<Polygon> shapes;
  std::vector<std::vector<bool>> solid{kSide, std::vector<bool>(kSide)};
};

TEST(Outlines, OfThousandsOfSolidsHaveTheAreaAndLengthOfTheFreeCells) {
  constexpr int kSide = TiledSolids::kSide;
  for (std::uint32_t seed = 0; seed < seeds(2); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    TiledSolids solids;
    for (int i = 0; i < 2400; ++i) {
      const std::array box{random.below(kSide + 2) - 2, random.below(kSide + 2) - 2,
                           1 + random.below(3), 1 + random.below(3)};
      solids.add(box[0], box[1], box[2], box[3]);
    }
    // A courtyard, with crates inside.
    for (const int far : {0, 29}) {
      solids.add(20, 20 + far, 30, 1);
      solids.add(20 + far, 20, 1, 30);
    }
    Polygons pointers;
    pointers.reserve(solids.shapes.size());
    for (const Polygon& shape : solids.shapes) pointers.push_back(&shape);

    const bool has_pit = seed % 2 == 1;
    Polygon floor = block(0, 0, kSide, kSide).shape;
    floor.holes = {block(100, 100, 160, 160).shape.outline};
    const Box bounds{{0, 0}, {kSide, kSide}};
    const Walls walls =
        has_pit ? outline_inside(bounds, {&floor}, pointers) : outline_outside(bounds, pointers);

    const auto is_free = [&](int x, int y) {
      return std::min(x, y) >= 0 && std::max(x, y) < kSide && !solids.solid[y][x] &&
             !(has_pit && std::min(x, y) >= 100 && std::max(x, y) < 160);
    };
    int cells = 0;
    int sides = 0;
    for (int y = -1; y < kSide; ++y) {
      for (int x = -1; x < kSide; ++x) {
        cells += int{is_free(x, y)};
        sides += int{is_free(x, y) != is_free(x + 1, y)} + int{is_free(x, y) != is_free(x, y + 1)};
      }
    }
    double whole_length = 0;
    for (const Segment& wall : walls) whole_length += distance(wall.from, wall.to);
    EXPECT_EQ(enclosed_area(walls), cells);
    EXPECT_EQ(whole_length, sides);
  }
}

}  // namespace
}  // namespace skulk::test
