#include <gmock/gmock.h>

#include <thread>

#include "server/engine/visibility/routine.hpp"
#include "server/runtime/world.hpp"
#include "tests/support/crowd_harness.hpp"

namespace skulk::test {
namespace {

void expect_pose(const Patrol& patrol, double time, Vec2 position, double heading_degrees) {
  const Keyframe pose = patrol.pose_at(time);
  EXPECT_LT(distance(pose.position, position), 1e-9) << "at " << time;
  EXPECT_NEAR(std::remainder(pose.heading_degrees - heading_degrees, 360), 0, 1e-9)
      << "at " << time;
}

TEST(Routine, AWalkerFacesAheadTurnsOnTheSpotAndLooksWhereItIsTold) {
  WalkRoutine walk{.waypoints = {{{0, 0}, 1}, {{4, 0}, 2, -90}, {{4, 6}}},
                   .speed = 2,
                   .turn_degrees_per_second = 90,
                   .start_time = 10};
  const Patrol once = patrol_of(walk);
  expect_pose(once, 0, {0, 0}, 0);
  expect_pose(once, 11, {0, 0}, 0);
  expect_pose(once, 12, {2, 0}, 0);
  expect_pose(once, 13.5, {4, 0}, -45);
  expect_pose(once, 16, {4, 0}, -90);
  expect_pose(once, 19, {4, 2}, 90);
  expect_pose(once, 99, {4, 6}, 90);

  walk.waypoints = {{{0, 0}}, {{4, 0}}, {{4, 4}}, {{0, 4}}};
  walk.loop = true;
  const Patrol round = patrol_of(walk);
  expect_pose(round, 20, {0, 2}, -90);
  expect_pose(round, 21.5, {0, 0}, -45);
  expect_pose(round, 23, {2, 0}, 0);
}

TEST(Routine, WaypointsAtOnePlaceLookAroundAndGiveNoTwoKeyframesAtOneTime) {
  const Patrol sentry = patrol_of(WalkRoutine{
      .waypoints = {{{1, 1}}, {{1, 1}, 1, 40}, {{1, 1}, 1, 130}}, .turn_degrees_per_second = 90});
  EXPECT_EQ(sentry.keyframes,
            (std::vector<Keyframe>{
                {0, {1, 1}, 40}, {1, {1, 1}, 40}, {2, {1, 1}, 130}, {3, {1, 1}, 130}}));

  const WalkRoutine hasty{.waypoints = {{{0, 0}}, {{1e-6, 0}}}, .speed = 1e6, .start_time = 1e9};
  EXPECT_EQ(patrol_of(hasty).keyframes, (std::vector<Keyframe>{{1e9, {1e-6, 0}, 0}}));
}

TEST(Routine, ACameraSweepsAnyAngleToAndFroOrKeepsTurning) {
  const Vec2 eye{3, 4};
  const Patrol wide = patrol_of(SweepRoutine{eye, 300, 0, 100, 1});
  const std::vector<std::pair<double, double>> headings{{1, 300}, {2, 200},   {3.5, 50}, {4.5, 0},
                                                        {6, 100}, {8.5, 300}, {10, 200}};
  for (const auto& [time, heading] : headings) expect_pose(wide, time, eye, heading);

  for (const double rate : {30.0, -30.0}) {
    const Patrol spinning = patrol_of(SweepRoutine{eye, 10, std::nullopt, rate});
    for (int second = 0; second < 30; ++second)
      expect_pose(spinning, second, eye, 10 + rate * second);
  }
}

/// "walker" goes east at a unit a second from (1, 5) at time 0, and stops at (9, 5).
class EnvironmentClock : public testing::Test {
 protected:
  [[nodiscard]] Vec2 place_of(const std::string& id) const {
    return environment->snapshot()->observer(id).observer.position;
  }

