#include <gmock/gmock.h>

#include "server/engine/level/limits.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/observed_level.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::StartsWith;
using testing::ThrowsMessage;

/// A square about its position.
Obstacle crate_at(const std::string& id, Vec2 position, double half = 0.5) {
  return {block(-half, -half, half, half).shape, ObstacleKind::kWall, id, position};
}

class LevelEdits : public testing::Test {
 protected:
  LevelEdits() {
    world.level.cell_size = 0.1;
    world.level.graph_spacing = 2;
    environment = world.environment();
  }

  [[nodiscard]] std::vector<std::string> eyes_moved_by(
      const LevelChanges& level, const ObserverChanges& observers = {}) const {
    std::vector<std::string> moved;
    for (const PlacedObserver& placed : environment->update(level, observers).moved_eyes) {
      moved.push_back(placed.observer.id);
    }
    return moved;
  }

  ObservedLevel world{room({block(8, 8, 9, 9), crate_at("crate", {5, 5})}),
                      {{{"front", {0, 3}, {1, 3}}, {"back", {0, 4}, {1, 4}}},
                       {{"vent", {1, 1}, {9, 1}}},
                       {{"mud", block(0, 0, 2, 2).shape, 3}}},
                      {{"guard", {2, 5}}}};
  std::shared_ptr<Environment> environment;
};

auto refusal(const std::string& id, const testing::Matcher<const std::string&>& message) {
  return FieldsAre(id, testing::Property(&Fault::message, message), testing::IsTrue());
}

TEST_F(LevelEdits, AllKindsOfChangeMakeOneRevisionAndLeaveTheOldOne) {
  const SnapshotPtr before = environment->snapshot();
  const Door side{"side", {0, 6}, {1, 6}};
  const SnapshotPtr after = environment
                                ->update({.move_obstacles = {{"crate", Vec2{5, 2}, 45}},
                                          .set_doors = {side},
                                          .switch_doors = {{"front", DoorState::kLocked}},
                                          .remove_doors = {"back"},
                                          .remove_links = {"vent"},
                                          .set_zones = {{"mud", block(7, 4, 9, 6).shape, 1, 3}}},
                                         {.set = {{"other", {2, 5}}}})
                                .snapshot;
  EXPECT_THAT(after->revision(), FieldsAre(0, 2, 2, false, 0, 0, 0, 0, 0));
  EXPECT_THAT(after->features().doors,
              ElementsAre(Door{"front", {0, 3}, {1, 3}, DoorState::kLocked}, side));
  EXPECT_THAT(after->features().links, IsEmpty());
  EXPECT_EQ(sum_of(after->watchers({8, 5})), 2 * 3);
  EXPECT_NEAR(after->sight_ray({1, 2}, {9, 2}).point.x, 5 - std::sqrt(0.5), kRounding);
  EXPECT_EQ(sum_of(before->watchers({8, 5})), 0);
  EXPECT_EQ(before->features().doors, world.features.doors);
  EXPECT_THAT(environment->update({.remove = {"other"}})->revision(),
              FieldsAre(0, 3, 2, false, 0, 0, 0, 0, 0));
}

TEST_F(LevelEdits, ChangesThatAlterNothingMakeNoRevision) {
  const SnapshotPtr before = environment->snapshot();
  const LevelChanges same{.move_obstacles = {{"crate", Vec2{5, 5}}},
                          .set_doors = {world.features.doors[1]},
                          .switch_doors = {{"front", DoorState::kOpen}},
                          .set_links = world.features.links,
                          .set_zones = world.features.zones};
  EXPECT_EQ(environment->update(same, {}).snapshot, before);
}

TEST_F(LevelEdits, OneBadItemRefusesAllOrIsLeftOut) {
  const LevelChanges changes{.set_obstacles = {crate_at("", {1, 8})},
                             .move_obstacles = {{"ghost"}},
                             .remove_obstacles = {""},
                             .switch_doors = {{"front", DoorState::kShut}},
                             .remove_doors = {"front"},
                             .set_links = {{.id = "jump", .cost = -1}},
                             .remove_zones = {"vent"}};
  EXPECT_THROW(environment->update(changes, {.remove = {"guard"}}), Error);
  EXPECT_THROW(environment->update({.remove_links = {"vent"}}, {.remove = {"ghost"}}), NotFound);
  EXPECT_THROW(environment->update({.remove_links = {"vent"}}, {}, [] { return true; }), Cancelled);
  EXPECT_EQ(environment->snapshot()->revision().change, 1);

  std::vector<RefusedChange> refused;
  const SnapshotPtr after =
      environment->update(changes, {.remove = {"ghost", "guard"}}, {}, &refused).snapshot;
  EXPECT_THAT(refused, testing::UnorderedElementsAre(
                           refusal("ghost", "remove[0]: no observer 'ghost'"),
                           refusal("", StartsWith("set_obstacles[0].id: needs 1 to")),
                           refusal("ghost", "move_obstacles[0].id: no obstacle 'ghost'"),
                           refusal("", "remove_obstacles[0]: no obstacle ''"),
                           refusal("front", "remove_doors[0]: 'front' appears more than once"),
                           refusal("jump", StartsWith("set_links[0].cost: ")),
                           refusal("vent", "remove_zones[0]: no zone 'vent'")));
  EXPECT_EQ(after->features().doors[0].state, DoorState::kShut);
  EXPECT_EQ(after->observer_count(), 0);
  EXPECT_EQ(after->level().spec(), world.level);
}

