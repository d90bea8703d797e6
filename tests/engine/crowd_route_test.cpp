// An agent on its path, in a world that changes.

#include <gtest/gtest.h>

#include "tests/support/crowd_harness.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

/// A wall at x = 15, with one gap round y = 4 and another round y = 16.
LevelSpec two_gaps() {
  return yard(30, 20, {block(14, 0, 16, 3), block(14, 5, 16, 15), block(14, 17, 16, 20)});
}

const Door low_door{"low", {15, 3}, {15, 5}};
const Door high_door{"high", {15, 15}, {15, 17}};
const Observer low_guard{"guard", {15, 4}, 0, 360, 4};
const CrowdChanges one_thief{.set_agents = {walker("thief", {2, 8}, Vec2{28, 8})}};

/// Where the thief gets through the wall.
double crossing_of(CrowdHarness& crowd) {
  EXPECT_TRUE(crowd.run_until(40, [&] { return crowd["thief"].position.x > 15; }));
  return crowd["thief"].position.y;
}

Obstacle crate(double left, double bottom, double right, double top) {
  Obstacle obstacle = block(left, bottom, right, top);
  obstacle.id = "crate";
  return obstacle;
}

TEST(Routes, AStealthyAgentTakesTheDarkWayAndABoldOneTheShort) {
  CrowdHarness stealthy(two_gaps(), one_thief, {low_guard});
  EXPECT_GT(crossing_of(stealthy), 15);

  CrowdChanges bold = one_thief;
  bold.set_agents[0].stealth_weight = 0;
  CrowdHarness other(two_gaps(), bold, {low_guard});
  EXPECT_LT(crossing_of(other), 5);
}

TEST(Routes, AnAgentTurnsBackFromAGuardWhoSpoilsItsPath) {
  CrowdHarness crowd(two_gaps(), one_thief);
  crowd.run(2);
  crowd.environment().update({.set = {low_guard}});
  EXPECT_GT(crossing_of(crowd), 15);
}

TEST(Routes, ItDoesNotDitherBetweenTwoWaysThatAGuardSpoilsInTurn) {
  CrowdHarness crowd(two_gaps(), {.set_agents = {walker("thief", {2, 10}, Vec2{28, 10})}});
  Observer guard = low_guard;
  for (int second = 0; second < 22; ++second) {
    guard.position.y = second % 2 == 0 ? 4 : 16;
    crowd.environment().update({.set = {guard}});
    crowd.run(1);
  }
  EXPECT_EQ(crowd["thief"].status, AgentStatus::kArrived);
}

/// Turns a camera in a far corner, so that the world changes in every step.
void turn_a_far_camera(CrowdHarness& crowd) {
  crowd.environment().update({.set = {{"camera", {0.5, 0.5}, 40 * crowd.time(), 30, 0.2}}});
}

TEST(Routes, AmongMovingViewsAnAgentGoesRoundANearGuardAndKeepsTheRestOfItsPath) {
  const Link hatch{.id = "hatch", .from = {88, 10}, .to = {92, 10}};
  CrowdHarness crowd(yard(100, 20, {block(89, -1, 91, 21)}),
                     {.set_agents = {walker("thief", {2, 10}, Vec2{98, 10})}}, {},
                     {.links = {hatch}});
  crowd.run(2, [&] { turn_a_far_camera(crowd); });
  const Observer guard{"guard", crowd["thief"].position + Vec2{7, 0}, 0, 360, 3};
  crowd.environment().update({.set = {guard}});

  double nearest = kInfinity;
  crowd.run(55, [&] {
    turn_a_far_camera(crowd);
    nearest = std::min(nearest, distance(crowd["thief"].position, guard.position));
  });

  EXPECT_GE(nearest, guard.range + 0.99 * kWalkerRadius);
  EXPECT_EQ(crowd.count(EventKind::kLinkEntered), 1);
  EXPECT_EQ(crowd["thief"].status, AgentStatus::kArrived);
  EXPECT_LT(crowd["thief"].length, 102);
}

