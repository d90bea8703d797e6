#include <cmath>
#include <set>

#include "tests/service/house.hpp"

namespace skulk::test {
namespace {

using Probes = House;

TEST_F(Probes, FindTheNearestFreePlaceWithinTheDistance) {
  const std::string in_wall = "radius: 0.5 nearest_free {point {x: 9.5 y: 5} ";

  EXPECT_THAT(probe(in_wall + "}").place().point(), is_at(8.5, 5));
  EXPECT_THAT(probe(in_wall + "max_distance: 0.9}"), is_message("place {}"));
}

TEST_F(Probes, MeasureClearance) {
  const v1::ClearanceAnswer room = probe("clearance {x: 7 y: 5}").clearance();

  EXPECT_NEAR(room.distance(), 2, 1e-3);
  EXPECT_THAT(room.wall(), is_at(9, 5));
  EXPECT_THAT(probe("clearance {x: 10 y: 5}"), is_message("clearance {}"));
}

TEST_F(Probes, LetAKeyPassALockedDoorThatSightDoesNot) {
  change(R"(set_doors {id: "south" from {x: 10 y: 1} to {x: 10 y: 3} state: DOOR_STATE_LOCKED
                       keys: "brass"}
            switch_doors {id: "north" state: DOOR_STATE_SHUT})");
  const std::string line = " {from {x: 4 y: 2} to {x: 18 y: 2}} radius: 0.5 ";

  const v1::RayAnswer stopped = probe("move_ray" + line).ray();
  EXPECT_TRUE(stopped.hit());
  EXPECT_EQ(stopped.door_id(), "south");
  EXPECT_NEAR(stopped.distance(), 5.5, 1e-3);
  EXPECT_THAT(stopped.normal(), is_at(-1, 0));
  EXPECT_THAT(probe("move_ray" + line + "keys: 'brass'").ray().point(), is_at(18, 2));
  EXPECT_THAT(probe("sight_ray" + line + "keys: 'brass'").ray().point(), is_at(10, 2));
  EXPECT_THAT(probe("reachable" + line), is_message("reachable: false"));
  EXPECT_THAT(probe("reachable" + line + "keys: 'brass'"), is_message("reachable: true"));
}

TEST_F(Probes, SayWhoSeesAnyOfABody) {
  // The edge of the guard's view passes through (11, 3) and (20, 4).
  const std::string in_shadow = "watchers {x: 15.5 y: 4} ";

  EXPECT_THAT(probe(in_shadow + "radius: 0.25"), is_message("watchers {}"));
  EXPECT_THAT(probe(in_shadow + "radius: 1"),
              is_message("watchers {visibility: 1 watchers {observer_id: 'guard' visibility: 1}}"));
  EXPECT_THAT(probe(in_shadow + "radius: 1 hide_from {}"), is_message("watchers {}"));
}

TEST_F(Probes, DrawOnePlaceForEachSeed) {
  std::set<double> places;
  for (int draw = 0; draw < 20; ++draw) {
    const v1::Point point =
        probe("random_point {from {x: 4 y: 5} max_distance: 2 seed: " + std::to_string(draw % 10) +
              "}")
            .place()
            .point();
    EXPECT_LE(std::hypot(point.x() - 4, point.y() - 5), 2);
    places.insert(point.x());
  }
  EXPECT_EQ(places.size(), 10U);
}

TEST_F(Probes, SayWhatAPathCostsNowAndWhereItIsBlocked) {
  const std::string walk = "radius: 0.5 path_check {points: [{x: 4 y: 2}, {x: 18 y: 2}] ";
  EXPECT_NEAR(probe(walk + "}").path_check().path().cost(), 14 + 10 * 14, 1e-2);
  EXPECT_NEAR(probe(walk + "stealth_weight: 0}").path_check().path().cost(), 14, 1e-2);
  EXPECT_FALSE(probe(walk + "}").path_check().blocked());

  change(R"(switch_doors {id: "south" state: DOOR_STATE_SHUT}
            set_links {id: "vent" from {x: 4 y: 2} to {x: 18 y: 2} cost: 3})");

  const v1::PathCheckAnswer check = probe(walk + "}").path_check();
  EXPECT_TRUE(check.blocked());
  EXPECT_EQ(check.block().door_id(), "south");
  EXPECT_NEAR(check.block().distance(), 5.5, 1e-3);
  EXPECT_NEAR(probe(walk + "links {link_id: 'vent'}}").path_check().path().cost(), 3, 1e-2);
}

TEST_F(Probes, FailOneByOne) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "question: is required"},
      {"clearance {x: nan}", "clearance.x:"},
      {"clearance {} radius: -1", "radius:"},
      {"clearance {} layer: 7", "layer:"},
      {"clearance {} stance: 7", "stance:"},
      {"clearance {} filter {prices {tag: 'a' factor: -1}}", "filter.prices[0].factor:"},
      {"nearest_free {}", "nearest_free.point: is required"},
      {"nearest_free {point {} max_distance: inf}", "nearest_free.max_distance:"},
      {"move_ray {from {}}", "move_ray.to: is required"},
      {"sight_ray {from {} to {y: inf}}", "sight_ray.to.y:"},
      {"reachable {to {}}", "reachable.from: is required"},
      {"random_point {from {} max_distance: 0}", "random_point.max_distance:"},
      {"path_check {}", "path_check.points:"},
      {"path_check {points {} links {link_id: 'a' point_index: 4}}", "path_check.links[0]."},
      {"clearance {} id: '" + std::string(129, 'x') + "'", "id:"}};
  std::string request;
  for (const auto& bad : cases) request += "probes {" + bad.first + "} ";

  const auto reply = call(&Stub::RunProbes, request + "probes {id: 'ok' clearance {x: 1 y: 5}}");

  ASSERT_EQ(reply.results_size(), std::ssize(cases) + 1);
  for (int i = 0; i < std::ssize(cases); ++i) {
    EXPECT_THAT(reply.results(i).error(),
                testing::StartsWith("probes[" + std::to_string(i) + "]." + cases[i].second));
  }
  EXPECT_EQ(reply.results().rbegin()->id(), "ok");
  EXPECT_NEAR(reply.results().rbegin()->clearance().distance(), 1, 1e-3);
  EXPECT_EQ(reply.revision().change(), 1U);
}

TEST_F(Probes, AreLimitedInNumber) {
  auto request = request_from<v1::RunProbesRequest>("");
  for (int i = 0; i <= 10'000; ++i) request.add_probes();

  EXPECT_THAT(status_of(&Stub::RunProbes, request), fails(grpc::RESOURCE_EXHAUSTED, "probes:"));
}

}  // namespace
}  // namespace skulk::test