TEST_F(LevelEdits, AnObstacleThatWouldLeaveNoFreeSpaceIsRefusedByName) {
  const LevelChanges changes{
      .set_obstacles = {crate_at("a", {1, 8}), crate_at("flood", {5, 5}, 9), crate_at("b", {8, 2})},
      .remove_obstacles = {"crate"}};
  const std::string message = "set_obstacles[1]: obstacles: they leave no free space";
  EXPECT_THAT([&] { environment->update(changes, {}); },
              ThrowsMessage<InvalidInput>(StartsWith(message)));
  EXPECT_EQ(environment->snapshot()->revision().change, 1);

  std::vector<RefusedChange> refused;
  const SnapshotPtr after = environment->update(changes, {}, {}, &refused).snapshot;
  EXPECT_THAT(refused, ElementsAre(refusal("flood", StartsWith(message))));
  EXPECT_THAT(after->level().spec().obstacles,
              ElementsAre(block(8, 8, 9, 9), changes.set_obstacles[0], changes.set_obstacles[2]));
  EXPECT_EQ(sum_of(after->watchers({8, 5})), 1);
}

TEST_F(LevelEdits, TooManyDoorsAreRefused) {
  LevelChanges changes;
  for (std::size_t i = 1; i < limits::kDoors; ++i) {
    changes.set_doors.push_back({std::to_string(i), {1, 1}, {2, 2}});
  }
  EXPECT_THAT([&] { environment->update(changes, {}); },
              ThrowsMessage<LimitExceeded>(StartsWith("doors: would make 16385 doors")));
}

TEST_F(LevelEdits, SayWhoseEyeTheyMove) {
  EXPECT_THAT(eyes_moved_by({.move_obstacles = {{"crate", Vec2{2.25, 5}}}}), ElementsAre("guard"));
  EXPECT_NEAR(distance(environment->snapshot()->observer("guard").eye, {1.75, 5}), 0, kRounding);
  EXPECT_THAT(eyes_moved_by({.set_obstacles = {crate_at("far", {8, 2})}}), IsEmpty());
  EXPECT_THAT(eyes_moved_by({.move_obstacles = {{"crate", Vec2{1.75, 5}}}}), ElementsAre("guard"));
  EXPECT_THAT(eyes_moved_by({}, {.set = {{"walled", {8.5, 8.2}}, {"free", {5, 5}}}}),
              ElementsAre("walled"));
  EXPECT_THAT(eyes_moved_by({.remove_obstacles = {"crate"}}), IsEmpty());
  EXPECT_FALSE(environment->snapshot()->observer("guard").eye_moved);
}

TEST_F(LevelEdits, LeaveACloneAlone) {
  Environment first("first", {}, std::make_shared<const Level>(world.level), {},
                    std::make_shared<CpuRenderer>(), world.features, GeoOrigin{4.9, 52.4});
  const Environment second("second", {2}, first);
  EXPECT_EQ(&first.snapshot()->level(), &second.snapshot()->level());
  EXPECT_THAT(second.geo_origin(), testing::Optional(FieldsAre(4.9, 52.4)));
  first.update({.remove_obstacles = {"crate"}}, {});
  EXPECT_FALSE(first.snapshot()->sight_ray({2, 5}, {8, 5}).hit);
  EXPECT_TRUE(second.snapshot()->sight_ray({2, 5}, {8, 5}).hit);
}

TEST(Patrol, GoesEvenlyByTheShorterTurnAndHoldsOrLoops) {
  Patrol patrol{{{10, {0, 0}, 350}, {20, {4, 0}, 10}, {40, {4, 8}, -90}}};
  EXPECT_EQ(patrol.pose_at(0), (Keyframe{0, {0, 0}, 350}));
  EXPECT_EQ(patrol.pose_at(15), (Keyframe{15, {2, 0}, 360}));
  EXPECT_EQ(patrol.pose_at(25), (Keyframe{25, {4, 2}, -15}));
  EXPECT_EQ(patrol.pose_at(75), (Keyframe{75, {4, 8}, -90}));
  patrol.loop = true;
  EXPECT_EQ(patrol.pose_at(0), (Keyframe{0, {0, 0}, 350}));
  EXPECT_EQ(patrol.pose_at(75), (Keyframe{75, {2, 0}, 360}));
  patrol.keyframes.resize(1);
  EXPECT_EQ(patrol.pose_at(75), (Keyframe{75, {0, 0}, 350}));
}

TEST(Patrol, GivesThePoseAtTimeZeroUntilAMoveEndsIt) {
  const Observer guard{
      .id = "guard", .fov_degrees = 20, .patrol = Patrol{{{-1, {1, 5}, 80}, {1, {3, 5}, 100}}}};
  const auto environment = environment_of(room(), {guard});
  EXPECT_EQ(sum_of(environment->snapshot()->watchers({2, 9})), 1);
  EXPECT_EQ(environment->snapshot()->observer("guard").observer.patrol, guard.patrol);
  EXPECT_EQ(environment->update({.set = {guard}})->revision().change, 1);
  EXPECT_EQ(environment->update({.move = {{"guard", {}, 0}}})->observer("guard").observer,
            (Observer{"guard", {2, 5}, 0, 20}));
}

}  // namespace
}  // namespace skulk::test
