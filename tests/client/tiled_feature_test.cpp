#include <array>

#include "tests/client/room.hpp"
#include "tests/client/tiled_map.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;

class TiledFeatures : public WithTiled {
 protected:
  /// Objects on a layer that is not solid.
  static std::string with(const std::string& objects, const std::string& walls = wall_objects("")) {
    return tmx(walls + "<objectgroup name='things'>" + objects + "</objectgroup>");
  }

  static std::string object(const std::string& attributes, const std::string& inside = "") {
    return "<object " + attributes + ">" + inside + "</object>";
  }
};

template <class Message>
void expect_json(const Message& message, const std::string& json) {
  EXPECT_EQ(to_json(message), to_json(from_json<Message>(json)));
}

TEST_F(TiledFeatures, TakesRolesFromClassesAndTheSkulkProperty) {
  const std::string square = " width='10' height='10'";
  const std::string things =
      object("type='Low'" + square) + object("x='10' type='coin'" + square) +
      object("x='20' type='low'" + square, properties({{"skulk", "glass"}})) +
      object("x='30' class='overhead'" + square);
  const std::string walls = wall_objects(
      object("y='10' type='coin'" + square) + object("x='10' y='10' type='guard'" + square) +
      object("x='20' y='10'" + square, properties({{"skulk", "none"}})));

  EXPECT_EQ(sketch(read(with(things, walls))), (Rows{"l.go..", "#.....", "......", "......"}));
}

TEST_F(TiledFeatures, HandsALayersRoleAndPropertiesToItsObjects) {
  const v1::Scenario scenario = read(
      tmx(wall_objects("") + "<group>" + properties({{"skulk", "guard"}, {"team", "red"}}) +
          "<objectgroup>" + object("") + object("type='sentry'", properties({{"team", "blue"}})) +
          object("type='low' width='10' height='10'") + "</objectgroup></group>"));

  ASSERT_EQ(scenario.observers_size(), 2);
  EXPECT_EQ(scenario.observers(0).team(), "red");
  EXPECT_EQ(scenario.observers(1).team(), "blue");
  EXPECT_EQ(sketch(scenario)[0], "l.....");
}

TEST_F(TiledFeatures, MakesAGuardOfItsProperties) {
  const v1::Scenario scenario =
      read(with(object("name='Ann' type='guard' x='10' y='20' width='4' height='8'",
                       properties({{"fov", "90"},
                                   {"Heading Degrees", "45"},
                                   {"range", "30"},
                                   {"team", "red"},
                                   {"falloff", "linear"},
                                   {"intensity", "0"},
                                   {"id", "x"},
                                   {"hp", "9"}})) +
                object("id='7' type='guard' x='1' y='2' rotation='30'", "<point/>")));

  ASSERT_EQ(scenario.observers_size(), 2);
  expect_json(scenario.observers(0), R"({"id": "Ann", "position": {"x": 12, "y": 24}, "range": 30,
    "heading_degrees": 45, "fov_degrees": 90, "intensity": 0, "falloff": "FALLOFF_LINEAR",
    "team": "red"})");
  expect_json(scenario.observers(1),
              R"({"id": "guard-7", "position": {"x": 1, "y": 2}, "heading_degrees": 30})");
}

TEST_F(TiledFeatures, WalksAPolygonFromTheGuardsCornerWithItsSpeedAndPauses) {
  const v1::Scenario scenario = read(with(
      object("type='guard' x='49' y='11'", properties({{"patrol", "5"}, {"speed", "10"}})) +
      object("id='5' type='patrol' x='10' y='10'", properties({{"speed", "99"}, {"pause", "1"}}) +
                                                       "<polygon points='0,0 40,0 40,30'/>")));

  ASSERT_EQ(scenario.observers_size(), 1);
  expect_json(scenario.observers(0).patrol(), R"({"loop": true, "speed": 10, "waypoints": [
      {"position": {"x": 50, "y": 10}, "pause_seconds": 1},
      {"position": {"x": 50, "y": 40}, "pause_seconds": 1},
      {"position": {"x": 10, "y": 10}, "pause_seconds": 1}]})");
}