TEST(Routes, AmongMovingViewsAnAgentStillTurnsEarlyFromAFarGuard) {
  // Two lanes, which join only at their ends.
  CrowdHarness crowd(yard(100, 20, {block(15, 4, 95, 12)}),
                     {.set_agents = {walker("thief", {2, 2}, Vec2{98, 2})}});
  const auto turn = [&] { turn_a_far_camera(crowd); };
  crowd.run(2, turn);
  crowd.environment().update({.set = {{"guard", {80, 2}, 0, 360, 6}}});

  crowd.run(15, turn);

  EXPECT_GT(crowd["thief"].position.x, 15);
  EXPECT_GT(crowd["thief"].position.y, 12);
}

TEST(Routes, ItGoesRoundWhenADoorShutsOrACrateFalls) {
  CrowdHarness shut_out(two_gaps(), one_thief, {}, {.doors = {low_door}});
  shut_out.run(4);
  shut_out.change_level({.switch_doors = {{"low", DoorState::kShut}}});
  EXPECT_GT(crossing_of(shut_out), 15);

  CrowdHarness walled_out(two_gaps(), one_thief);
  walled_out.run(4);
  walled_out.change_level({.set_obstacles = {crate(14.5, 2, 15.5, 6)}});
  EXPECT_GT(crossing_of(walled_out), 15);
}

TEST(Routes, AnUnreachableGoalIsReportedOnceAndReachedWhenADoorOpens) {
  Features shut{.doors = {low_door, high_door}};
  for (Door& door : shut.doors) door.state = DoorState::kShut;
  CrowdHarness crowd(two_gaps(), one_thief, {}, shut);
  crowd.run(10);
  crowd.change_level({.set_obstacles = {crate(1, 1, 2, 2)}});
  crowd.run(12);
  EXPECT_EQ(crowd["thief"].status, AgentStatus::kUnreachable);
  EXPECT_GT(crowd["thief"].position.x, 13.5);
  EXPECT_EQ(crowd.crowd_system().last_event(), 1);
  EXPECT_EQ(crowd.count(EventKind::kUnreachable), 1);

  crowd.change_level({.switch_doors = {{"high", DoorState::kOpen}}});
  ASSERT_TRUE(crowd.settles_within(25));
  EXPECT_LT(crowd.worst_miss(), 0.05);
  EXPECT_EQ(crowd.count(EventKind::kArrived), 1);
}

TEST(Routes, ThoseWhoJostleAtAShutDoorArriveOnlyAtTheirGoals) {
  Features shut{.doors = {low_door, high_door}};
  for (Door& door : shut.doors) door.state = DoorState::kShut;
  CrowdHarness crowd(two_gaps(),
                     {.set_agents = walkers(formation({8, 2}, 4, 4), formation({22, 1}, 4, 4, 2))},
                     {}, shut);
  crowd.run(30);
  crowd.change_level({.switch_doors = {{"low", DoorState::kOpen}}});
  ASSERT_TRUE(crowd.settles_within(40));
  for (const CrowdEvent& event : crowd.crowd_system().events_after(0)) {
    EXPECT_TRUE(event.kind != EventKind::kArrived || event.position.x > 21) << event.agent_id;
  }
}

TEST(Routes, OnlyOneWithTheKeyPassesALockedDoor) {
  Features locked{.doors = {low_door}};
  locked.doors[0].state = DoorState::kLocked;
  locked.doors[0].keys = {"brass"};
  CrowdChanges with_key = one_thief;
  with_key.set_agents[0].profile.keys = {"brass"};
  CrowdHarness insider(two_gaps(), with_key, {}, locked);
  CrowdHarness outsider(two_gaps(), one_thief, {}, locked);
  EXPECT_LT(crossing_of(insider), 5);
  EXPECT_GT(crossing_of(outsider), 15);
}

TEST(Routes, AgentsTakeALinkOneAfterAnother) {
  const Features vent{.links = {{"vent", {12, 10}, {18, 10}, true, 3.0}}};
  CrowdHarness crowd(yard(30, 20, {block(14, 0, 16, 20)}),
                     {.set_agents = walkers(formation({6, 8}, 1, 4), formation({26, 8}, 1, 4))}, {},
                     vent);
  int steps_on_link = 0;
  crowd.run(30, [&] {
    steps_on_link += crowd["a0"].status == AgentStatus::kOnLink ? 1 : 0;
    crowd.change({.place = {{1, crowd["a0"].position + Vec2{1e-6, 0}}}});  // As a game rounds it.
  });
  EXPECT_LT(crowd.worst_miss(), 0.05);
  EXPECT_GE(steps_on_link * CrowdHarness::kStep, 3 / kWalkerSpeed - 0.05);
  EXPECT_EQ(crowd.count(EventKind::kLinkEntered), 4);
  EXPECT_EQ(crowd.crowd_system().events_after(0).front().link_id, "vent");
}

