// Small cases of doors, links, zones, several goals and replanning, with answers worked out by
// hand.

#include <gmock/gmock.h>

#include "tests/support/feature_levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::Field;

auto through(const std::string& id) { return Field(&DoorUse::door_id, id); }
auto by_link(const std::string& id) { return Field(&LinkUse::link_id, id); }

/// A wall at x = 5, with doorways from y = 1 to 3 and from 7 to 9.
LevelSpec two_doorways() {
  return room({block(4.9, 0, 5.1, 1), block(4.9, 3, 5.1, 7), block(4.9, 9, 5.1, 10)});
}

Features two_doors(DoorState south, DoorState north) {
  return {{{"south", {5, 1}, {5, 3}, south, {"brass", "master"}, 0, {"noisy"}},
           {"north", {5, 7}, {5, 9}, north}}};
}

LevelSpec parted_room() { return room({block(4, 0, 6, 10)}); }

TEST(Doors, APathListsTheOneThatItUsesAndGoesRoundAShutOne) {
  using enum DoorState;
  const PathQuery query{{2, 2}, {8, 2}, 0.4};
  const Path open = snapshot_of(two_doorways(), {}, two_doors(kOpen, kOpen))->plan(query);
  ASSERT_THAT(open.doors, ElementsAre(through("south")));
  EXPECT_NEAR(open.doors[0].distance, 3, 1e-9);
  EXPECT_NEAR(open.cost, 6, 1e-9);
  EXPECT_THAT(snapshot_of(two_doorways(), {}, two_doors(kShut, kOpen))->plan(query).doors,
              ElementsAre(through("north")));
  EXPECT_EQ(snapshot_of(two_doorways(), {}, two_doors(kShut, kShut))->plan(query).status,
            PathStatus::kUnreachable);
}

TEST(Doors, AKeyPassesALockedOneAndNotAShutOne) {
  using enum DoorState;
  PathQuery query{{2, 2}, {8, 2}, 0.4};
  const SnapshotPtr locked = snapshot_of(two_doorways(), {}, two_doors(kLocked, kShut));
  query.profile.keys = {"iron"};
  EXPECT_EQ(locked->plan(query).status, PathStatus::kUnreachable);
  query.profile.keys = {"iron", "master"};
  EXPECT_THAT(locked->plan(query).doors, ElementsAre(through("south")));
  EXPECT_EQ(snapshot_of(two_doorways(), {}, two_doors(kShut, kShut))->plan(query).status,
            PathStatus::kUnreachable);
}

TEST(Doors, TheirCostIsPaidOnceOrAvoided) {
  Features features = two_doors(DoorState::kOpen, DoorState::kOpen);
  features.doors[0].cost = 2;
  const SnapshotPtr snapshot = snapshot_of(two_doorways(), {}, features);
  PathQuery query{{2, 2}, {8, 2}, 0.4};
  EXPECT_NEAR(snapshot->plan(query).cost, 8, 1e-6);
  query.profile.filter.prices = {{"noisy", 0.5, 3}};
  EXPECT_NEAR(snapshot->plan(query).cost, 10, 1e-6);
  query.profile.filter.prices = {{"noisy", 10}};
  EXPECT_THAT(snapshot->plan(query).doors, ElementsAre(through("north")));
  query.profile.filter = {{"noisy"}};
  EXPECT_THAT(snapshot->plan(query).doors, ElementsAre(through("north")));
}

TEST(Doors, ACostDoesNotSlackenThePathThroughOne) {
  Features features = two_doors(DoorState::kOpen, DoorState::kShut);
  for (const double radius : {0.0, 0.4}) {
    const PathQuery query{{1, 9}, {7, 9}, radius, 0};
    features.doors[0].cost = 0;
    const Path free = snapshot_of(two_doorways(), {}, features)->plan(query);
    features.doors[0].cost = 5;
    EXPECT_EQ(snapshot_of(two_doorways(), {}, features)->plan(query).points, free.points);
  }
}

