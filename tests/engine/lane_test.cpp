// The search finds the gaps that views, observers and zones leave, in a level of any size.

#include <gtest/gtest.h>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/tactics/tactical_query.hpp"
#include "tests/support/feature_levels.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/patrols.hpp"

namespace skulk::test {
namespace {

/// Puts a query context at a seeded place and angle in a square level.
struct Placing {
  Placing(Random& random, double side)
      : level{.bounds = {{0, 0}, {side, side}}},
        center(random.within(Box{{side / 2, side / 2}, {side / 2, side / 2}}.grown(side / 20))),
        degrees(random.between(0, 360)) {}

  Vec2 operator()(double x, double y) const {
    return center + rotated({x, y}, direction(radians(degrees)));
  }

  LevelSpec level;
  Vec2 center;
  double degrees;
};

constexpr std::array kSides{200.0, 1000.0, 4000.0, 20'000.0};

double least_distance(const Path& path, Vec2 point) {
  double least = kInfinity;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    least = std::min(least, Segment{path.points[i - 1], path.points[i]}.squared_distance(point));
  }
  return std::sqrt(least);
}

LevelSpec six_by_six_blocks(Random& random) {
  LevelSpec streets{.bounds = {{0, 0}, {168, 168}}};
  for (int column = 0; column < 6; ++column) {
    for (int row = 0; row < 6; ++row) {
      const Vec2 corner = Vec2{28.0 * column, 28.0 * row} + random.within({{2, 2}, {7, 7}});
      streets.obstacles.push_back(block(corner.x, corner.y, corner.x + 19, corner.y + 19));
    }
  }
  return streets;
}

std::vector<Observer> cameras_in(Random& random, const LevelSpec& level) {
  std::vector<Observer> cameras;
  cameras.reserve(40);
  for (int i = 0; i < 40; ++i) {
    cameras.push_back(turning(std::to_string(i), free_point(random, level, 0.5),
                              random.between(0, 360), random.between(8, 16), 120, 15));
  }
  return cameras;
}

TEST(Lanes, TheWayRoundOneGuardDoesNotDependOnTheBounds) {
  Random random(1);
  for (const double side : kSides) {
    for (int i = 0; i < 3; ++i) {
      SCOPED_TRACE(testing::Message() << "side " << side << ", try " << i);
      const Placing at(random, side);
      const SnapshotPtr snapshot =
          snapshot_of(at.level, {{.id = "guard", .position = at(0, 0), .range = 15}});
      const Path path = snapshot->plan({at(-25, 5), at(25, 5), 0.4});
      const double away = std::hypot(25, 5);
      const double turn = 2 * (std::asin(15.4 / away) - std::atan2(5, 25));
      EXPECT_TRUE(path.sightings.empty());
      EXPECT_LT(path.length, 1.005 * (2 * std::sqrt(squared(away) - squared(15.4)) + 15.4 * turn));
    }
  }
}

TEST(SmallObstacles, AreRoundedOnTheShorterSideInBoundsOfAnySize) {
  for (std::uint32_t seed = 0; seed < seeds(3); ++seed) {
    Random random(seed);
    const double side = random.between(5, 12);
    const double pitch = side + random.between(2, 6);
    LevelSpec level;
    for (int i = 0; i < 20; ++i) {
      const Vec2 corner = Vec2{1.0 + i % 5, 1.0 + std::floor(i / 5.0)} * pitch;
      level.obstacles.push_back(block(corner.x, corner.y, corner.x + side, corner.y + side));
    }
    const LevelSpec streets{{{}, Vec2{6.5, 5.5} * pitch}, level.obstacles};
    for (const double bounds : {300.0, 600.0, 4000.0, 40000.0}) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", bounds " << bounds);
      level.bounds = {{}, {bounds, bounds}};
      const SnapshotPtr snapshot = snapshot_of(level);
      double sum = 0;
      for (int trip = 0; trip < 20; ++trip) {
        const Vec2 start = free_point(random, streets, 0.1);
        const Vec2 goal = free_point(random, streets, 0.1);
        const double ratio = snapshot->plan({start, goal, 0, 0}).length /
                             oracle::shortest_length(streets, start, goal);
        EXPECT_LT(ratio, 1.1);  // What the search's greed allows.
        sum += ratio;
      }
      EXPECT_LT(sum / 20, 1.01);
    }
  }
}

