#include <gtest/gtest.h>

#include <atomic>

#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

const double kRoundThePillar = 2 + 2 * std::sqrt(10.0);

TEST(Path, APointTakesTheShortestLineAtAnyScaleAndOffset) {
  for (const double scale : {1e-4, 1.0, 1e7}) {
    for (const double offset : {0.0, 1e5 * scale / std::max(1.0, scale / 1e6)}) {
      const auto at = [&](double x, double y) {
        return Vec2{x, y} * scale + Vec2{offset, -offset};
      };
      const LevelSpec level{{at(0, 0), at(10, 10)}, {{{{at(4, 4), at(6, 4), at(6, 8), at(4, 8)}}}}};
      const Path path = snapshot_of(level)->plan({.start = at(1, 5), .goal = at(9, 5)});
      EXPECT_NEAR(path.length / scale, kRoundThePillar, 1e-4);
      EXPECT_EQ(path.points.size(), 4);
    }
  }
}

TEST(Path, UntidyOutlinesGiveTheSamePathAsATidyOne) {
  const LevelSpec level =
      room({{{{{4, 4}, {4, 6}, {4, 6}, {4, 7}, {6, 7}, {6, 4}, {5, 4}, {4, 4}}}},
            block(4, 6, 6, 8),
            block(4.5, 4.5, 5.5, 5.5),
            block(8, 9, 14, 14)});
  EXPECT_NEAR(snapshot_of(level)->plan({{1, 5}, {9, 5}}).length, kRoundThePillar, 1e-4);
}

TEST(Path, ABodyPassesAGapExactlyWhenItFits) {
  const LevelSpec level = room({block(4, 0, 6, 4.5), block(4, 5.5, 6, 10)});
  const SnapshotPtr snapshot = snapshot_of(level);
  EXPECT_NEAR(snapshot->plan({{1, 5}, {9, 5}, 0.49}).length, 8, 1e-6);
  const Path tight = snapshot->plan({{3, 1}, {7, 9}, 0.5});
  ASSERT_EQ(tight.status, PathStatus::kFound);
  EXPECT_GE(oracle::clearance(level, tight.points), 0.5 - 1e-5);
  EXPECT_LE(oracle::sharpest_turn(tight.points), 17);
  EXPECT_EQ(snapshot->plan({{1, 5}, {9, 5}, 0.5001}).status, PathStatus::kUnreachable);
}

TEST(Path, NothingPassesAGapOfNoWidth) {
  for (const LevelSpec& level :
       {room({block(0, 5, 10, 6)}), room({block(0, 5, 5, 10), block(5, 0, 10, 5)}),
        room({block(0, 5, 5, 6), block(5, 5, 10, 6)}),
        room({{{{{0, 5}, {5, 4}, {10, 5}, {5, 6}}}}})}) {
    EXPECT_EQ(snapshot_of(level)->plan({{1, 1}, {9, 9}}).status, PathStatus::kUnreachable);
  }
}

TEST(Path, OnlySomeKindsOfObstacleBlockWalking) {
  using enum ObstacleKind;
  for (const ObstacleKind kind : {kWall, kLow, kGlass, kOverhead, kScreen}) {
    const Path path = snapshot_of(room({block(4, 0, 6, 10, kind)}))->plan({{1, 5}, {9, 5}, 0.5});
    EXPECT_EQ(path.status,
              kind == kOverhead || kind == kScreen ? PathStatus::kFound : PathStatus::kUnreachable);
  }
}

TEST(Path, TheWeightDecidesWhetherToGoRoundAView) {
  const SnapshotPtr snapshot = snapshot_of({.bounds = {{0, 0}, {20, 10}}},
                                           {{.id = "guard", .position = {10, 0.5}, .range = 6}});
  const Path hidden = snapshot->plan({{1, 2}, {19, 2}, 0.5, 100});
  EXPECT_EQ(hidden.exposure, 0);
  EXPECT_NEAR(hidden.length, 20.98, 0.03);

  const Path direct = snapshot->plan({{1, 2}, {19, 2}, 0.5, 0});
  const double half_chord = std::sqrt(squared(6.5) - 2.25);
  EXPECT_NEAR(direct.cost, 18, 1e-9);
  ASSERT_EQ(direct.sightings.size(), 1);
  EXPECT_EQ(direct.sightings[0].observer_id, "guard");
  EXPECT_NEAR(direct.sightings[0].from_distance, 9 - half_chord, kRounding);
  EXPECT_NEAR(direct.sightings[0].to_distance, 9 + half_chord, kRounding);
  EXPECT_NEAR(direct.exposure, 2 * half_chord, kRounding);
}

