#include <gtest/gtest.h>

#include "server/engine/nav/features/sweep.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "tests/support/feature_levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

template <typename Answer>
Answer answer_of(const SnapshotPtr& snapshot, const Probe& probe) {
  return std::get<Answer>(snapshot->probe(probe));
}

/// Calls `check(snapshot, walled, random)` many times, on levels with doors that are not all open.
template <typename Check>
void on_levels_with_doors(const Check& check) {
  for (std::uint32_t seed = 0; seed < seeds(12); ++seed) {
    Random random(seed);
    LevelSpec level = any_level(random);
    level.cell_size = 0.5;
    const Features features{random_doors(random, level, 6)};
    const SnapshotPtr snapshot = snapshot_of(level, {}, features);
    const LevelSpec walled = walled_up(level, features);
    for (int i = 0; i < 30; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", probe " << i);
      check(snapshot, walled, random);
    }
  }
}

TEST(Probes, ClearanceIsTheDistanceToTheNearestWallOrShutDoor) {
  on_levels_with_doors([](const SnapshotPtr& snapshot, const LevelSpec& walled, Random& random) {
    const Vec2 point = random.within(walled.bounds.grown(1));
    const auto room = answer_of<ClearanceAnswer>(snapshot, {ask::Clearance{point}});
    EXPECT_NEAR(room.distance, oracle::clearance(walled, point, point), 2 * kRounding);
    ASSERT_EQ(room.wall.has_value(), !oracle::solid(walled, point));
    if (room.wall) {
      EXPECT_NEAR(oracle::clearance(walled, *room.wall, *room.wall), 0, 2 * kRounding);
      EXPECT_NEAR(distance(*room.wall, point), room.distance, kRounding);
    }
  });
}

TEST(Probes, NoFreePointIsNearerThanTheNearest) {
  on_levels_with_doors([](const SnapshotPtr& snapshot, const LevelSpec& walled, Random& random) {
    const Vec2 point = random.within(walled.bounds.grown(1));
    const double radius = random.between(0.05, 0.45);
    const auto found = answer_of<PlaceAnswer>(snapshot, {ask::NearestFree{point}, radius}).point;
    if (!found) {
      EXPECT_FALSE(oracle::solid(walled, point)) << "only a cramped pocket can hold a point back";
      return;
    }
    EXPECT_GE(oracle::clearance(walled, *found, *found), radius - 2 * kRounding);
    const double away = distance(point, *found);
    for (int i = 0; i < 100 && away > 0.05; ++i) {
      const Vec2 other = point + direction(i) * (away - 0.05) * random.between(0.7, 1);
      const bool parted =
          !oracle::solid(walled, point) && oracle::clearance(walled, point, other) == 0;
      EXPECT_TRUE(parted || oracle::clearance(walled, other, other) < radius);
    }
    if (away > 0.1) {
      EXPECT_FALSE(
          answer_of<PlaceAnswer>(snapshot, {ask::NearestFree{point, away - 0.05}, radius}).point);
    }
  });
}

TEST(Probes, AMovingBodyStopsWhereItFirstTouches) {
  on_levels_with_doors([](const SnapshotPtr& snapshot, const LevelSpec& walled, Random& random) {
    const double radius = random.below(3) == 0 ? 0 : random.between(0.05, 0.45);
    const Vec2 from = free_point(random, walled, radius + 0.01);
    const Vec2 to = from + direction(random.between(0, 7)) * random.between(0, 8);
    const auto ray = answer_of<RayAnswer>(snapshot, {ask::MoveRay{from, to}, radius});
    ASSERT_EQ(ray.hit, oracle::clearance(walled, from, to) <= radius);
    EXPECT_NEAR(ray.distance, distance(from, ray.point), kRounding);
    if (!ray.hit) return;
    EXPECT_NEAR(oracle::clearance(walled, ray.point, ray.point), radius, 2 * kRounding);
    EXPECT_GT(oracle::clearance(walled, from, lerp(from, ray.point, 0.99)), radius - 2 * kRounding);
    const Vec2 touched = ray.point - *ray.normal * radius;
    EXPECT_NEAR(oracle::clearance(walled, touched, touched), 0, 2 * kRounding);
    EXPECT_LT(dot(*ray.normal, to - from), 0);
  });
}