TEST(Lanes, AGapInAPicketIsFoundHoweverNarrow) {
  Random random(2);
  for (const double side : kSides) {
    for (const double spare : {0.05, 0.3, 1.0}) {
      SCOPED_TRACE(testing::Message() << "side " << side << ", to spare " << spare);
      const Placing at(random, side);
      std::vector<Observer> picket;
      for (int i = 0; i < 12; ++i) {
        const double along = (i % 2 == 0 ? 1 : -1) * (15.4 + spare / 2 + 7.5 * (i - i % 2));
        picket.push_back({.id = std::to_string(i),
                          .position = at.level.bounds.nearest(at(0, along)),
                          .range = 15});
      }
      const Path path = snapshot_of(at.level, picket)->plan({at(-40, 16), at(40, -19), 0.4});
      EXPECT_TRUE(path.sightings.empty());
      EXPECT_LT(path.length, 92);
    }
  }
}

TEST(Lanes, ALongLaneBetweenTwoConesOrAConeAndAWallIsWalkedUnseen) {
  Random random(3);
  for (const double side : kSides) {
    for (const bool walled : {false, true}) {
      SCOPED_TRACE(testing::Message() << "side " << side << ", walled " << walled);
      Placing at(random, side);
      std::vector<Observer> guards{{"left", at(0, 0.45), at.degrees + 90, 180, 30}};
      if (walled) {
        at.level.obstacles = {{{{at(-30, -0.45), at(-30, -40), at(30, -40), at(30, -0.45)}}}};
      } else {
        guards.push_back({"right", at(0, -0.45), at.degrees - 90, 180, 30});
      }
      const Path path = snapshot_of(at.level, guards)->plan({at(-45, 6), at(45, 4), 0.4});
      EXPECT_TRUE(path.sightings.empty());
      EXPECT_LT(path.length, 92.5);
    }
  }
}

TEST(Lanes, RefiningDoesNotLoseOneThatIsAFewLatticeStepsWide) {
  const SnapshotPtr snapshot =
      snapshot_of({.bounds = {{-1e5, -1e5}, {1e5, 1e5}}},
                  {{"n", {0, 3.45}, 90, 180, 30}, {"s", {0, 2.55}, 270, 180, 30}});
  const Path path = snapshot->plan({{-35, 9}, {35, -2}, 0.4, 100});
  EXPECT_EQ(path.exposure, 0);
  EXPECT_LT(path.length, 80);
}

TEST(Lanes, TripsThroughGuardedStreetsCostTheSameInACityAsInTheStreetsAlone) {
  for (const double fov : {30, 90, 360}) {
    Random random(5);
    const LevelSpec streets = six_by_six_blocks(random);
    const LevelSpec middle{streets.bounds.grown(-30), streets.obstacles};
    std::vector<Observer> guards;
    guards.reserve(25);
    for (int i = 0; i < 25; ++i) {
      guards.push_back(
          {std::to_string(i), free_point(random, middle, 0.5), random.between(0, 360), fov, 15});
    }
    const SnapshotPtr small = snapshot_of(streets, guards);
    const SnapshotPtr city = snapshot_of({{{0, 0}, {4000, 4000}}, streets.obstacles}, guards);
    constexpr int kTrips = 12;
    double ratios = 0;
    for (int i = 0; i < kTrips; ++i) {
      const PathQuery query{free_point(random, middle, 0.5), free_point(random, middle, 0.5), 0.4};
      ratios += city->plan(query).cost / small->plan(query).cost;
    }
    EXPECT_LT(ratios / kTrips, 1.01) << fov;
  }
}

TEST(Lanes, TripsAmongCratesCostAboutAsLittleAsOnAFarFinerGraph) {
  for (const std::uint32_t seed : {0, 2, 12}) {
    SCOPED_TRACE(seed);
    Random random(seed);
    // The spacing is the default for thousands of such crates.
    LevelSpec level{.bounds = {{0, 0}, {80, 80}}, .graph_spacing = 1.75};
    for (int i = 0; i < 250; ++i) {
      const Vec2 size = random.within({{0.5, 0.5}, {3, 3}});
      Obstacle& crate = level.obstacles.emplace_back(block(0, 0, size.x, size.y));
      crate.position = random.within(level.bounds);
      crate.heading_degrees = random.between(0, 180);
    }
    const LevelSpec middle{level.bounds.grown(-20), level.obstacles};
    const std::vector<Observer> guard{
        {.id = "guard", .position = free_point(random, middle, 1.5), .range = 30}};
    const SnapshotPtr usual = snapshot_of(level, guard);
    level.graph_spacing = 0.6;
    const SnapshotPtr fine = snapshot_of(level, guard);
    constexpr int kTrips = 40;
    double ratios = 0;
    for (int i = 0; i < kTrips; ++i) {
      const PathQuery query{free_point(random, middle, 0.7), free_point(random, level, 0.7),
                            i % 2 == 0 ? 0.1 : 0.6};
      const double least = fine->plan(query).cost;
      const double ratio = least > 0 ? usual->plan(query).cost / least : 1;
      EXPECT_LT(ratio, 1.1) << "trip " << i;
      ratios += ratio;
    }
    EXPECT_LT(ratios / kTrips, 1.01);
  }
}