TEST_F(TiledFeatures, WalksAPolylineToAndFroAtATileASecond) {
  const std::string line = "<polyline points='0,0 20,0 20,0 20,5'/>";
  const v1::Scenario scenario = read(with(
      object("type='patrol'", line) + object("type='guard'", properties({{"loop", "no"}}) + line)));

  ASSERT_EQ(scenario.observers_size(), 2);
  expect_json(scenario.observers(0).patrol(), R"({"speed": 10, "waypoints": [
      {"position": {}}, {"position": {"x": 20}}, {"position": {"x": 20, "y": 5}}]})");
  expect_json(scenario.observers(1).patrol(), R"({"loop": true, "speed": 10, "waypoints": [
      {"position": {}}, {"position": {"x": 20}}, {"position": {"x": 20, "y": 5}},
      {"position": {"x": 20}}]})");
}

TEST_F(TiledFeatures, LaysADoorFromWallToWall) {
  const std::string doors =
      object("id='1' type='door' x='10' y='0' width='10' height='10'",
             properties({{"key", "a, b"}})) +
      object("id='2' type='door' gid='1' x='0' y='20'", properties({{"state", "shut"}})) +
      object("id='3' type='door' x='40' y='10' width='2' height='20'",
             properties({{"locked", "1"}})) +
      object("id='4' type='door' x='1' y='2'",
             properties({{"cost", "5"}}) + "<polyline points='0,0 3,4'/>");
  const v1::Environment level =
      read(with(doors, tile_layer(3, 3, "1,0,1, 0,0,0, 1,0,0"))).environment();

  ASSERT_EQ(level.doors_size(), 4);
  expect_json(level.doors(0),
              R"({"id": "door-1", "from": {"x": 20, "y": 5}, "to": {"x": 10, "y": 5},
                                  "state": "DOOR_STATE_LOCKED", "keys": ["a", "b"]})");
  expect_json(level.doors(1),
              R"({"id": "door-2", "from": {"x": 5, "y": 10}, "to": {"x": 5, "y": 20},
                                  "state": "DOOR_STATE_SHUT"})");
  expect_json(level.doors(2), R"({"id": "door-3", "from": {"x": 41, "y": 10},
                                  "to": {"x": 41, "y": 30}, "state": "DOOR_STATE_LOCKED"})");
  expect_json(level.doors(3), R"({"id": "door-4", "from": {"x": 1, "y": 2}, "to": {"x": 4, "y": 6},
                                  "state": "DOOR_STATE_OPEN", "cost": 5})");
}

TEST_F(TiledFeatures, JoinsALinksEnds) {
  const v1::Environment level =
      read(with(object("name='vent' type='link' x='1' y='2'",
                       properties({{"oneWay", "true"}, {"max_radius", "3"}, {"tags", "crawl"}}) +
                           "<polyline points='0,0 9,9 20,0'/>") +
                object("name='vent' type='link' x='5' y='5'", properties({{"to", "Roof"}})) +
                object("name='roof' x='40' y='20' width='10' height='10'")))
          .environment();

  ASSERT_EQ(level.links_size(), 2);
  expect_json(level.links(0), R"({"id": "vent", "from": {"x": 1, "y": 2}, "to": {"x": 21, "y": 2},
                                  "one_way": true, "max_radius": 3, "tags": ["crawl"]})");
  expect_json(level.links(1),
              R"({"id": "vent-2", "from": {"x": 5, "y": 5}, "to": {"x": 45, "y": 25}})");
}

TEST_F(TiledFeatures, MakesZonesOfObjectsAndOfPaintedLayers) {
  const std::string mud = replaced(tile_layer(2, 1, "1,1", "name='mud' class='zone'"), "<data",
                                   properties({{"cost_factor", "4"}}) + "<data");
  const std::string dark =
      object("name='dark' type='zone' x='1'",
             properties({{"visibility_factor", "0"}}) + "<polygon points='0,0 5,0 0,5'/>");
  const v1::Environment level = read(with(dark, wall_objects("") + mud)).environment();

  EXPECT_EQ(level.obstacles_size(), 0);
  ASSERT_EQ(level.zones_size(), 2);
  expect_json(level.zones(0), R"({"id": "mud", "cost_factor": 4,
                                  "outline": [{}, {"x": 20}, {"x": 20, "y": 10}, {"y": 10}]})");
  expect_json(level.zones(1), R"({"id": "dark", "visibility_factor": 0,
                                  "outline": [{"x": 1}, {"x": 6}, {"x": 1, "y": 5}]})");
}

