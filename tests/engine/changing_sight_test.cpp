#include <gmock/gmock.h>

#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/observed_level.hpp"
#include "tests/support/sight_oracle.hpp"

namespace skulk::test {
namespace {

/// Calls `check(random, world, snapshot, stance, oracle)` for seeded worlds in both stances.
template <typename Check>
void in_lit_worlds(std::uint32_t count, const Check& check) {
  for (std::uint32_t seed = 0; seed < seeds(count) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const ObservedLevel world = observed_level(random, 6);
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (const Stance stance : {Stance::kStanding, Stance::kCrouched}) {
      check(random, world, *snapshot, stance,
            oracle::BruteSight(world.level, world.features, stance));
    }
  }
}

/// Two rooms with a doorway from (5, 4) to (5, 6), whose door is shut, and a guard in the left one.
ObservedLevel two_rooms() {
  ObservedLevel world{room({block(4.5, 0, 5.5, 4), block(4.5, 6, 5.5, 10)})};
  world.level.cell_size = 0.1;
  world.features.doors = {{"door", {5, 4}, {5, 6}, DoorState::kShut}};
  world.observers = {{"guard", {2, 5}}};
  return world;
}

TEST(Watchers, OfAPointHeedDoorsCoverZonesAndTeams) {
  in_lit_worlds(15, [](Random& random, const ObservedLevel& world, const Snapshot& snapshot,
                       Stance stance, const oracle::BruteSight& sight) {
    for (int i = 0; i < 300; ++i) {
      const ObserverFilter observer_filter{
          stance, some_observer_filters()[i % some_observer_filters().size()].hide_from};
      const Vec2 point = random.within(world.level.bounds.grown(1));
      const double expected = sight.total(world.counted(observer_filter), point);
      ASSERT_NEAR(sum_of(snapshot.watchers(point, observer_filter)), expected,
                  kRounding * (1 + expected));
    }
  });
}

TEST(SightRay, EndsAtTheFirstWallOrShutDoor) {
  int doors = 0;
  in_lit_worlds(15, [&](Random& random, const ObservedLevel& world, const Snapshot& snapshot,
                        Stance stance, const oracle::BruteSight& sight) {
    for (int i = 0; i < 120; ++i) {
      const Vec2 from = world.observers[i % world.observers.size()].position;
      const Vec2 to = random.within(world.level.bounds.grown(3));
      const oracle::BruteSight::Hit hit = sight.first_hit(from, to);
      const RayAnswer ray = snapshot.sight_ray(from, to, stance);
      ASSERT_EQ(ray.hit, hit.edge != nullptr);
      ASSERT_NEAR(ray.distance, hit.fraction * distance(from, to), 1e-3);
      ASSERT_NEAR(distance(ray.point, lerp(from, to, hit.fraction)), 0, 1e-3);
      ASSERT_EQ(ray.normal.has_value(), ray.hit);
      if (!ray.hit) continue;
      const Vec2 across = unit(left_of(hit.edge->to - hit.edge->from));
      const Vec2 normal = dot(across, to - from) < 0 ? across : -across;
      ASSERT_NEAR(distance(ray.normal.value_or(Vec2{}), normal), 0, 1e-3);
      ASSERT_EQ(ray.door_id, hit.edge->door_id);
      doors += ray.door_id.empty() ? 0 : 1;
    }
  });
  EXPECT_GT(doors, 100);
}

TEST(SightRay, LeavesAWallThatItBeginsOnAndGetsNowhereFromInside) {
  const SnapshotPtr snapshot = two_rooms().environment()->snapshot();
  EXPECT_FALSE(snapshot->sight_ray({4.5, 2}, {1, 1}).hit);
  EXPECT_FALSE(snapshot->sight_ray({0, 0}, {1, 1}).hit);
  EXPECT_FALSE(snapshot->sight_ray({1, 1}, {1, 1}).hit);
  EXPECT_EQ(snapshot->sight_ray({4.5, 2}, {9, 2}).distance, 0);
  EXPECT_EQ(snapshot->sight_ray({1, 5}, {9, 5}).point, (Vec2{5, 5}));
  for (const Vec2 from : {Vec2{5, 2}, Vec2{-1, 5}, Vec2{1e12, 0}}) {
    const RayAnswer ray = snapshot->sight_ray(from, {1, 1});
    EXPECT_TRUE(ray.hit && ray.point == from && ray.distance == 0 && !ray.normal);
  }
}

TEST(SightRay, DoesNotSlipThroughAPinch) {
  const SnapshotPtr snapshot = snapshot_of(room({block(5, 0, 10, 5), block(0, 5, 5, 10)}));
  const RayAnswer ray = snapshot->sight_ray({1, 1}, {9, 9});
  EXPECT_TRUE(ray.hit);
  EXPECT_NEAR(distance(ray.point, {5, 5}), 0, kRounding);
}

TEST(DoorsAndSight, OnlyAnOpenDoorLetsSightThroughAndNoneBuildsALevel) {
  const auto environment = two_rooms().environment();
  const Level* level = &environment->snapshot()->level();
  using enum DoorState;
  for (const DoorState state : {kOpen, kLocked, kOpen, kShut}) {
    const SnapshotPtr snapshot =
        environment->update({.switch_doors = {{"door", state}}}, {}).snapshot;
    const double expected = state == kOpen ? 1 : 0;
    EXPECT_EQ(sum_of(snapshot->watchers({8, 5})), expected);
    EXPECT_EQ(snapshot->exposure_data({})->visibility_field().map().at(80, 50), expected);
    EXPECT_EQ(snapshot->sight_ray({2, 5}, {8, 5}).door_id, state == kOpen ? "" : "door");
    EXPECT_EQ(&snapshot->level(), level);
  }
}

TEST(DoorsAndSight, AnEyeOnAShutDoorSeesBothWays) {
  ObservedLevel world = two_rooms();
  world.observers[0].position = {5, 5};
  const SnapshotPtr snapshot = world.environment()->snapshot();
  EXPECT_EQ(sum_of(snapshot->watchers({1, 5})), 1);
  EXPECT_EQ(sum_of(snapshot->watchers({9, 5})), 1);
}

TEST(DoorsAndSight, NothingLeaksWhereADoorEndsOnACornerThatWasRounded) {
  for (std::uint32_t seed = 0; seed < seeds(30); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    // A wall across the room at any angle, with a door flush with one face and eyes that graze it.
    const Vec2 middle = random.within({{4, 4}, {6, 6}});
    const Vec2 along = direction(random.between(0, 7));
    const auto at = [&](double x, double y) { return middle + along * x + left_of(along) * y; };
    ObservedLevel world{room(), {.doors = {{"door", at(-1, 0), at(1, 0), DoorState::kShut}}}};
    world.level.cell_size = world.level.graph_spacing = 2;
    for (const double end : {-1, 1}) {
      world.level.obstacles.push_back({{{at(end, 0), at(20 * end, 0), at(20 * end, 1)}}});
      for (const double y : {-1e-4, -1e-2, -0.3, -2.0}) {
        world.observers.push_back({std::to_string(world.observers.size()), at(3 * end, y)});
      }
    }
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (const Observer& observer : world.observers) {
      for (const Vec2 corner : snapshot->visibility_polygon(observer.id)) {
        ASSERT_LT(cross(along, corner - middle), kRounding);
      }
    }
  }
}

TEST(ChangingSight, OnlyTheViewsThatAChangeAltersAreReplaced) {
  ObservedLevel world = two_rooms();
  world.observers = {
      {.id = "far", .position = {1, 1}, .range = 1},
      {"near", {2, 5}},
      {.id = "turned", .position = {3, 5}, .heading_degrees = 180, .fov_degrees = 200}};
  const auto environment = world.environment();
  const auto replaced_by = [&](const LevelChanges& changes) {
    const Views before = environment->snapshot()->visibility_field().views();
    const Views after = environment->update(changes, {}).snapshot->visibility_field().views();
    return std::vector{before[0] != after[0], before[1] != after[1], before[2] != after[2]};
  };
  EXPECT_THAT(replaced_by({.switch_doors = {{"door"}}}), testing::ElementsAre(false, true, false));
  Obstacle crate = block(7, 4.5, 8, 5.5);
  crate.id = "crate";
  EXPECT_THAT(replaced_by({.set_obstacles = {crate}}), testing::ElementsAre(false, true, false));
}

TEST(ChangingSight, EachOutlooksMapHoldsTheVisibilityOfEachCellsCentre) {
  for (std::uint32_t seed = 0; seed < seeds(5); ++seed) {
    Random random(seed);
    const ObservedLevel world = observed_level(random, 6);
    // A centre can lie on the very edge of a view.
    EXPECT_LT(share_of_wrong_cells(world, *world.environment()->snapshot()), 1e-4) << seed;
  }
}

TEST(ChangingSight, AnyHistoryOfAllKindsOfChangeEqualsAFullRedraw) {
  for (std::uint32_t seed = 0; seed < seeds(3); ++seed) {
    EXPECT_EQ(first_flaw_in_a_history(seed, 60, std::make_shared<CpuRenderer>()), "");
  }
}

TEST(ChangingSight, ManyFloodlightsAndOneDarknessLeaveTheMapFinite) {
  ObservedLevel world = two_rooms();
  for (int i = 0; i < 40; ++i) {
    world.features.zones.push_back({std::to_string(i), block(0, 0, 4, 4).shape, 1, 1e3});
  }
  world.features.zones.push_back({"dark", block(0, 0, 2, 2).shape, 1, 0});
  const SnapshotPtr snapshot = world.environment()->snapshot();
  const auto exposure_from = [&](Vec2 start) {
    const Vec2 local = start - snapshot->level().origin();
    return snapshot->exposure_data({})->visibility_field().map().exposure(local, local + Vec2{1, 0},
                                                                          0.1);
  };
  EXPECT_EQ(exposure_from({0.5, 1}), 0);
  EXPECT_THAT(exposure_from({0.5, 3}), testing::AllOf(testing::Gt(1e6), testing::Lt(kInfinity)));
}

}  // namespace
}  // namespace skulk::test