  const Patrol eastwards{{{0, {1, 5}}, {8, {9, 5}}}};
  const Observer guard{.id = "walker", .range = 0.5, .patrol = eastwards};
  const Observer runner{.id = "runner", .position = {1, 1}, .range = 0.5, .velocity = {1, 0}};
  std::shared_ptr<Environment> environment = environment_of(room(), {runner});
};

TEST_F(EnvironmentClock, MovesPatrolsEitherWayAndMakesAChangeOnlyThen) {
  const SnapshotPtr first = environment->update({.set = {guard}, .time = 2});
  EXPECT_EQ(place_of("walker"), (Vec2{3, 5}));
  EXPECT_EQ(first->revision().clock_change, 0);

  const SnapshotPtr end = environment->update({.time = 8});
  EXPECT_EQ(end->watchers({9, 5.2}).size(), 1);
  EXPECT_EQ(end->watchers({3, 5.2}).size(), 0);
  EXPECT_EQ(first->watchers({3, 5.2}).size(), 1);
  EXPECT_EQ(end->revision().change, first->revision().change + 1);
  EXPECT_EQ(end->revision().clock_change, 1);

  const SnapshotPtr later = environment->update({.time = 50});
  EXPECT_EQ(later->revision().time, 50);
  EXPECT_EQ(later->revision().change, end->revision().change);
  EXPECT_EQ(&later->visibility_field(), &end->visibility_field());

  environment->update({.time = -3});
  EXPECT_EQ(place_of("walker"), (Vec2{1, 5}));
  EXPECT_EQ(place_of("runner"), (Vec2{1, 1}));
}

TEST_F(EnvironmentClock, IsSetBeforeAMoveEndsAPatrol) {
  environment->update({.set = {guard}});
  environment->update({.move = {{.id = "walker", .velocity = Vec2{0, 1}}}, .time = 4});
  const Observer after = environment->update({.time = 6})->observer("walker").observer;

  EXPECT_EQ(after,
            (Observer{.id = "walker", .position = {5, 5}, .range = 0.5, .velocity = {0, 1}}));
}

TEST_F(EnvironmentClock, AdvancesUnderAWriterUnlessThatDependsOnIt) {
  const auto advances_during = [&](const ObserverChanges& changes) {
    bool advanced = false;
    const auto commit = [&](const Snapshot&, const Snapshot&) {
      std::jthread([&] { advanced = environment->try_advance(1) != nullptr; }).join();
    };
    environment->update({}, changes, {}, nullptr, commit);
    return advanced;
  };
  EXPECT_TRUE(advances_during({.move = {{"runner", Vec2{2, 2}}}}));
  EXPECT_EQ(environment->snapshot()->revision().time, 1);
  EXPECT_EQ(place_of("runner"), (Vec2{2, 2}));

  EXPECT_FALSE(advances_during({.time = 3}));
  EXPECT_FALSE(advances_during({.set = {guard}}));
  EXPECT_FALSE(advances_during({.remove = {"walker"}}));
  EXPECT_EQ(environment->try_advance(1)->revision().time, 4);
}

TEST_F(EnvironmentClock, CarriesBodiesAndEventsThroughJumpsAndNegativeTimes) {
  environment->update({.set = {guard}, .time = -100});
  World world(environment);
  world.update_crowd({.set_agents = {walker("a", {1, 8}, Vec2{3, 8})},
                      .set_bodies = {{.id = "cart", .radius = 0.5, .patrol = eastwards}}});
  world.step(4);
  ASSERT_EQ(world.crowd().last_event(), 1);
  EXPECT_NEAR(world.crowd().events_after(0)[0].time, -98.5, 0.6);

  environment->update({.time = 2});
  world.step(0);
  EXPECT_EQ(world.crowd().state().members[1].position, (Vec2{3, 5}));
  world.step(0.5);
  EXPECT_EQ(world.crowd().state().time, 2.5);
  EXPECT_EQ(world.crowd().state().members[1].position, place_of("walker"));
  EXPECT_NEAR(world.crowd().state().members[1].velocity.x, 1, 1e-9);
}

TEST_F(EnvironmentClock, StaysWithTheCrowdWhenAStepFails) {
  World world(environment);
  world.update_crowd({.set_agents = {walker("a", {1, 8}, Vec2{9, 8})}});
  world.step(1);
  const CrowdState before = world.crowd().state();

  EXPECT_THROW(world.step(11), InvalidInput);
  EXPECT_THROW(world.crowd().begin_step(environment->snapshot(), 1,
                                        []() -> double { throw GpuError("lost"); }, {}),
               GpuError);

  EXPECT_EQ(environment->snapshot()->revision().time, 1);
  EXPECT_EQ(world.crowd().state().time, 1);
  EXPECT_EQ(world.crowd().state().members, before.members);
}

}  // namespace
}  // namespace skulk::test
