// Cleaning: from overlapping solids to walls on the lattice.

#include <gtest/gtest.h>

#include "server/engine/geometry/outlines.hpp"
#include "server/engine/geometry/ring.hpp"
#include "server/engine/geometry/snap_rounding.hpp"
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

template <typename IsFree>
void expect_outline_of_cells(const Walls& walls, const IsFree& is_free) {
  constexpr int kSide = TiledSolids::kSide;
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
    expect_outline_of_cells(walls, is_free);
  }
}

TEST(Outlines, OfNestedFramesAndHooksHaveTheAreaAndLengthOfTheFreeCells) {
  const Box bounds{{0, 0}, {TiledSolids::kSide, TiledSolids::kSide}};
  for (std::uint32_t seed = 0; seed < seeds(40); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    // Shapes round a few centres mostly nest, and seldom cross.
    const auto ring_round = [&](Vec2 center, bool hooked) -> Ring {
      const double size = 1 + random.below(150);
      Ring ring =
          block(center.x - size, center.y - size, center.x + size, center.y + size).shape.outline;
      if (!hooked) return ring;
      const Vec2 corner = ring.back();
      const Vec2 inner = center + (ring[1] - center) / size * random.below(static_cast<int>(size));
      ring.back() = {inner.x, corner.y};
      ring.insert(ring.end(), {inner, {corner.x, inner.y}});
      return ring;
    };
    std::vector<Polygon> shapes(1 + random.below(6));
    Polygons solids;
    for (Polygon& shape : shapes) {
      const Vec2 center = random.below(4) < 3 ? Vec2{128, 128} : Vec2{218, 198};
      shape.outline = ring_round(center, random.below(3) == 0);
      for (int i = random.below(4); i > 0; --i) shape.holes.push_back(ring_round(center, i == 2));
      solids.push_back(&shape);
    }

    expect_outline_of_cells(outline_outside(bounds, solids), [&](int x, int y) {
      const Vec2 middle{x + 0.5, y + 0.5};
      return bounds.contains(middle) && std::ranges::none_of(shapes, [&](const Polygon& shape) {
               return encloses(shape, middle);
             });
    });
  }
}

/// How often edges wind round a point, which must lie on none of them.
int winding_number(std::span<const Segment> edges, Vec2 point) {
  int turns = 0;
  for (const auto& [from, to] : edges) {
    if (from.y <= point.y && to.y > point.y && side(from, to, point) > 0) ++turns;
    if (from.y > point.y && to.y <= point.y && side(from, to, point) < 0) --turns;
  }
  return turns;
}

// The triangles are a few pixels wide, and have corners on quarters, so that many edges pass
// exactly through the corners of pixels.
TEST(SnapRounding, KeepsAnAreaAndLeavesEdgesThatMeetOnlyAtTheirEnds) {
  for (std::uint32_t seed = 0; seed < seeds(300); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Geos geos;
    const auto corner = [&] { return Vec2{random.below(120) / 4.0, random.below(120) / 4.0}; };
    std::vector<Geos::Area> triangles(1 + random.below(8));
    for (Geos::Area& area : triangles) area = geos.enclosed_by({corner(), corner(), corner()});
    const std::vector<Ring> rings = geos.boundaries(geos.united(std::move(triangles)));
    std::vector<Segment> before;
    for (const Ring& ring : rings) {
      for (std::size_t i = 0; i < ring.size(); ++i) before.push_back(edge_of(ring, i));
    }

    const std::vector<Segment> after = snap_rounded(rings, geos, {});

    for (const Segment& edge : after) {
      ASSERT_EQ(edge.from, (Vec2{std::round(edge.from.x), std::round(edge.from.y)}));
      ASSERT_NE(edge.from, edge.to);
      ASSERT_EQ(std::ranges::count(after, edge.to, &Segment::to),
                std::ranges::count(after, edge.to, &Segment::from));
      for (const Segment& other : after) {
        ASSERT_FALSE(edge.crosses(other));
        ASSERT_FALSE(edge.from == other.to && edge.to == other.from);
        if (other.from == edge.from || other.from == edge.to) continue;
        ASSERT_GT(edge.squared_distance(other.from), 1e-9);
      }
    }
    for (int sample = 0; sample < 200; ++sample) {
      const Vec2 point = corner() + Vec2{0.0137, 0.00719};
      const int turns = winding_number(after, point);
      ASSERT_TRUE(turns == 0 || turns == 1);
      const auto is_near = [&](const Segment& edge) { return edge.squared_distance(point) <= 0.5; };
      if (std::ranges::any_of(before, is_near)) continue;
      ASSERT_EQ(turns, winding_number(before, point));
    }
  }
}

}  // namespace
}  // namespace skulk::test