TEST(Lanes, TimedTripsPastCamerasCostTheSameInACityAsInTheStreetsAlone) {
  Random random(7);
  const LevelSpec streets = six_by_six_blocks(random);
  const LevelSpec middle{streets.bounds.grown(-30), streets.obstacles};
  const std::vector<Observer> cameras = cameras_in(random, middle);
  const SnapshotPtr small = snapshot_of(streets, cameras);
  const SnapshotPtr city = snapshot_of({{{0, 0}, {4000, 4000}}, streets.obstacles}, cameras);
  const std::uint32_t trips = seeds(10);
  double ratios = 0;
  for (std::uint32_t i = 0; i < trips; ++i) {
    PathQuery query{free_point(random, middle, 0.5), free_point(random, middle, 0.5), 0.4};
    query.timing = Timing{3};
    ratios += city->plan(query).cost / small->plan(query).cost;
  }
  RecordProperty("mean", std::to_string(ratios / trips));
  EXPECT_LT(ratios / trips, 1.03);
}

TEST(Lanes, HidingFromCamerasCostsAboutTheSameInACityAsInTheStreetsAlone) {
  Random random(10);
  const LevelSpec streets = six_by_six_blocks(random);
  const LevelSpec middle{streets.bounds.grown(-30), streets.obstacles};
  const std::vector<Observer> cameras = cameras_in(random, middle);
  std::vector<Vec2> starts(8);
  for (Vec2& start : starts) start = free_point(random, middle, 0.5);
  const auto cost_in = [&](const LevelSpec& level) {
    const SnapshotPtr snapshot = snapshot_of(level, cameras);
    double sum = 0;
    for (const Vec2 start : starts) {
      const TacticalQuery query{.question = ask::Hide{{.stay_seconds = 20}},
                                .start = start,
                                .radius = 0.4,
                                .timing = Timing{3},
                                .max_options = 1};
      sum += snapshot->run_tactic(query).options.at(0).path.cost;
    }
    return sum;
  };
  const double small = cost_in(streets);
  EXPECT_GT(small, 50);
  EXPECT_LT(cost_in({{{0, 0}, {4000, 4000}}, streets.obstacles}), 1.15 * small);
}

TEST(Lanes, ATimedPathLeavesAWatchedGapInAPicketForAnotherAsNarrow) {
  Random random(8);
  for (const double side : kSides) {
    SCOPED_TRACE(side);
    const Placing at(random, side);
    // The gaps are at -15.5 and 15.5, with 0.2 to spare. A guard paces within the nearer one.
    std::vector<Observer> guards{pacing("pacing", at(-1, 15.5), at(1, 15.5), 1000, 4)};
    for (const double along : {0, -31, 31, -55, 55, -80, 80}) {
      guards.push_back({.id = std::to_string(along), .position = at(0, along), .range = 15});
    }
    PathQuery query{at(-30, 10), at(30, 10), 0.4, 100};
    query.timing = Timing{2};
    const Path path = snapshot_of(at.level, guards)->plan(query);
    EXPECT_EQ(path.exposure, 0);
    EXPECT_LT(path.cost, 88);
  }
}

TEST(Lanes, TheWayToAVantagePointTakesOne) {
  Random random(9);
  for (const double side : {1000.0, 4000.0}) {
    SCOPED_TRACE(side);
    const Placing at(random, side);
    const SnapshotPtr snapshot =
        snapshot_of(at.level, {{"left", at(0, 0.5), at.degrees + 90, 180, 15},
                               {"right", at(0, -0.5), at.degrees - 90, 180, 15}});
    const TacticalQuery query{ask::Vantage{.target = at(25, 0), .max_range = 6}, at(-17, 0), 0.4,
                              1};
    const std::vector<TacticalOption> options = snapshot->run_tactic(query).options;
    ASSERT_FALSE(options.empty());
    EXPECT_LT(options[0].path.cost, 1.05 * distance(query.start, options[0].path.points.back()));
  }
}

