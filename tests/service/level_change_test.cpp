#include <cmath>
#include <numbers>
#include <tuple>

#include "tests/service/frames.hpp"
#include "tests/service/house.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Property;
using LevelChange = House;

const std::string kShutSouth = R"(switch_doors {id: "south" state: DOOR_STATE_SHUT} )";
const std::string kWedge = "outline: [{x: 1 y: 1}, {x: 4 y: 1}, {x: 1 y: 4}] ";

TEST_F(LevelChange, ReturnsEveryFieldOfALevelAsItWasGiven) {
  const std::string level = R"(
    id: "full" bounds {min {} max {x: 9 y: 9}} cell_size: 0.5
    obstacles {id: "cart" kind: OBSTACLE_KIND_LOW position {x: 5} heading_degrees: 30 )" +
                            kWedge + R"(}
    doors {id: "gate" from {x: 1} to {x: 1 y: 9} state: DOOR_STATE_LOCKED keys: ["a", "b"] cost: 2
           tags: "iron"}
    links {id: "drop" from {x: 2 y: 8} to {x: 8 y: 8} one_way: true cost: 0 max_radius: 0.5
           tags: "jump"}
    links {id: "vent" from {x: 2 y: 7} to {x: 8 y: 7}}
    zones {id: "mud" cost_factor: 3 visibility_factor: 0 tags: "wet" )" +
                            kWedge + R"(
           holes {points: [{x: 1.5 y: 1.5}, {x: 2 y: 1.5}, {x: 2 y: 2}]}}
    geo_origin {longitude: -1.55 latitude: 47.2})";
  call(&Stub::CreateEnvironment, "environment {" + level + "}");

  const auto full = call(&Stub::GetEnvironment, "environment_id: 'full' include_environment: true");

  EXPECT_THAT(full.environment(), is_message(level));
  EXPECT_EQ(full.summary().door_count(), 1U);
  EXPECT_EQ(full.summary().link_count(), 2U);
  EXPECT_EQ(full.summary().zone_count(), 1U);
}

TEST_F(LevelChange, KeepsTheGeoOriginThroughAnEdit) {
  environment_id = "earth";
  call(&Stub::CreateEnvironment, R"(environment {id: "earth" bounds {max {x: 9 y: 9}}
                                                 cell_size: 1 geo_origin {}})");
  change("set_obstacles {id: 'tent' " + kWedge + "}");

  EXPECT_TRUE(
      call(&Stub::GetEnvironment, "include_environment: true").environment().has_geo_origin());
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, R"(environment {
                id: "pole" bounds {max {x: 9 y: 9}} geo_origin {latitude: 91}})"),
              fails(grpc::INVALID_ARGUMENT, "geo_origin.latitude:"));
}

TEST_F(LevelChange, PutsADiscJustInsideItsOutline) {
  const double before = call(&Stub::GetEnvironment).summary().free_area();

  change("set_obstacles {id: 'well' disc {center {x: 15 y: 5} radius: 2}}");

  const double sides = 32 * std::tan(std::numbers::pi / 32) * 2 * 2;
  EXPECT_NEAR(before - call(&Stub::GetEnvironment).summary().free_area(), sides, 1e-3);
  EXPECT_THAT(probe("move_ray {from {x: 19 y: 5} to {x: 12 y: 5}}").ray().point(), is_at(17, 5));
}

TEST_F(LevelChange, AddsMovesTurnsAndRemovesAnObstacle) {
  const auto stop = [&] { return probe("move_ray {from {x: 4 y: 2} to {x: 19 y: 2}}").ray(); };

  change(
      "set_obstacles {id: 'cart' box {min {x: -2 y: -1} max {x: 2 y: 1}} position {x: 15 y: 2}}");
  EXPECT_THAT(stop().point(), is_at(13, 2));
  EXPECT_EQ(visibility_beyond(), 0);
  change("move_obstacles {id: 'cart' heading_degrees: 90}");
  EXPECT_THAT(stop().point(), is_at(14, 2));
  change("move_obstacles {id: 'cart' position {x: 16 y: 2}}");
  EXPECT_THAT(stop().point(), is_at(15, 2));
  const auto last = change("remove_obstacles: 'cart'");

  EXPECT_FALSE(stop().hit());
  EXPECT_EQ(visibility_beyond(), 1);
  EXPECT_EQ(last.revision().level_change(), 5U);
}

TEST_F(LevelChange, ShutsADoorToMovementAndSightAtOneRevision) {
  EXPECT_THAT(across(), passes("south"));
  EXPECT_NEAR(across().doors().at(0).distance(), 6, 1e-3);
  EXPECT_EQ(visibility_beyond(), 1);

  EXPECT_EQ(change(kShutSouth).revision().change(), 2U);

  EXPECT_THAT(across(), passes("north"));
  EXPECT_EQ(visibility_beyond(), 0);
  EXPECT_EQ(change(kShutSouth).revision().change(), 2U) << "nothing is altered";
  change("remove_doors: 'south'");
  EXPECT_THAT(across().doors(), IsEmpty());
  EXPECT_NEAR(across().length(), 14, 1e-3);
}

TEST_F(LevelChange, SetsAndRemovesLinksAndZones) {
  change(R"(set_zones {id: "mud" cost_factor: 2 visibility_factor: 0.25
                       outline: [{x: 16}, {x: 20}, {x: 20 y: 10}, {x: 16 y: 10}]})");
  EXPECT_NEAR(across().cost(), 16, 1e-2);
  EXPECT_EQ(visibility_beyond(), 0.25);

  change("remove_zones: 'mud' set_links {id: 'vent' from {x: 5 y: 2} to {x: 17 y: 2} cost: 1}");
  const v1::Path path = across();
  EXPECT_NEAR(path.cost(), 3, 1e-2);
  ASSERT_THAT(path.links(), ElementsAre(Property(&v1::LinkUse::link_id, "vent")));
  EXPECT_THAT(path.points().at(path.links(0).point_index()), is_at(5, 2));

  change("remove_links: 'vent'");
  EXPECT_NEAR(across().cost(), 14, 1e-2);
}

