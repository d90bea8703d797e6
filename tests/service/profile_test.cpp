#include <algorithm>

#include "tests/service/house.hpp"

namespace skulk::test {
namespace {

using Profiles = House;

/// A low fence right across the house, from x = 14 to 15.
const std::string kFence =
    "set_obstacles {id: 'fence' kind: OBSTACLE_KIND_LOW box {min {x: 14} max {x: 15 y: 10}}}";

TEST_F(Profiles, PassALockedDoorWithOneOfItsKeys) {
  change(R"(set_doors {id: "south" from {x: 10 y: 1} to {x: 10 y: 3} state: DOOR_STATE_LOCKED
                       keys: ["brass", "master"] cost: 1})");

  EXPECT_THAT(across("keys: 'iron'"), passes("north"));
  EXPECT_THAT(across("keys: ['iron', 'master']"), passes("south"));
  EXPECT_NEAR(across("keys: 'brass'").cost(), 15, 1e-2);
}

TEST_F(Profiles, ExcludeAndRepriceByTag) {
  change("set_doors {id: 'south' from {x: 10 y: 1} to {x: 10 y: 3} cost: 1 tags: 'main'}");

  EXPECT_THAT(across("filter {exclude_tags: 'main'}"), passes("north"));
  EXPECT_NEAR(across("filter {prices {tag: 'main' extra: 2}}").cost(), 14 + 1 + 2, 1e-2);
  EXPECT_NEAR(across("filter {prices {tag: 'main' factor: 0}}").cost(), 14, 1e-2);
  EXPECT_THAT(across("filter {prices {tag: 'main' factor: 100}}"), passes("north"));
}

TEST_F(Profiles, LetOnlyFliersOverAFence) {
  change(kFence);

  EXPECT_EQ(across().status(), v1::PATH_STATUS_UNREACHABLE);
  EXPECT_EQ(across("layer: LAYER_AIR").status(), v1::PATH_STATUS_FOUND);
  EXPECT_EQ(across("layer: LAYER_HUGE").status(), v1::PATH_STATUS_UNREACHABLE);
}

TEST_F(Profiles, PickTheLayerOfTheAxisAndTheGraph) {
  change(kFence);
  const auto crosses = [](const auto& parts, const auto& x_of) {
    for (const auto& part : parts) {
      for (const auto& edge : part.edges()) {
        if ((x_of(*edge.points().begin()) < 14.5) != (x_of(*edge.points().rbegin()) < 14.5)) {
          return true;
        }
      }
    }
    return false;
  };
  const auto axis_crosses = [&](const std::string& layer) {
    return crosses(call(&Stub::GetCorridorMap, layer), [](auto& at) { return at.center().x(); });
  };
  const auto graph_crosses = [&](const std::string& layer) {
    return crosses(call(&Stub::GetGraph, layer), [](auto& at) { return at.x(); });
  };

  EXPECT_FALSE(axis_crosses(""));
  EXPECT_TRUE(axis_crosses("layer: LAYER_AIR"));
  EXPECT_FALSE(graph_crosses(""));
  EXPECT_TRUE(graph_crosses("layer: LAYER_AIR"));
  EXPECT_THAT(status_of(&Stub::GetGraph, "layer: 9"), fails(grpc::INVALID_ARGUMENT, "layer:"));
}

TEST_F(Profiles, HideTheCrouchedBehindAFenceInEveryCall) {
  change(kFence);
  const std::string crouched = "stance: STANCE_CROUCHED ";
  const auto farthest_seen = [&](const std::string& stance) {
    const auto reply = call(&Stub::GetVisibilityPolygons, stance);
    return std::ranges::max(reply.polygons().at(0).outline(), {}, &v1::Point::x).x();
  };
  const auto on_map = [&](const std::string& stance) {
    const std::string cell = "region {min {x: 18.01 y: 2.01} max {x: 18.02 y: 2.02}} ";
    return call(&Stub::GetVisibilityMap, cell + stance).at(0).tile().values().at(0);
  };

  EXPECT_EQ(visibility_beyond(), 1);
  EXPECT_EQ(visibility_beyond(crouched), 0);
  EXPECT_NEAR(farthest_seen(""), 20, 1e-2);
  EXPECT_NEAR(farthest_seen(crouched), 14, 1e-2);
  EXPECT_EQ(on_map(""), 1);
  EXPECT_EQ(on_map(crouched), 0);
  EXPECT_NEAR(across("layer: LAYER_AIR").exposure(), 14, 1e-2);
  EXPECT_NEAR(across("layer: LAYER_AIR " + crouched).exposure(), 10, 1e-2);
}

TEST_F(Profiles, CountOnlyTheObserversNamed) {
  call(&Stub::UpdateObservers, "changes {set {id: 'cat' position {x: 19 y: 2} intensity: 0.5}}");

  for (const auto& [set, visibility] : {std::pair<std::string, double>{"{}", 0},
                                        {"{teams: 'red'}", 1},
                                        {"{teams: ''}", 0.5},
                                        {"{observer_ids: ['cat', 'ghost']}", 0.5},
                                        {"{teams: 'red' observer_ids: ['cat', 'guard']}", 1.5}}) {
    SCOPED_TRACE(set);
    EXPECT_EQ(visibility_beyond("hide_from " + set), visibility);
    EXPECT_NEAR(across("hide_from " + set).exposure(), 14 * visibility, 1e-2);
    const auto map = call(&Stub::GetVisibilityMap, "hide_from " + set);
    EXPECT_EQ(std::ranges::max(map.at(0).tile().values()), visibility);
  }
}

TEST_F(Profiles, GoToTheCheapestGoal) {
  const v1::Path path = across("other_goals: [{x: 19 y: 9}, {x: 4 y: 8}]");

  EXPECT_EQ(path.goal_index(), 2U);
  EXPECT_NEAR(path.length(), 6, 1e-3);
}

TEST_F(Profiles, KeepThePreviousRouteWithinTheMargin) {
  const std::string by_north =
      "previous {points: [{x: 4 y: 2}, {x: 8.5 y: 7.5}, {x: 11.5 y: 7.5}, {x: 18 y: 2}] ";

  EXPECT_THAT(across(by_north + "margin: 0.5}"), passes("north"));
  EXPECT_TRUE(across(by_north + "margin: 0.5}").kept_previous());
  EXPECT_THAT(across(by_north + "}"), passes("south"));
  EXPECT_FALSE(across(by_north + "}").kept_previous());
}

TEST_F(Profiles, NameTheBadField) {
  for (const auto& [fields, start] : {std::pair<std::string, std::string>{"layer: 9", "layer:"},
                                      {"stance: 9", "stance:"},
                                      {"filter {prices {}}", "filter.prices[0].tag:"},
                                      {"other_goals: [{}, {y: nan}]", "other_goals[1].y:"},
                                      {"previous {}", "previous.points:"},
                                      {"previous {points {} margin: 2}", "previous.margin:"}}) {
    EXPECT_THAT(status_of(&Stub::PlanPath, std::string("query {") += kAcross + fields + "}"),
                fails(grpc::INVALID_ARGUMENT, "query." + start));
  }
}

TEST_F(Profiles, PutAnObserverOnItsPatrol) {
  const std::string patrol = R"(patrol {loop: true
    keyframes {time: -1 position {x: 16 y: 2}}
    keyframes {time: 3 position {x: 20 y: 2} heading_degrees: 40}})";
  call(&Stub::UpdateObservers,
       "changes {clear: true set {id: 'dog' team: 'blue' range: 1.5 " + patrol + "}}");

  EXPECT_THAT(
      call(&Stub::ListObservers).observers().at(0),
      is_message("id: 'dog' team: 'blue' range: 1.5 position {x: 17 y: 2} "
                 "heading_degrees: 10 fov_degrees: 360 intensity: 1 falloff: FALLOFF_NONE " +
                 patrol));
  EXPECT_EQ(visibility_beyond(), 1);
  EXPECT_THAT(status_of(&Stub::UpdateObservers, "changes {set {id: 'a' patrol {keyframes {}}}}"),
              fails(grpc::INVALID_ARGUMENT, "changes.set[0].patrol.keyframes[0].position:"));
  EXPECT_THAT(status_of(&Stub::UpdateObservers, "changes {set {id: 'a' patrol {}}}"),
              fails(grpc::INVALID_ARGUMENT, "changes.set[0].patrol: needs exactly one of"));
}

}  // namespace
}  // namespace skulk::test