TEST(Routes, NoStepPlansMoreThanItsBudget) {
  CrowdHarness crowd(two_gaps(),
                     {.settings = CrowdSettings{.plans_per_step = 3},
                      .set_agents = walkers(formation({2, 2}, 2, 5), formation({25, 2}, 2, 5))});
  for (const int waiting : {7, 4, 1, 0}) {
    crowd.run(CrowdHarness::kStep);
    EXPECT_EQ(std::ranges::count(crowd.crowd_system().state().members, AgentStatus::kPlanning,
                                 &MemberState::status),
              waiting);
  }
}

TEST(Routes, AnObstacleDroppedOnAnAgentPushesItOutOnItsOwnSideOfAWall) {
  // The nearest free place is beyond the thin wall.
  LevelSpec level = room({block(5, 0, 5.1, 10)});
  CrowdHarness crowd(level, {.set_agents = {walker("idler", {4.5, 5})}});
  crowd.run(0.2);
  level.obstacles.push_back(crate(2.5, 2, 5, 8));
  crowd.change_level({.set_obstacles = {level.obstacles.back()}});
  crowd.run(4);
  const Vec2 place = crowd["idler"].position;
  EXPECT_GT(oracle::clearance(level, place, place), 0.98 * kWalkerRadius);
  EXPECT_LT(place.x, 5);
  EXPECT_LT(crowd["idler"].last_moved, 3);
}

TEST(Routes, ACrateThatKeepsPushingAnAgentDoesNotPushItThroughAWall) {
  for (const double thickness : {0.05, 0.5}) {
    for (const double stride : {0.02, 0.3, 1.3}) {
      SCOPED_TRACE(testing::Message() << "wall " << thickness << ", stride " << stride);
      CrowdHarness crowd(yard(20, 10, {block(10, 0, 10 + thickness, 10)}),
                         {.set_agents = {walker("idler", {9.5, 5})}});
      crowd.run(0.1);
      for (double front = 8.5; front < 10; front += stride) {
        crowd.change_level({.set_obstacles = {crate(front - 2, 3.5, front, 6.5)}});
        crowd.run(CrowdHarness::kStep);
      }
      crowd.change_level({.set_obstacles = {crate(7.95, 3.5, 9.95, 6.5)}});
      crowd.run(4);
      EXPECT_LT(crowd["idler"].position.x, 9.61);
      EXPECT_GT(std::abs(crowd["idler"].position.y - 5), 1.8);
    }
  }
}

// The agent has never been stepped in the level as it was before the crate came.
TEST(Routes, ACrateDoesNotPushAnAgentThatWasJustAddedOrPlacedThroughAWallOrALockedDoor) {
  enum class Arrival { kFirst, kLater, kNewProfile, kPlaced };
  for (const Arrival arrival :
       {Arrival::kFirst, Arrival::kLater, Arrival::kNewProfile, Arrival::kPlaced}) {
    for (const bool door : {false, true}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(arrival) << ", door " << door);
      const Features locked{.doors = {{"gate", {10, 0}, {10, 10}, DoorState::kLocked}}};
      CrowdHarness crowd(
          yard(20, 10, door ? std::vector<Obstacle>() : std::vector{block(10, 0, 10.5, 10)}),
          {.set_agents = {walker("other", {2, 2})}}, {}, door ? locked : Features());
      AgentSpec idler = walker("idler", arrival == Arrival::kPlaced ? Vec2{2, 8} : Vec2{9.5, 5});
      if (arrival == Arrival::kNewProfile) idler.profile.keys = {"cellar"};
      if (arrival != Arrival::kFirst) crowd.run(0.1);
      crowd.change({.set_agents = {idler}});
      if (arrival == Arrival::kPlaced) {
        crowd.change({.place = {{crowd.crowd_system().handle_of("idler"), {9.5, 5}}}});
      }
      for (const double front : {9.6, 9.9}) {
        crowd.change_level({.set_obstacles = {crate(front - 2, 3.5, front, 6.5)}});
        crowd.run(0.1);
      }
      crowd.run(4, [&] { ASSERT_LT(crowd["idler"].position.x, 9.61); });
      EXPECT_GT(std::abs(crowd["idler"].position.y - 5), 1.8);
    }
  }
}

