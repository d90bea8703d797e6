#include <gtest/gtest.h>

#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

double visibility(const Snapshot& snapshot, Vec2 point) {
  double sum = 0;
  for (const Watcher& watcher : snapshot.watchers(point)) sum += watcher.visibility;
  return sum;
}

double area(const Ring& ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) twice += side(ring[0], ring[i - 1], ring[i]);
  return twice / 2;
}

TEST(Sight, AgreesWithARayAgainstEveryWall) {
  for (std::uint32_t seed = 0; seed < seeds(40); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    LevelSpec level = any_level(random);
    std::vector<Observer> observers = random_observers(random, level, 8);
    // Tile centres and right angles put eyes and cone edges in line with corners and chords.
    for (Observer& observer : std::span(observers).first(4)) {
      const Vec2 center{std::floor(observer.position.x) + 0.5,
                        std::floor(observer.position.y) + 0.5};
      if (oracle::clearance(level, center, center) > 0.01) observer.position = center;
      observer.heading_degrees = 45 * random.below(8);
      observer.fov_degrees = 90 * (1 + random.below(4));
    }
    for (Obstacle& obstacle : level.obstacles) {
      if (seed % 2 == 0) obstacle.kind = static_cast<ObstacleKind>(random.below(5));
    }
    const SnapshotPtr snapshot = snapshot_of(level, observers);
    int wrong = 0;
    for (int i = 0; i < 500; ++i) {
      const Vec2 point = random.within(level.bounds.grown(1));
      wrong += std::abs(visibility(*snapshot, point) -
                        oracle::visibility(level, observers, point)) > 1e-5;
    }
    ASSERT_LE(wrong, 1) << "rounding moves a shadow's edge by a hair, and no more";
  }
}

TEST(Sight, APolygonIsCutToTheConeAndTheRange) {
  const SnapshotPtr snapshot =
      snapshot_of(room({block(6, 4, 7, 6)}),
                  {{.id = "all", .position = {2, 5}},
                   {.id = "disc", .position = {3, 5}, .range = 2},
                   {.id = "cone", .position = {5, 5}, .heading_degrees = 180, .fov_degrees = 90}});
  EXPECT_NEAR(area(snapshot->visibility_polygon("all")), 100 - 12, 1e-4);
  EXPECT_NEAR(area(snapshot->visibility_polygon("disc")), 4 * std::numbers::pi, 0.01);
  EXPECT_NEAR(area(snapshot->visibility_polygon("cone")), 25, 1e-4);
}

TEST(Sight, NothingLeaksThroughASharedEdgeOrAPinch) {
  const SnapshotPtr shared = snapshot_of(room({block(4, 2, 6, 5), block(4, 5, 6, 8)}),
                                         {{.id = "guard", .position = {1, 5}}});
  EXPECT_EQ(visibility(*shared, {7, 5}), 0);
  const SnapshotPtr pinch = snapshot_of(room({block(0, 5, 5, 10), block(5, 0, 10, 5)}),
                                        {{.id = "guard", .position = {1, 1}}});
  EXPECT_EQ(visibility(*pinch, {9, 9}), 0);
  EXPECT_NEAR(area(pinch->visibility_polygon("guard")), 25, 1e-4);
}

TEST(Sight, ACornerThatTouchesASlantedWallShutsTheGap) {
  for (std::uint32_t seed = 0; seed < seeds(50); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vec2 left{0, random.between(2, 4)};
    const Vec2 right{10, random.between(2, 4)};
    const Vec2 tip = lerp(left, right, random.between(0.4, 0.6));
    const LevelSpec level = room({{{{left, {0, 0}, {10, 0}, right}}}, {{{tip, {6, 10}, {4, 10}}}}});
    const SnapshotPtr snapshot =
        snapshot_of(level, {{.id = "guard", .position = lerp(left, right, 0.1)}});
    for (const Vec2 corner : snapshot->visibility_polygon("guard"))
      ASSERT_LT(corner.x, tip.x + 4.1 - 4 * (corner.y < 9));
    ASSERT_EQ(snapshot->plan({.start = {1, 6}, .goal = {9, 6}}).status, PathStatus::kUnreachable);
  }
}

TEST(Sight, AnEyeInLineWithAWallSeesOneSideOfIt) {
  for (const double offset : {0.0, 1e-9, -1e-9, 1e-6, -1e-6}) {
    const SnapshotPtr snapshot =
        snapshot_of(room({block(4, 4, 6, 6)}), {{.id = "guard", .position = {1, 4 + offset}}});
    EXPECT_EQ(visibility(*snapshot, {8, 4.01}), 0) << offset;
    EXPECT_EQ(visibility(*snapshot, {8, 3.99}), 1) << offset;
  }
}

TEST(Sight, AnEyeOnOrInAWallOrOutOfBoundsMovesToTheNearestOpenPlace) {
  const std::vector<std::pair<Vec2, Vec2>> moves{{{4, 5}, {4, 5}},
                                                 {{4.3, 5}, {4, 5}},
                                                 {{6, 6}, {6, 6}},
                                                 {{-7, 2}, {0, 2}},
                                                 {{1e9, 1e9}, {10, 10}}};
  for (const auto& [asked, expected] : moves) {
    const SnapshotPtr snapshot =
        snapshot_of(room({block(4, 4, 6, 6)}), {{.id = "guard", .position = asked}});
    const PlacedObserver placed = snapshot->observer("guard");
    EXPECT_TRUE(placed.eye_moved);
    EXPECT_EQ(placed.observer.position, asked);
    EXPECT_LT(distance(placed.eye, expected), 1e-4);
    EXPECT_EQ(visibility(*snapshot, {1, 9}), 1);
  }
}

TEST(Sight, AnEyeInsideAScreenSeesNothingBeyondIt) {
  const SnapshotPtr snapshot = snapshot_of(room({block(4, 4, 6, 6, ObstacleKind::kScreen)}),
                                           {{.id = "guard", .position = {5, 5}}});
  EXPECT_FALSE(snapshot->observer("guard").eye_moved);
  EXPECT_EQ(visibility(*snapshot, {5.9, 4.1}), 1);
  EXPECT_EQ(visibility(*snapshot, {6.1, 5}), 0);
}

TEST(Sight, WorksInALevelThatIsAllScreen) {
  const SnapshotPtr snapshot = snapshot_of(room({block(-1, -1, 11, 11, ObstacleKind::kScreen)}),
                                           {{.id = "guard", .position = {5, 5}}});
  EXPECT_EQ(visibility(*snapshot, {1, 1}), 1);
}

TEST(Sight, TakesTheNarrowestViewAndTheShortestRange) {
  const SnapshotPtr snapshot =
      snapshot_of(room(), {{.id = "laser", .position = {1, 5}, .fov_degrees = 1e-300},
                           {.id = "mole", .position = {5, 2}, .range = 1e-300},
                           {.id = "owl", .position = {5, 5}, .fov_degrees = 359.9999999999}});
  const Path path = snapshot->plan({.start = {8, 1}, .goal = {8, 9}, .stealth_weight = 0});
  EXPECT_NEAR(path.exposure, 8, 1e-6);
  EXPECT_EQ(visibility(*snapshot, {8, 7}), 1);
  for (const char* id : {"laser", "mole"})
    EXPECT_NEAR(area(snapshot->visibility_polygon(id)), 0, 1e-9);
}

}  // namespace
}  // namespace skulk::test