TEST(Sweep, CrossesAWholeLevelAndEndsBeyondIt) {
  const SnapshotPtr snapshot = snapshot_of({.bounds = {{-50, -50}, {50, 50}}});
  const Profile profile;
  const NavQuery nav(*snapshot->level().nav_data(Layer::kGround)->corridors, snapshot->overlay(),
                     profile);
  const Body body = nav.map().body(0.5);

  const SweepHit across = sweep(nav, body, {-49, -49}, {1e15, 1e15}).value_or(SweepHit());
  EXPECT_NEAR(across.distance, 98.5 * std::sqrt(2), 1e-3);
  EXPECT_FALSE(sweep(nav, body, {60, 0}, {1e15, 0}));
}

TEST(Probes, ARayNamesTheDoorSlidesAlongAWallAndStopsAtAPinch) {
  const SnapshotPtr snapshot =
      snapshot_of(room({block(2, 6, 3, 7), block(3, 7, 4, 8)}), {},
                  {{{"gate", {5, 0}, {5, 4}, DoorState::kLocked, {"key"}}}});
  const auto stopped = answer_of<RayAnswer>(snapshot, {ask::MoveRay{{1, 0.5}, {9, 0.5}}, 0.5});
  EXPECT_EQ(stopped.door_id, "gate");
  EXPECT_NEAR(stopped.distance, 3.5, 1e-9);
  EXPECT_EQ(answer_of<RayAnswer>(snapshot, {ask::MoveRay{{4.8, 2}, {9, 2}}, 0.5}).door_id, "gate");
  EXPECT_FALSE(
      answer_of<RayAnswer>(snapshot, {ask::MoveRay{{1, 0.5}, {9, 0.5}}, 0.5, {.keys = {"key"}}})
          .hit);
  EXPECT_TRUE(answer_of<RayAnswer>(snapshot, {ask::MoveRay{{2, 8}, {4, 6}}}).hit);
  const auto inside = answer_of<RayAnswer>(snapshot, {ask::MoveRay{{2.5, 6.5}, {9, 9}}});
  EXPECT_TRUE(inside.hit && inside.distance == 0 && !inside.normal);
}

TEST(Probes, RandomPointsAreEvenOverWhatIsReachableAndFollowTheSeed) {
  // A door shuts off x > 6, and a link leads over it to a closet of a tenth of the area.
  const SnapshotPtr snapshot = snapshot_of(
      room({block(6, 1.5, 10, 2)}), {},
      {{{"gate", {6, 0}, {6, 10}, DoorState::kShut}}, {{"vent", {1, 1}, {8, 1}, true}}});
  const auto draw = [&](std::uint64_t seed, double reach) {
    return *answer_of<PlaceAnswer>(snapshot, {ask::RandomPoint{{3, 5}, seed, reach}}).point;
  };
  int in_closet = 0;
  int in_west = 0;
  for (std::uint64_t seed = 0; seed < 330; ++seed) {
    const Vec2 point = draw(seed, kInfinity);
    EXPECT_TRUE(point.x < 6 || point.y < 1.5);
    in_closet += static_cast<int>(point.x > 6);
    in_west += static_cast<int>(point.x < 3);
  }
  EXPECT_NEAR(in_closet, 30, 15);
  EXPECT_NEAR(in_west, 150, 30);
  EXPECT_EQ(draw(7, 0.5), draw(7, 0.5));
  EXPECT_NE(draw(7, 0.5), draw(8, 0.5));
  EXPECT_LE(distance(draw(7, 0.5), {3, 5}), 0.5);
}

