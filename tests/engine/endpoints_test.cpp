#include "server/engine/nav/features/endpoints.hpp"

#include <gtest/gtest.h>

#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

void expect_at(Vec2 point, Vec2 expected) {
  EXPECT_LT(distance(point, expected), 1e-4) << point.x << ", " << point.y;
}

TEST(Endpoints, AnEndInAWallsMarginOrJustInsideItSnapsOutAndSaysSo) {
  const SnapshotPtr snapshot = snapshot_of(room({block(4, 4, 6, 6)}));
  for (const double x : {3.8, 4.0, 4.1}) {
    const Path out = snapshot->plan({.start = {x, 5}, .goal = {1, 5}, .radius = 0.5});
    ASSERT_EQ(out.status, PathStatus::kFound);
    expect_at(out.points.front(), {3.5, 5});
    EXPECT_TRUE(out.start_snapped && !out.goal_snapped);
    const Path in = snapshot->plan({.start = {1, 5}, .goal = {x, 5}, .radius = 0.5});
    ASSERT_EQ(in.status, PathStatus::kFound);
    expect_at(in.points.back(), {3.5, 5});
    EXPECT_TRUE(in.goal_snapped && !in.start_snapped);
  }
}

TEST(Endpoints, AnEndWhereTheBodyJustFitsStaysBitForBit) {
  const SnapshotPtr snapshot = snapshot_of(room({block(4.1, 4, 6, 6)}));
  const Path body = snapshot->plan({.start = {3.6, 5}, .goal = {0.5, 0.5}, .radius = 0.5});
  EXPECT_EQ(body.points, (Polyline{{3.6, 5}, {0.5, 0.5}}));
  const Path point = snapshot->plan({.start = {4.1, 5}, .goal = {0, 0}});
  EXPECT_EQ(point.points, (Polyline{{4.1, 5}, {0, 0}}));
  EXPECT_FALSE(body.start_snapped || body.goal_snapped || point.start_snapped ||
               point.goal_snapped);
}

TEST(Endpoints, TheSearchForRoomStopsAtTheWallsOfAPocketAndFollowsAStraightCrack) {
  for (const bool closed : {true, false}) {
    // A crack from x = 10 to 60, too narrow for the body, in a hall full of crates.
    LevelSpec spec{{{0, 0}, {200, 200}},
                   {block(9, 9, 60, 10), block(9, 10.2, 60, 11), block(9, 9, 10, 11)}};
    if (closed) spec.obstacles.push_back(block(12, 9, 13, 11));
    for (int x = 5; x < 200; x += 10) {
      for (int y = 25; y < 200; y += 10) spec.obstacles.push_back(block(x, y, x + 1, y + 1));
    }
    const Level level(spec);
    const CorridorMap& corridors = *level.nav_data(Layer::kGround)->corridors;
    const Overlay overlay({}, level.origin(), {{-100, -100}, {100, 100}});
    const Profile profile;
    const NavQuery nav(corridors, overlay, profile);
    const Vec2 point = Vec2{11, 10.1} - level.origin();
    int tries = 0;
    const auto is_open = [&](const Location& fit) {
      ++tries;
      return !nav.parted(point, fit.point);
    };

    const auto expected = nearest_fit(nav, corridors.body(0.5), point, kInfinity, is_open);
    const int all_tries = std::exchange(tries, 0);
    const auto found = nearest_fit_in_sight(nav, corridors.body(0.5), point, kInfinity,
                                            corridors.walls(), is_open);

    ASSERT_EQ(found.has_value(), !closed);
    ASSERT_EQ(expected.has_value(), !closed);
    if (closed) {
      EXPECT_LT(tries, all_tries / 100);
    } else {
      expect_at(found->point, expected->point);
    }
  }
}

TEST(Endpoints, SnappingNeverCrossesAWall) {
  const SnapshotPtr thin = snapshot_of(room({block(5, 0, 5.1, 10)}));
  EXPECT_EQ(thin->plan({.start = {4.9, 5}, .goal = {9, 5}, .radius = 0.5}).status,
            PathStatus::kUnreachable);
  // The body has no room in the slot, and the room behind its wall is within reach.
  const SnapshotPtr slot = snapshot_of(room({block(0.4, 0, 0.5, 10)}));
  EXPECT_EQ(slot->plan({.start = {0.3, 5}, .goal = {9, 5}, .radius = 0.5}).status,
            PathStatus::kStartBlocked);
}