TEST(Doors, ABodyThatJustFillsAHallGetsPastAShutOneInItsSide) {
  // The hall is 2 wide. Its medial axis bulges towards the doorway, too near the door.
  const LevelSpec level = room({block(0, 2, 4, 10), block(6, 2, 10, 10)});
  const Features features{{{"side", {4, 2}, {6, 2}, DoorState::kShut}}};
  for (const double radius : {0.8, 0.97, 1.0}) {
    const Path path =
        snapshot_of(level, {{"guard", {5, 0.2}}}, features)->plan({{1, 1}, {9, 1}, radius});
    ASSERT_EQ(path.status, PathStatus::kFound) << radius;
    EXPECT_GE(oracle::clearance(walled_up(level, features), path.points), radius - 2 * kRounding);
  }
}

TEST(Doors, AnAgentThatOneShutsOnStaysOnItsSide) {
  const SnapshotPtr snapshot =
      snapshot_of(two_doorways(), {}, two_doors(DoorState::kShut, DoorState::kShut));
  const Path path = snapshot->plan({{4.95, 2}, {2, 2}, 0.4});
  ASSERT_EQ(path.status, PathStatus::kFound);
  EXPECT_TRUE(path.start_snapped);
  EXPECT_NEAR(distance(path.points.front(), {4.6, 2}), 0, 1e-4);
  EXPECT_EQ(snapshot->plan({{4.95, 2}, {8, 2}, 0.4}).status, PathStatus::kUnreachable);
}

TEST(Doors, APointTurnsRoundTheFreeEndOfOneAndMayStartOnIt) {
  const SnapshotPtr snapshot =
      snapshot_of(room(), {}, {{{"flap", {5, 0}, {5, 8}, DoorState::kShut, {}, 3}}});
  for (const Vec2 start : {Vec2{4.9, 1}, Vec2{5, 1}}) {
    for (const Vec2 goal : {Vec2{5.1, 1}, Vec2{4.8, 1}}) {
      const Path path = snapshot->plan({start, goal});
      EXPECT_FALSE(std::get<PathCheckAnswer>(snapshot->probe({ask::CheckPath{path.points}})).block);
      EXPECT_TRUE(path.doors.empty());
      EXPECT_EQ(path.cost, path.length);
      EXPECT_EQ(path.length > 14, (start.x < 5) != (goal.x < 5));
    }
  }
}

TEST(Doors, APartialPathEndsAtTheShutOne) {
  const Path path =
      snapshot_of(two_doorways(), {}, two_doors(DoorState::kShut, DoorState::kShut))
          ->plan({.start = {1, 5}, .goal = {8, 2}, .radius = 0.4, .allow_partial = true});
  ASSERT_EQ(path.status, PathStatus::kPartial);
  EXPECT_NEAR(distance(path.points.back(), {4.6, 2}), 0, 1e-4);
}

TEST(Links, OneJoinsTwoRoomsAndNoOneSeesItsLeg) {
  const Features features{.links = {{.id = "vent", .from = {3, 5}, .to = {7, 5}, .cost = 1}}};
  const Path path =
      snapshot_of(parted_room(), {{"guard", {9, 9}}}, features)->plan({{1, 5}, {9, 5}, 0.4});
  ASSERT_THAT(path.links, ElementsAre(by_link("vent")));
  EXPECT_EQ(path.links[0].point_index, 1U);
  EXPECT_EQ(path.points.at(1), (Vec2{3, 5}));
  EXPECT_EQ(path.points.at(2), (Vec2{7, 5}));
  EXPECT_NEAR(path.length, 8, 1e-9);
  EXPECT_NEAR(path.exposure, 2, 1e-6);
  EXPECT_NEAR(path.sightings.at(0).from_distance, 6, 1e-6);
  EXPECT_NEAR(path.cost, 4 + 1 + 10 * 2, 1e-5);
  EXPECT_NEAR(path.least_clearance, 1, 1e-6);
}