TEST(Lanes, ANarrowStripOfCoverAndAGapBetweenExcludedZonesAreFound) {
  Random random(4);
  for (const double side : kSides) {
    SCOPED_TRACE(side);
    const Placing at(random, side);
    const auto strip = [&](double low, double high) {
      return Polygon{{at(-20, low), at(20, low), at(20, high), at(-20, high)}};
    };
    const Features hedge{.zones = {{"hedge", strip(2, 2.2), 1, 0}}};
    const Path covered =
        snapshot_of(at.level, {{.id = "guard", .position = at(0, 0), .range = 19}}, hedge)
            ->plan({at(-22, 0), at(22, 0), 0.4});
    EXPECT_EQ(covered.exposure, 0);
    EXPECT_LT(covered.length, 47);

    const Features ponds{
        .zones = {{"a", strip(0.45, 60), 1, 1, {"wet"}}, {"b", strip(-60, -0.45), 1, 1, {"wet"}}}};
    PathQuery dry{at(-25, 5), at(25, 5), 0.4};
    dry.profile.filter.exclude_tags = {"wet"};
    EXPECT_LT(snapshot_of(at.level, {}, ponds)->plan(dry).length, 55.5);
  }
}

TEST(Lanes, AFineMapTakesMemoryOnlyWhereSomeoneSees) {
  Random random(5);
  const LevelSpec level{.bounds = {{0, 0}, {4000, 4000}}};
  std::vector<Observer> guards(40, {.range = 15});
  for (std::size_t i = 0; i < guards.size(); ++i) {
    guards[i].id = std::to_string(i);
    guards[i].position = random.within(level.bounds);
  }
  const auto environment = environment_of(level, guards);
  const ExposureDataPtr exposure_data =
      environment->snapshot()->exposure_data({.sight_radius = 0.4});
  const VisibilityMap& map = exposure_data->visibility_field().map();
  EXPECT_LE(map.grid().cell_size, 0.4);
  EXPECT_LT(map.visible_tile_count() * squared(map.tile_grid().cell_size), 40 * squared(45.0));
  EXPECT_EQ(environment->snapshot()->level().summary().map_grid.columns, 1000);

  const SnapshotPtr fewer = environment->update({.remove = {"0", "1", "2"}});
  EXPECT_LT(
      fewer->exposure_data({.sight_radius = 0.4})->visibility_field().map().visible_tile_count(),
      map.visible_tile_count() - 30);
}

TEST(ObserverBodies, APathKeepsClearOfOneWhateverItsWeightAndWhomeverItHidesFrom) {
  Random random(6);
  for (int i = 0; i < 12; ++i) {
    SCOPED_TRACE(i);
    const Placing at(random, i % 2 == 0 ? 40 : 4000);
    Observer guard{"guard", at(0, 0), at.degrees + 90, 90, 12};
    guard.radius = random.between(0.2, 1.5);
    PathQuery query{at(-9, i % 3 == 0 ? 0.1 : 3), at(9, i % 3 == 0 ? 0.1 : 3), 0.4,
                    i % 3 == 0 ? 0.0 : 10.0};
    if (i == 3) query.profile.observer_filter.hide_from.emplace();
    if (i >= 9) query.timing = Timing{2};
    if (i == 9) guard.patrol = turning("", guard.position, 0, 9, 90, 12).patrol;
    const Path path = snapshot_of(at.level, {guard})->plan(query);
    EXPECT_GE(least_distance(path, guard.position), guard.radius + 0.4 - kRounding);
    EXPECT_LT(path.length, 21.5);
    EXPECT_NEAR(path.cost, path.length + query.stealth_weight * path.exposure, 1e-6);
    if (query.stealth_weight > 0) {
      EXPECT_TRUE(path.sightings.empty());
    }
  }
}

TEST(ObserverBodies, OneNeverMakesAGoalUnreachable) {
  Observer guard{"guard", {5, 5}, 0, 90, 2};
  guard.radius = 0.6;
  const SnapshotPtr snapshot =
      snapshot_of(room({block(4, 0, 6, 4.5), block(4, 5.5, 6, 10)}), {guard});
  for (const Vec2 goal : {Vec2{9, 5}, Vec2{5, 5}, Vec2{4.5, 5}}) {
    const Path path = snapshot->plan({{1, 5}, goal, 0.4});
    EXPECT_EQ(path.status, PathStatus::kFound);
    EXPECT_NEAR(path.length, goal.x - 1, 0.1);
  }
}

}  // namespace
}  // namespace skulk::test