TEST(Path, FindsADarkLaneThatIsJustWideEnoughBesideAWall) {
  const LevelSpec hall{.bounds = {{0, 0}, {200, 40}}, .graph_spacing = 3};
  for (const double radius : {0.1, 0.4, 1.0, 1.9, 3.0}) {
    const Observer guard{"guard", {100, 2 * radius + 0.1}, 90, 180};
    const Path path = snapshot_of(hall, {guard})->plan({{10, radius}, {190, 8}, radius});
    EXPECT_LT(path.exposure, 8.4 - radius) << "radius " << radius;
  }
}

TEST(Path, TakesTheNearerOfNarrowDoorsInThinWalls) {
  LevelSpec rooms{.bounds = {{0, 0}, {96, 96}}, .graph_spacing = 4.3};
  Random random(1);
  for (const double line : {32, 64}) {
    for (const double from : {0, 32, 64}) {
      const double first = from + 2 + random.below(28);
      const double second = from + 2 + random.below(28);
      rooms.obstacles.insert(
          rooms.obstacles.end(),
          {block(line, from - 1, line + 1, first), block(line, first + 1, line + 1, from + 32),
           block(from - 1, line, second, line + 1), block(second + 1, line, from + 32, line + 1)});
    }
  }
  const SnapshotPtr snapshot = snapshot_of(rooms);
  for (int i = 0; i < 40; ++i) {
    const PathQuery query{free_point(random, rooms, 0.1), free_point(random, rooms, 0.1)};
    EXPECT_LE(snapshot->plan(query).length,
              1.03 * oracle::shortest_length(rooms, query.start, query.goal));
  }
}

TEST(Path, KeepsToADarkLaneThatIsNarrowerThanACell) {
  LevelSpec level = room();
  level.cell_size = 0.2;
  level.graph_spacing = 1;
  const Path path =
      snapshot_of(level, {{"north", {0.5, 5.23}, 90, 180}, {"south", {0.5, 4.77}, -90, 180, 99, 2}})
          ->plan({{1, 5.3}, {9, 5.3}, 0.2});
  EXPECT_LT(path.exposure, 1) << "the straight line has 8";
}

TEST(Path, AnEndJustInsideTheLightLeavesItTheShortWay) {
  const LevelSpec hall{.bounds = {{0, 0}, {40, 40}}, .cell_size = 0.5, .graph_spacing = 2};
  const SnapshotPtr snapshot = snapshot_of(hall, {{"guard", {20.1, 1}, 0, 180}});
  for (const double depth : {0.1, 0.25, 0.4, 0.7}) {
    const Vec2 dark{19, 30};
    const Vec2 lit{20.1 - 0.4 + depth, 20};
    const double least = distance(dark, lit) + 10 * depth;
    EXPECT_LT(snapshot->plan({dark, lit, 0.4}).cost, 1.07 * least) << depth;
    EXPECT_LT(snapshot->plan({lit, dark, 0.4}).cost, 1.07 * least) << depth;
  }
}

TEST(Path, ExposureIsExactStraightThroughAnEye) {
  for (const Falloff falloff : {Falloff::kNone, Falloff::kLinear, Falloff::kQuadratic}) {
    const Observer guard{
        .id = "guard", .position = {5, 5}, .range = 3, .intensity = 2, .falloff = falloff};
    const Path path = snapshot_of(room(), {guard})->plan({{1, 5}, {9, 5}, 0, 0});
    EXPECT_NEAR(path.exposure, 12 / (1.0 + static_cast<int>(falloff)), 1e-6);
  }
}