TEST(Links, TheirDirectionSizeAndTagsBind) {
  const SnapshotPtr snapshot = snapshot_of(
      parted_room(), {}, {.links = {{"drop", {4, 5}, {6, 5}, true, std::nullopt, 0.5, {"high"}}}});
  PathQuery query{{1, 5}, {9, 5}, 0.5};
  const Path path = snapshot->plan(query);
  EXPECT_NEAR(path.cost, 2.5 + 2 + 2.5, 1e-4) << "the body stops short of the wall at each end";
  EXPECT_EQ(snapshot->plan({query.goal, query.start, 0.5}).status, PathStatus::kUnreachable);
  EXPECT_EQ(snapshot->plan({query.start, query.goal, 0.51}).status, PathStatus::kUnreachable);
  query.profile.filter.exclude_tags = {"high"};
  EXPECT_EQ(snapshot->plan(query).status, PathStatus::kUnreachable);
}

TEST(Links, ACheapOneBeatsTheStraightLineEvenFromBehind) {
  const Features features{.links = {{.id = "portal", .from = {1, 1}, .to = {9, 9}, .cost = 0}}};
  const Path path = snapshot_of(room(), {}, features)->plan({{2, 2}, {8, 8}});
  EXPECT_THAT(path.links, ElementsAre(by_link("portal")));
  EXPECT_NEAR(path.cost, 2 * std::sqrt(2), 1e-6);
}

TEST(Links, TheyChainThroughAClosetAndExtendAPartialPath) {
  LevelSpec level = parted_room();
  level.obstacles[0].shape.holes = {block(4.5, 4.5, 5.5, 5.5).shape.outline};
  level.graph_spacing = 5;
  const SnapshotPtr snapshot = snapshot_of(
      level, {}, {.links = {{"in", {3, 5}, {4.9, 5}, true}, {"out", {5.1, 5}, {7, 5}, true}}});
  EXPECT_THAT(snapshot->plan({{1, 5}, {9, 5}, 0.2}).links,
              ElementsAre(by_link("in"), by_link("out")));
  const Path partial =
      snapshot->plan({.start = {1, 5}, .goal = {15, 5}, .radius = 0.2, .allow_partial = true});
  EXPECT_EQ(partial.status, PathStatus::kPartial);
  EXPECT_NEAR(partial.points.back().x, 9.8, 1e-4);
}

TEST(Zones, APathBendsAtTheEdgeOfMudAsLightDoes) {
  const Path path = snapshot_of(room(), {}, {.zones = {patch("mud", {{5, -1}, {11, 11}}, 2)}})
                        ->plan({{1, 1}, {9, 9}});
  double best = kInfinity;
  for (int i = 0; i < 10'000; ++i) {
    const Vec2 entry{5, i / 1000.0};
    best = std::min(best, distance({1, 1}, entry) + 2 * distance(entry, {9, 9}));
  }
  EXPECT_GE(path.cost, best - 1e-6);
  EXPECT_LE(path.cost, best * 1.005);
}

TEST(Zones, FactorsMultiplyAndAFilterRepricesOrExcludes) {
  const SnapshotPtr snapshot =
      snapshot_of(room(), {},
                  {.zones = {patch("gravel", {{2, -1}, {6, 11}}, 2),
                             patch("stream", {{4, -1}, {8, 11}}, 3, 1, {"wet"})}});
  PathQuery query{{1, 5}, {9, 5}, 0.2};
  EXPECT_NEAR(snapshot->plan(query).cost, 1 + 2 * 2 + 2 * 6 + 2 * 3 + 1, 0.01);
  query.profile.filter.prices = {{"wet", 0}};
  EXPECT_NEAR(snapshot->plan(query).cost, 1 + 4 * 2 + 3, 0.01);
  query.profile.filter.exclude_tags = {"wet"};
  EXPECT_EQ(snapshot->plan(query).status, PathStatus::kUnreachable);
  query.goal = {6, 5};
  EXPECT_EQ(snapshot->plan(query).status, PathStatus::kGoalBlocked);
}