TEST(Routes, AnAgentThatStartsInACrateLeavesItWithoutCrossingAWallOrALockedDoor) {
  for (const double thickness : {0.0, 0.05, 0.5}) {
    for (const double radius : {0.0, 0.4}) {
      SCOPED_TRACE(testing::Message() << "wall " << thickness << ", radius " << radius);
      const Features locked{.doors = {{"gate", {10, 0}, {10, 10}, DoorState::kLocked}}};
      std::vector obstacles{crate(8, 2.5, 10, 7.5)};
      if (thickness > 0) obstacles.push_back(block(10, 0, 10 + thickness, 10));
      AgentSpec idler = walker("idler", {9.7, 5});
      idler.radius = radius;
      CrowdHarness crowd(yard(20, 10, obstacles), {.set_agents = {idler}}, {},
                         thickness > 0 ? Features() : locked);
      crowd.run(4);
      EXPECT_LE(crowd["idler"].position.x, 8);
    }
  }
}

TEST(Routes, AnAgentInACrateStaysOnItsSideOfAWallWhileTheGameSendsItsPlaceBack) {
  CrowdHarness crowd(yard(20, 10, {block(10, 0, 10.05, 10)}),
                     {.set_agents = {walker("idler", {9.5, 5})}});
  crowd.run(0.1);
  crowd.change_level({.set_obstacles = {crate(7.95, 2.5, 9.95, 7.5)}});
  for (int frame = 0; frame < 120; ++frame) {
    crowd.run(CrowdHarness::kStep);
    crowd.change({.place = {{1, crowd["idler"].position + Vec2{0, 1e-6}}}});
    ASSERT_LT(crowd["idler"].position.x, 9.61);
  }
}

TEST(Routes, ALargeSlowAgentThatWalksWellIsNotStuck) {
  for (const double radius : {0.4, 2.0, 4.0}) {
    AgentSpec giant = walker("giant", {5, 5}, Vec2{8, 5});
    giant.radius = radius;
    giant.max_speed = radius / 40;
    CrowdHarness crowd(yard(20, 10), {.set_agents = {giant}});
    crowd.run(25);
    EXPECT_EQ(crowd.count(EventKind::kStuck), 0) << radius;
    EXPECT_GT(crowd["giant"].length, 20 * giant.max_speed);
  }
}

TEST(Routes, OneThatBeginsInAWallWalksOutAndOn) {
  CrowdHarness crowd(room({block(3, 3, 7, 7)}),
                     {.set_agents = {walker("a", {3.5, 5}, Vec2{9, 5})}});
  ASSERT_TRUE(crowd.settles_within(12));
  EXPECT_LT(crowd.worst_miss(), 0.05);
}

TEST(Routes, PlacingAnAgentLeavesItsVelocityAndItGoesOnFromThere) {
  CrowdHarness crowd(two_gaps(), one_thief);
  crowd.run(1);
  const Vec2 velocity = crowd["thief"].velocity;
  crowd.change({.place = {{crowd.crowd_system().handle_of("thief"), {22, 9}}}});
  EXPECT_LT(distance(crowd.crowd_system().state().members[0].velocity, velocity), 1e-9);
  crowd.run(CrowdHarness::kStep);
  EXPECT_LE(distance(crowd["thief"].velocity, velocity), 4.01 * kWalkerSpeed * CrowdHarness::kStep);
  EXPECT_TRUE(crowd.settles_within(4));
}

TEST(Routes, SpeedChangesNoFasterThanTheAccelerationAllows) {
  CrowdChanges heavy{.set_agents = {walker("ox", {3, 10}, Vec2{27, 10})}};
  heavy.set_agents[0].max_acceleration = 0.5;
  CrowdHarness crowd(yard(30, 20), heavy);
  Vec2 last;
  crowd.run(20, [&] {
    EXPECT_LE(distance(std::exchange(last, crowd["ox"].velocity), last),
              0.501 * CrowdHarness::kStep);
  });
  EXPECT_NEAR(crowd["ox"].length, 24, 0.02);
}