TEST_F(TiledFeatures, LeadsEachStartToItsGoals) {
  const v1::Scenario scenario = read(with(
      object("name='a' type='start' x='1'", properties({{"radius", "2"},
                                                        {"stance", "crouched"},
                                                        {"keys", "brass"},
                                                        {"filter.exclude_tags", "noisy,wet"}})) +
      object("name='b' type='start' x='2'", properties({{"goal", "9"}})) +
      object("name='c' type='start' x='3'") + object("name='a' type='goal' x='10'") +
      object("id='9' type='goal' x='20'")));

  ASSERT_EQ(scenario.queries_size(), 3);
  expect_json(scenario.queries(0), R"({"id": "a", "start": {"x": 1}, "goal": {"x": 10}, "radius": 2,
    "stance": "STANCE_CROUCHED", "keys": ["brass"], "filter": {"exclude_tags": ["noisy", "wet"]}})");
  expect_json(scenario.queries(1), R"({"id": "b", "start": {"x": 2}, "goal": {"x": 20}})");
  expect_json(scenario.queries(2),
              R"({"id": "c", "start": {"x": 3}, "goal": {"x": 10}, "other_goals": [{"x": 20}]})");
}

TEST_F(TiledFeatures, GivesNamedObstaclesIdsThatDiffer) {
  std::string crates;
  for (const std::string name : {"crate", "crate-2", "crate", ""}) {
    crates += object("width='5' height='5' name='" + name + "'");
  }
  const v1::Environment level = read(tmx(wall_objects(crates))).environment();

  Rows ids;
  for (const v1::Obstacle& obstacle : level.obstacles()) ids.push_back(obstacle.id());
  EXPECT_EQ(ids, (Rows{"crate", "crate-2", "crate-3", ""}));
}

TEST_F(TiledFeatures, TakesTheEnvironmentsSettingsFromTheMap) {
  const std::string map = tmx(properties({{"cell_size", "0.5"}}) + wall_objects(""));

  expect_json(read(map).environment(),
              R"({"bounds": {"min": {}, "max": {"x": 60, "y": 40}}, "cell_size": 0.5})");
}

TEST_F(TiledFeatures, NamesTheObjectAndThePropertyThatIsWrong) {
  const auto fault = [&](const std::string& role, const std::string& inside) {
    return refusal(with(object("id='4' type='" + role + "'", inside) + object("name='twin'") +
                        object("name='twin'")));
  };
  const std::string line = "<polyline points='0,0 9,0'/>";

  EXPECT_EQ(fault("door", properties({{"state", "ajar"}}) + line),
            R"(layer "things": object 4: state: "ajar" is not one of open, shut, locked)");
  EXPECT_THAT(fault("guard", properties({{"fov", "wide"}})), HasSubstr("4: fov: must be a number"));
  EXPECT_THAT(fault("", properties({{"skulk", "gard"}})),
              HasSubstr(R"("gard" is not one of wall)"));
  EXPECT_THAT(fault("door", "<point/>"), HasSubstr("4: a door needs a rectangle"));
  EXPECT_THAT(fault("link", "<point/>"), HasSubstr("4: a link needs a polyline"));
  EXPECT_THAT(fault("patrol", "<point/>"), HasSubstr("4: a patrol needs a polyline"));
  EXPECT_THAT(fault("zone", "<point/>"), HasSubstr("4: a zone needs an area"));
  EXPECT_THAT(fault("guard", properties({{"patrol", "77"}})), HasSubstr("patrol: no other object"));
  EXPECT_THAT(fault("link", properties({{"to", "twin"}})),
              HasSubstr("to: 2 objects have the name"));
  EXPECT_THAT(fault("guard", properties({{"speed", "0"}}) + line),
              HasSubstr("speed: must be above"));
  EXPECT_THAT(fault("guard", properties({{"pause", "-1"}}) + line), HasSubstr("pause: must be at"));
  EXPECT_THAT(fault("wall", properties({{"thickness", "0"}}) + line), HasSubstr("thickness: must"));
}

}  // namespace
}  // namespace skulk::test