TEST(Zones, AnAgentCrossesInTheTallGrass) {
  const Path path =
      snapshot_of(room(), {{"guard", {5, 1}}}, {.zones = {patch("grass", {{0, 7}, {10, 8}}, 1, 0)}})
          ->plan({{1, 6}, {9, 6}, 0.2});
  EXPECT_NEAR(path.exposure, 2, 0.05);
  EXPECT_EQ(path.sightings.size(), 2U);
}

TEST(SeveralGoals, TheCheapestWinsAndNotTheNearest) {
  const SnapshotPtr snapshot = snapshot_of(parted_room(), {{"guard", {2, 9.9}, -90, 360, 4}});
  PathQuery query{
      .start = {2, 5.5}, .goal = {5, 5}, .radius = 0.2, .other_goals = {{7, 5}, {2, 7}, {2, 1}}};
  const Path path = snapshot->plan(query);
  EXPECT_EQ(path.goal_index, 3U);
  EXPECT_EQ(path.points.back(), (Vec2{2, 1}));
  query.stealth_weight = 0;
  EXPECT_EQ(snapshot->plan(query).goal_index, 2U);
  query.other_goals = {{7, 5}};
  EXPECT_EQ(snapshot->plan(query).status, PathStatus::kUnreachable);
}

class Replanning : public testing::Test {
 protected:
  /// A guard on each side of a pillar. The northern one is brighter by `sway`.
  static SnapshotPtr guarded(double sway, const std::vector<Obstacle>& more = {}) {
    LevelSpec level = room(more);
    level.obstacles.push_back(block(4, 4, 6, 6));
    return snapshot_of(level, {{"north", {5, 9.9}, -90, 20, kInfinity, 1 + sway},
                               {"south", {5, 0.1}, 90, 20, kInfinity, 1}});
  }
  static bool goes_north(const Path& path) { return path.points[path.points.size() / 2].y > 5; }

  PathQuery query_{{1, 5}, {9, 5}, 0.3, 1};
};

TEST_F(Replanning, ASwayingGuardDoesNotMakeAnAgentDither) {
  Path path = guarded(-0.2)->plan(query_);
  ASSERT_TRUE(goes_north(path));
  ASSERT_FALSE(goes_north(guarded(0.2)->plan(query_)));
  for (int frame = 0; frame < 6; ++frame) {
    query_.previous = PreviousPath{path.points};
    query_.start.x += 0.05;
    path = guarded(frame % 2 == 0 ? 0.2 : -0.2)->plan(query_);
    EXPECT_TRUE(path.kept_previous && goes_north(path));
    EXPECT_EQ(path.points.front(), query_.start);
  }
}

TEST_F(Replanning, ARouteIsGivenUpPastTheMarginOrWhenItIsBlocked) {
  query_.previous = PreviousPath{guarded(-0.2)->plan(query_).points};
  for (const SnapshotPtr& snapshot : {guarded(3), guarded(-0.2, {block(3, 6, 4.5, 10)})}) {
    const Path path = snapshot->plan(query_);
    EXPECT_FALSE(path.kept_previous || goes_north(path));
  }
  query_.previous->margin = 0;
  EXPECT_FALSE(goes_north(guarded(0.2)->plan(query_)));
}

TEST_F(Replanning, AKeptRouteKeepsItsLinkUntilTheAgentIsPastIt) {
  const SnapshotPtr snapshot = snapshot_of(
      parted_room(), {}, {.links = {{"near", {3, 5}, {7, 5}}, {"far", {3, 6}, {7, 6}}}});
  query_.previous = PreviousPath{{{1, 5}, {3, 6}, {7, 6}, {9, 5}}, {{"far", 1}}};
  EXPECT_THAT(snapshot->plan(query_).links, ElementsAre(by_link("far")));
  query_.start = {7.2, 6};
  const Path path = snapshot->plan(query_);
  EXPECT_TRUE(path.kept_previous && path.links.empty());
  EXPECT_NEAR(path.length, distance(query_.start, query_.goal), 1e-6);
}

}  // namespace
}  // namespace skulk::test