TEST(Routes, AnAgentThatIsBoxedInStaysOnItsSideOfTheWallUntilThereIsRoom) {
  CrowdHarness crowd(yard(20, 10, {block(3, 0, 3.1, 10)}),
                     {.set_agents = {walker("idler", {2.5, 5})}});
  crowd.run(0.1);
  for (const double front : {2.2, 2.6, 3.0, 2.9}) {
    crowd.change_level({.set_obstacles = {crate(-1, -1, front, 11)}});
    crowd.run(1);
    EXPECT_LT(crowd["idler"].position.x, 3) << front;
  }
  crowd.change_level({.set_obstacles = {crate(-1, 3, 2.9, 11)}});
  crowd.run(3);
  EXPECT_LT(crowd["idler"].position.x, 2.61);
  EXPECT_LT(crowd["idler"].position.y, 2.61);
}

TEST(Routes, ACrateDoesNotPushAnAgentThroughALockedDoor) {
  const Door locked{"door", {10, 0}, {10, 10}, DoorState::kLocked};
  CrowdHarness crowd(yard(20, 10), {.set_agents = {walker("idler", {9.5, 5})}}, {},
                     {.doors = {locked}});
  for (int step = 0; step < 90; ++step) {
    crowd.change_level({.set_obstacles = {crate(5, 3.5, std::min(8.5 + step * 0.03, 9.99), 6.5)}});
    crowd.run(CrowdHarness::kStep);
    ASSERT_LT(crowd["idler"].position.x, 9.61);
  }
  EXPECT_GT(std::abs(crowd["idler"].position.y - 5), 1.8);
}

TEST(Routes, TheWayThatAGuardTurnsAwayFromIsTakenFromAnyPlace) {
  const LevelSpec level = yard(80, 60, {block(39.5, 0, 40.5, 9), block(39.5, 12, 40.5, 55)});
  for (const bool timed : {false, true}) {
    for (const double seconds : {1.0, 1.5, 2.0, 2.5, 4.0}) {
      SCOPED_TRACE(testing::Message() << "timed " << timed << ", after " << seconds << " s");
      AgentSpec agent = walker("a", {20, 8}, Vec2{75, 8});
      agent.stealth_weight = 10;
      agent.timed = timed;
      CrowdHarness crowd(level, {.set_agents = {agent}}, {{"guard", {45, 3}, 100, 120, 16}});
      crowd.run(seconds);
      crowd.environment().update({.set = {{"guard", {45, 3}, -85, 120, 16}}});
      EXPECT_TRUE(crowd.settles_within(45));
      EXPECT_LT(crowd["a"].length, 70);
    }
  }
}

TEST(Routes, AMuchBetterWayIsTakenWithinTwoSecondsOfOpening) {
  const auto turns_back = [](CrowdHarness& crowd, const std::function<void()>& open) {
    crowd.run(1);
    EXPECT_GT(crowd["thief"].velocity.y, 1);
    open();
    crowd.run(2);
    return crowd["thief"].velocity.y < 0 && crossing_of(crowd) < 5;
  };
  const CrowdChanges low{.set_agents = {walker("thief", {9, 2}, Vec2{21, 2})}};
  Door locked = low_door;
  locked.state = DoorState::kLocked;
  CrowdHarness by_door(two_gaps(), low, {}, {.doors = {locked}});
  EXPECT_TRUE(turns_back(by_door, [&] { by_door.change_level({.switch_doors = {{"low"}}}); }));

  CrowdHarness by_guard(two_gaps(), low, {low_guard});
  EXPECT_TRUE(turns_back(by_guard, [&] { by_guard.environment().update({.remove = {"guard"}}); }));

  CrowdChanges with_cart = low;
  with_cart.set_bodies = {{"cart", {15, 4}, 0.9}};
  CrowdHarness by_cart(two_gaps(), with_cart);
  by_cart.run(0.7);
  EXPECT_TRUE(turns_back(by_cart, [&] { by_cart.change({.remove = {"cart"}}); }));
}

}  // namespace
}  // namespace skulk::test