TEST_F(LevelChange, SaysWhoseEyeAnObstacleHasMoved) {
  const auto covered = change("set_obstacles {id: 'crate' box {max {x: 2.5 y: 5}}}");

  ASSERT_THAT(covered.moved_eyes(), ElementsAre(Property(&v1::MovedEye::observer_id, "guard")));
  EXPECT_NEAR(covered.moved_eyes(0).eye().x(), 2.5, 0.05);
  EXPECT_THAT(change("switch_doors {id: 'north' state: DOOR_STATE_SHUT}").moved_eyes(), IsEmpty());
}

TEST_F(LevelChange, RefusesAllTheChangesForOneBadItem) {
  constexpr auto kInvalid = grpc::INVALID_ARGUMENT;
  const std::string ends = " id: 'a' from {} to {x: 1}}";
  for (const auto& [item, code, start] : std::vector<std::tuple<std::string, int, std::string>>{
           {"set_obstacles {" + kWedge + "}", kInvalid, "set_obstacles[0].id:"},
           {"set_obstacles {id: 'a'}", kInvalid, "set_obstacles[0].outline:"},
           {"set_obstacles {id: 'a' box {max {x: 1}}}", kInvalid, "set_obstacles[0].box.max:"},
           {"set_obstacles {id: 'a' box {min {y: nan}}}", kInvalid, "set_obstacles[0].box.min.y:"},
           {"set_obstacles {id: 'a' disc {}}", kInvalid, "set_obstacles[0].disc.radius:"},
           {"set_obstacles {id: 'a' disc {radius: 1} " + kWedge + "}", kInvalid,
            "set_obstacles[0].disc: only one"},
           {"move_obstacles {id: 'a'}", grpc::NOT_FOUND, "move_obstacles[0].id:"},
           {"remove_obstacles: 'a'", grpc::NOT_FOUND, "remove_obstacles[0]:"},
           {"set_doors {id: 'a' from {}}", kInvalid, "set_doors[0].to: is required"},
           {"set_doors {state: 9" + ends, kInvalid, "set_doors[0].state:"},
           {"set_doors {cost: -1" + ends, kInvalid, "set_doors[0].cost:"},
           {"switch_doors {id: 'north'}", kInvalid, "switch_doors[1].state: is required"},
           {kShutSouth, kInvalid, "switch_doors[1].id:"},
           {"remove_doors: 'a'", grpc::NOT_FOUND, "remove_doors[0]:"},
           {"set_links {id: 'a' to {}}", kInvalid, "set_links[0].from: is required"},
           {"set_links {max_radius: inf" + ends, kInvalid, "set_links[0].max_radius:"},
           {"set_zones {id: 'a' cost_factor: 0 " + kWedge + "}", kInvalid,
            "set_zones[0].cost_factor:"}}) {
    EXPECT_THAT(status_of(&Stub::UpdateLevel, std::string("changes {") += kShutSouth + item + "}"),
                fails(static_cast<grpc::StatusCode>(code), "changes." + start));
  }
  EXPECT_EQ(call(&Stub::GetEnvironment).summary().revision().change(), 1U);
  EXPECT_THAT(status_of(&Stub::UpdateLevel, "epoch: 1"), fails(grpc::FAILED_PRECONDITION));
}

TEST_F(LevelChange, InAFrameLeavesOutBadItemsAndMakesOneRevision) {
  Frames frames(*stub);

  const auto reply = frames.exchange(R"(environment_id: "house"
    level_changes {
      set_obstacles {id: "dot" disc {}}
      set_obstacles {id: "line" outline: [{}, {x: 1}]}
      set_obstacles {id: "crate" box {min {x: 14 y: 8} max {x: 15 y: 9}}}
      switch_doors {id: "north"}
      switch_doors {id: "ghost" state: DOOR_STATE_SHUT}
      switch_doors {id: "south" state: DOOR_STATE_SHUT}
    }
    observer_changes {set {id: "dog"} set {id: "cat" position {x: 14.1 y: 8.5}}}
    probes {id: "bad"}
    probes {sight_ray {from {x: 2 y: 2} to {x: 18 y: 2}}}
    queries {)" + kAcross + "}");

  EXPECT_THAT(reply.errors(), testing::UnorderedElementsAre(
                                  item_error("dot", "level_changes.set_obstacles[0].disc.radius:"),
                                  item_error("line", "level_changes.set_obstacles[1].outline:"),
                                  item_error("north", "level_changes.switch_doors[0].state:"),
                                  item_error("ghost", "level_changes.switch_doors[1].id:"),
                                  item_error("dog", "observer_changes.set[0].position:")));
  EXPECT_EQ(reply.revision().change(), 2U);
  EXPECT_EQ(reply.revision().level_change(), 2U);
  EXPECT_THAT(reply.moved_eyes(), ElementsAre(Property(&v1::MovedEye::observer_id, "cat")));
  EXPECT_THAT(reply.paths(), ElementsAre(passes("north")));
  ASSERT_EQ(reply.probe_results_size(), 2);
  EXPECT_THAT(reply.probe_results(0).error(), testing::StartsWith("probes[0].question:"));
  EXPECT_EQ(reply.probe_results(1).ray().door_id(), "south");
  EXPECT_THAT(frames.exchange("").errors(), IsEmpty());
}

}  // namespace
}  // namespace skulk::test