TEST(Path, KeepsThePreferredClearanceWhereThereIsRoom) {
  const LevelSpec level{{{0, 0}, {30, 20}}, {block(12, 0, 18, 10)}};
  const std::vector<Observer> lamp{{.id = "lamp", .position = {15, 19}, .range = 7.5}};
  for (const auto& observers : {std::vector<Observer>{}, lamp}) {
    const Path path =
        snapshot_of(level, observers)
            ->plan({.start = {4, 4}, .goal = {26, 4}, .radius = 0.3, .preferred_clearance = 2});
    EXPECT_NEAR(oracle::clearance(level, path.points), 2, 0.05);
    EXPECT_LT(path.length, 33);
  }
}

TEST(Path, APreferredClearanceClosesNoGapAndTakesItsMiddle) {
  const LevelSpec level = room({block(4, 0, 6, 4.5), block(4, 5.5, 6, 10)});
  const Path path = snapshot_of(level)->plan(
      {.start = {2, 2}, .goal = {8, 2}, .radius = 0.1, .preferred_clearance = 1.5});
  ASSERT_EQ(path.status, PathStatus::kFound);
  EXPECT_NEAR(path.least_clearance, 0.5, 0.01);
}

TEST(Path, ItsCorridorRunsFromTheStartThroughTheGapToTheGoal) {
  const SnapshotPtr snapshot = snapshot_of(room({block(4, 0, 6, 4.5), block(4, 5.5, 6, 10)}));
  PathQuery query{.start = {1, 2}, .goal = {9, 8}, .radius = 0.2};
  EXPECT_TRUE(snapshot->plan(query).corridor.empty());
  query.include_corridor = true;
  const std::vector<AxisPoint> corridor = snapshot->plan(query).corridor;
  ASSERT_FALSE(corridor.empty());
  EXPECT_LT(distance(corridor.front().center, query.start), corridor.front().clearance);
  EXPECT_LT(distance(corridor.back().center, query.goal), corridor.back().clearance);
  const AxisPoint gap = std::ranges::min(corridor, {}, &AxisPoint::clearance);
  EXPECT_NEAR(gap.left.y, 5.5, 1e-6);
  EXPECT_NEAR(gap.right.y, 4.5, 1e-6);
}

class Budgeted : public testing::Test {
 protected:
  const LevelSpec level = room({block(3, 0, 4, 8), block(6, 2, 7, 10)});
  const SnapshotPtr snapshot = snapshot_of(level, {{.id = "guard", .position = {5, 5}}});
  PathQuery query{.start = {1, 1}, .goal = {9, 9}, .radius = 0.2};
};

TEST_F(Budgeted, TooFewExpansionsGiveNoPathOrAPartialOne) {
  query.budget.max_expansions = 20;
  const Path none = snapshot->plan(query);
  EXPECT_EQ(none.status, PathStatus::kOutOfBudget);
  EXPECT_TRUE(none.points.empty());

  query.allow_partial = true;
  const Path partial = snapshot->plan(query);
  EXPECT_EQ(partial.status, PathStatus::kOutOfBudget);
  EXPECT_GT(partial.length, 0.3);
  EXPECT_GE(oracle::clearance(level, partial.points), 0.2 - 1e-5);
}

TEST_F(Budgeted, AnAmpleBudgetChangesNothing) {
  const Path free = snapshot->plan(query);
  query.budget = {.max_seconds = 3600, .max_expansions = 1'000'000};
  EXPECT_EQ(snapshot->plan(query).points, free.points);
  EXPECT_FALSE(snapshot->plan(query).cut_short);
}

TEST_F(Budgeted, NoTimeCutsTheWorkShort) {
  query.budget.max_seconds = 1e-12;
  EXPECT_TRUE(snapshot->plan(query).cut_short);
}

TEST_F(Budgeted, CancellingStopsWorkThatHasBegun) {
  std::atomic<int> polls = 0;
  EXPECT_THROW(static_cast<void>(snapshot->plan(query, [&] { return ++polls == 2; })), Cancelled);
  polls = 0;
  EXPECT_THROW(Level(level, [&] { return ++polls == 8; }), Cancelled);
}

}  // namespace
}  // namespace skulk::test
