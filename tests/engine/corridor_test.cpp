#include <gtest/gtest.h>

#include "server/engine/nav/graph/nav_data.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

double free_area(std::vector<Obstacle> obstacles) {
  return Level(room(std::move(obstacles))).summary().free_area;
}

TEST(Cleaning, MergesOverlapsAndCutsAtTheBounds) {
  EXPECT_NEAR(free_area({block(1, 1, 4, 4), block(3, 3, 6, 6), block(2, 2, 3, 3)}), 83, kRounding);
  EXPECT_NEAR(free_area({block(8, 9, 14, 14), block(20, 20, 30, 30)}), 98, kRounding);
  EXPECT_NEAR(free_area({block(-1e11, -1e11, 1e11, 4)}), 60, kRounding);
}

TEST(Cleaning, TakesBothHalvesOfABowTie) {
  EXPECT_NEAR(free_area({{{{{2, 2}, {6, 6}, {6, 2}, {2, 6}}}}}), 92, kRounding);
}

TEST(Cleaning, AHoleOpensOnlyItsOwnObstacle) {
  Obstacle yard = block(1, 1, 9, 9);
  yard.shape.holes = {block(2, 2, 6, 6).shape.outline, block(5, 5, 12, 7).shape.outline};
  EXPECT_NEAR(free_area({yard, block(3, 3, 4, 4)}), 36 + 16 + 8 - 1 - 1, kRounding);
}

TEST(Cleaning, JoinsWallsThatRunOnInOneLine) {
  const Level level(room({block(2, 2, 3, 3), block(3, 2, 4, 3), block(4, 2, 5, 3)}));
  EXPECT_EQ(level.summary().wall_count, 8);
}

TEST(CorridorMap, LocatesEveryPointWithItsTrueClearance) {
  for (std::uint32_t seed = 0; seed < seeds(40); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec spec = any_level(random);
    const Level level(spec);
    for (int i = 0; i < 400; ++i) {
      Vec2 point = random.within(spec.bounds.grown(1));
      if (i % 2 == 0) point = {std::round(point.x * 4) / 4, std::round(point.y * 4) / 4};
      const auto place = level.nav_data(Layer::kGround)->corridors->locate(point - level.origin());
      ASSERT_NEAR(place ? place->clearance : 0, oracle::clearance(spec, point, point), kRounding);
      if (!place) continue;
      // It lies on the spoke from its nearest wall point to the axis.
      const AxisPoint top =
          level.nav_data(Layer::kGround)->corridors->axis().point_at(place->edge, place->fraction);
      ASSERT_NEAR(distance(top.left, place->point), place->clearance, kRounding);
      ASSERT_NEAR(distance(top.center, place->point), top.clearance - place->clearance, kRounding);
    }
  }
}

TEST(CorridorMap, EveryAxisPointTouchesWallsOnBothSides) {
  for (std::uint32_t seed = 0; seed < seeds(20); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec spec = any_level(random);
    const Level level(spec);
    for (std::size_t edge = 0; edge < level.summary().axis_edge_count; ++edge) {
      for (const AxisPoint& point : level.axis_edge_shape(edge)) {
        ASSERT_NEAR(oracle::clearance(spec, point.center, point.center), point.clearance,
                    kRounding);
        for (const Vec2 wall : {point.left, point.right}) {
          ASSERT_NEAR(distance(point.center, wall), point.clearance, kRounding);
          ASSERT_LT(oracle::clearance(spec, wall, wall), kRounding);
        }
      }
    }
  }
}

TEST(CorridorMap, KnowsTheClearanceOfSegments) {
  for (std::uint32_t seed = 0; seed < seeds(30); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec spec = any_level(random);
    const Level level(spec);
    const WallIndex& walls = level.nav_data(Layer::kGround)->corridors->walls();
    for (int i = 0; i < 200; ++i) {
      const Vec2 a = free_point(random, spec, 0.01);
      const Vec2 b =
          a + direction(radians(45) * random.below(8) + (i % 2) * i) * random.between(0, 6);
      const double expected = oracle::clearance(spec, a, b);
      const Vec2 from = a - level.origin();
      const Vec2 to = b - level.origin();
      ASSERT_NEAR(walls.clearance(from, to), expected, kRounding);
      ASSERT_FALSE(walls.clear(from, to, expected + kRounding));
      ASSERT_TRUE(expected < 2 * kRounding || walls.clear(from, to, expected - kRounding));
    }
  }
}

TEST(CorridorMap, FindsTheNearestPlaceWhereABodyFits) {
  for (std::uint32_t seed = 0; seed < seeds(20); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec spec = any_level(random);
    const Level level(spec);
    const CorridorMap& map = *level.nav_data(Layer::kGround)->corridors;
    for (int i = 0; i < 20; ++i) {
      const double radius = random.between(0.05, 1.2);
      const Vec2 point = random.within(spec.bounds.grown(3));
      if (oracle::clearance(spec, point, point) >= radius) continue;
      const auto fit = map.nearest_fit(point - level.origin(), map.body(radius), kInfinity);
      ASSERT_TRUE(fit);
      const Vec2 found = fit.value_or(Location{}).point + level.origin();
      ASSERT_NEAR(oracle::clearance(spec, found, found), radius, kRounding);
      for (int trial = 0; trial < 60; ++trial) {
        const Vec2 nearer =
            point + direction(trial) * (distance(point, found) * random.between(0.7, 1));
        ASSERT_LT(oracle::clearance(spec, nearer, nearer), radius + kRounding);
      }
    }
  }
}

TEST(Graph, NoEdgeClaimsMoreRoomThanItHas) {
  for (std::uint32_t seed = 0; seed < seeds(10); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    LevelSpec spec = any_level(random);
    spec.graph_spacing = random.between(1, 4);
    const Level level(spec);
    ASSERT_GT(level.summary().graph_edge_count, 50);
    for (std::size_t edge = 0; edge < level.summary().graph_edge_count; ++edge) {
      const GraphEdgeShape shape = level.graph_edge_shape(edge);
      ASSERT_GE(oracle::clearance(spec, shape.points), shape.clearance - kRounding);
    }
  }
}

}  // namespace
}  // namespace skulk::test