TEST(Probes, ARandomPointIsFoundInASmallRoomOfAHugeLevel) {
  LevelSpec level{{{0, 0}, {1000, 1000}}, {block(499, 499, 502, 502)}};
  level.obstacles[0].shape.holes = {block(500, 500, 501, 501).shape.outline};
  const Vec2 from{500.5, 500.5};
  const Vec2 point =
      *answer_of<PlaceAnswer>(snapshot_of(level), {ask::RandomPoint{from}, 0.1}).point;
  EXPECT_NE(point, from);
  EXPECT_LT(distance(point, from), 0.6);
}

TEST(Probes, ACheckedPathWithTooManySightingsIsRefused) {
  std::vector<Observer> cameras(100, {.position = {1, 5}, .fov_degrees = 10});
  for (std::size_t i = 0; i < cameras.size(); ++i) cameras[i].id = std::to_string(i);
  ask::CheckPath zigzag;
  for (int i = 0; i < 2100; ++i) zigzag.points.push_back({5, i % 2 == 0 ? 2.0 : 8.0});
  const SnapshotPtr snapshot = snapshot_of(room(), cameras);

  EXPECT_THROW(static_cast<void>(snapshot->probe({zigzag})), LimitExceeded);
  zigzag.points.resize(11);
  EXPECT_EQ(answer_of<PathCheckAnswer>(snapshot, {zigzag}).path.sightings.size(), 1000U);
}

TEST(Probes, ACheckedPathHasItsPresentCostAndItsFirstBlock) {
  const ask::CheckPath path{{{1, 5}, {3, 5}, {7, 5}, {9, 5}}, {{"vent", 1}}};
  const LevelSpec level = room({block(4, 0, 6, 10)});
  const Link vent{.id = "vent", .from = {3, 5}, .to = {7, 5}, .cost = 1};
  const auto check = [&](const Features& features) {
    return answer_of<PathCheckAnswer>(snapshot_of(level, {{"guard", {1, 1}}}, features),
                                      {path, 0.25});
  };
  const PathCheckAnswer good = check({.links = {vent}});
  EXPECT_FALSE(good.block);
  EXPECT_NEAR(good.path.cost, 4 + 1 + 10 * 2, 1e-6);

  const PathCheckAnswer shut = check({{{"gate", {8, 0}, {8, 10}, DoorState::kShut}}, {vent}});
  ASSERT_TRUE(shut.block);
  EXPECT_EQ(shut.block->door_id, "gate");
  EXPECT_NEAR(shut.block->distance, 6.75, 1e-9);
  EXPECT_EQ(shut.path.points.back(), shut.block->point);

  for (const Features& features :
       {Features{}, Features{.links = {{"vent", {7, 5}, {3, 5}, true}}}}) {
    const PathCheckAnswer gone = check(features);
    ASSERT_TRUE(gone.block);
    EXPECT_EQ(gone.block->point, (Vec2{3, 5}));
  }
}

TEST(Probes, ALayerWithoutFreeSpaceBlocksEverything) {
  const SnapshotPtr snapshot = snapshot_of(room({block(-1, -1, 11, 11, ObstacleKind::kOverhead)}));
  const Profile flyer{Layer::kAir};
  EXPECT_EQ(snapshot->plan({.start = {1, 1}, .goal = {2, 2}, .profile = flyer}).status,
            PathStatus::kStartBlocked);
  EXPECT_FALSE(answer_of<bool>(snapshot, {ask::Reachable{{1, 1}, {2, 2}}, 0, flyer}));
  EXPECT_TRUE(answer_of<bool>(snapshot, {ask::Reachable{{1, 1}, {2, 2}}}));
  EXPECT_FALSE(answer_of<PlaceAnswer>(snapshot, {ask::NearestFree{{1, 1}}, 0, flyer}).point);
  EXPECT_TRUE(answer_of<PathCheckAnswer>(snapshot, {ask::CheckPath{{{1, 1}}}, 0, flyer}).block);
}

}  // namespace
}  // namespace skulk::test