TEST(Endpoints, AnEndBeyondTheSnapDistanceIsBlocked) {
  const SnapshotPtr snapshot = snapshot_of(room({block(2, 2, 8, 8)}));
  EXPECT_EQ(snapshot->plan({.start = {5, 5}, .goal = {1, 1}, .radius = 0.5}).status,
            PathStatus::kStartBlocked);
  EXPECT_EQ(snapshot->plan({.start = {1, 1}, .goal = {5, 5}, .radius = 0.5}).status,
            PathStatus::kGoalBlocked);
  EXPECT_EQ(snapshot->plan({.start = {1, 1}, .goal = {50, 5}, .radius = 0.5}).status,
            PathStatus::kGoalBlocked);
  EXPECT_EQ(snapshot->plan({.start = {1, 1}, .goal = {1, 2}, .radius = 1e9}).status,
            PathStatus::kStartBlocked);
  PathQuery query{.start = {3, 5}, .goal = {1, 1}, .radius = 0.5, .snap_distance = 1.49};
  EXPECT_EQ(snapshot->plan(query).status, PathStatus::kStartBlocked);
  query.snap_distance = 1.5;
  EXPECT_EQ(snapshot->plan(query).status, PathStatus::kFound);
}

TEST(Endpoints, APointWhereTwoWallsTouchBelongsToTheSideOfGreaterCoordinates) {
  const SnapshotPtr snapshot = snapshot_of(room({block(0, 5, 5, 10), block(5, 0, 10, 5)}));
  EXPECT_EQ(snapshot->plan({.start = {5, 5}, .goal = {9, 9}}).status, PathStatus::kFound);
  EXPECT_EQ(snapshot->plan({.start = {5, 5}, .goal = {1, 1}}).status, PathStatus::kUnreachable);
}

TEST(Endpoints, APartialPathEndsAtTheReachablePointNearestTheGoal) {
  const SnapshotPtr snapshot = snapshot_of(room({block(5, 0, 8, 10)}));
  for (const Vec2 start : {Vec2{1, 2}, Vec2{4.5, 5}}) {
    for (const Vec2 goal : {Vec2{9, 5}, Vec2{6.5, 5}, Vec2{500, 5}}) {
      const Path path = snapshot->plan({start, goal, 0.5, 10, {}, true});
      ASSERT_EQ(path.status, PathStatus::kPartial);
      expect_at(path.points.back(), {4.5, 5});
      EXPECT_NEAR(path.length, distance(start, {4.5, 5}), 1e-4);
    }
  }
}

TEST(Endpoints, NoPointThatCanBeReachedIsNearerTheGoalThanAPartialPathsEnd) {
  int partial = 0;
  for (std::uint32_t seed = 0; seed < seeds(15); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = any_level(random);
    const SnapshotPtr snapshot = snapshot_of(level);
    const double radius = random.between(0.3, 0.9);
    const Vec2 start = free_point(random, level, radius);
    const Vec2 goal = random.within(level.bounds);
    const Path path =
        snapshot->plan({.start = start, .goal = goal, .radius = radius, .allow_partial = true});
    if (path.status != PathStatus::kPartial) continue;
    ++partial;
    ASSERT_GE(oracle::clearance(level, path.points), radius - 1e-5);
    for (int i = 0; i < 100; ++i) {
      const Vec2 nearer = lerp(goal, goal + direction(i) * distance(goal, path.points.back()),
                               random.between(0.5, 0.999));
      ASSERT_NE(snapshot->plan({start, nearer, radius, 0, 0.0}).status, PathStatus::kFound);
    }
  }
  EXPECT_GE(partial, 4);
}

TEST(Endpoints, APathFromAPlaceToItselfIsThatPoint) {
  const Path path = snapshot_of(room())->plan({.start = {2, 3}, .goal = {2, 3}, .radius = 0.5});
  EXPECT_EQ(path.status, PathStatus::kFound);
  EXPECT_EQ(path.points, (Polyline{{2, 3}}));
  EXPECT_EQ(path.cost, 0);
  EXPECT_NEAR(path.least_clearance, 2, 1e-6);
}

}  // namespace
}  // namespace skulk::test
