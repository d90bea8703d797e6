#include <gtest/gtest.h>

#include "server/engine/geometry/outlines.hpp"
#include "server/engine/nav/medial_axis/voronoi_builder.hpp"
#include "tests/support/levels.hpp"

namespace skulk::test {
namespace {

/// The vertices of the walls' Voronoi diagram, in lattice steps.
template <typename Builder>
Polyline voronoi_vertices(const Walls& walls, double step) {
  Builder builder;
  const auto whole = [&](double coordinate) { return static_cast<int>(coordinate / step); };
  for (const auto& [from, to] : walls)
    builder.insert_segment(whole(from.x), whole(from.y), whole(to.x), whole(to.y));
  boost::polygon::voronoi_diagram<double> diagram;
  builder.construct(&diagram);
  Polyline vertices;
  for (const auto& vertex : diagram.vertices()) vertices.push_back({vertex.x(), vertex.y()});
  return vertices;
}

// Whole coordinates give parallel walls, and many sites on one circle.
TEST(Voronoi, HasTheVerticesThatBoostsOwnPredicatesGive) {
  const Box bounds{{0, 0}, {64, 64}};
  for (std::uint32_t seed = 0; seed < seeds(30); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Polygon> shapes(40);
    Polygons solids;
    for (Polygon& shape : shapes) {
      const Vec2 corner = random.within(bounds);
      for (int i = 0; i < 3; ++i) {
        const Vec2 point = corner + random.within({{0, 0}, {5, 5}});
        shape.outline.push_back(seed % 3 == 0 ? point
                                              : Vec2{std::round(point.x), std::round(point.y)});
      }
      if (seed % 3 == 2) {
        const Box box = Box::around(shape.outline);
        shape = block(box.min.x, box.min.y, box.max.x + 1, box.max.y + 1).shape;
      }
      solids.push_back(&shape);
    }
    const Walls walls = outline_outside(bounds, solids);
    const double step = Lattice(bounds).step;

    const Polyline found = voronoi_vertices<VoronoiBuilder>(walls, step);
    const Polyline expected =
        voronoi_vertices<boost::polygon::default_voronoi_builder>(walls, step);

    ASSERT_EQ(found.size(), expected.size());
    for (const Vec2 vertex : expected) {
      ASSERT_TRUE(std::ranges::any_of(
          found, [&](Vec2 other) { return distance(vertex, other) <= 1e-13 * length(vertex); }));
    }
  }
}

}  // namespace
}  // namespace skulk::test
