// Tiled's custom types, and the warnings for names that an import passes over.

#include "tests/client/tiled_map.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class TiledTypes : public WithTiled {
 protected:
  /// A map with a goal, and an object of a class with these properties.
  static std::string with(const std::string& kind, const std::string& properties) {
    return tmx(wall_objects("") + "<objectgroup name='things'><object id='1' type='" + kind +
               "' x='10' y='10' width='10' height='2'><properties>" + properties +
               "</properties></object><object id='2' type='goal' x='50' y='5'/></objectgroup>");
  }

  static std::string json_with(const std::string& kind, const std::string& properties) {
    return R"({"width": 6, "height": 4, "tilewidth": 10, "tileheight": 10, "layers": [
      {"type": "objectgroup", "name": "walls", "objects": [{"id": 2, "type": "goal", "x": 50, "y": 5},
        {"id": 1, "x": 10, "y": 10, "width": 10, "height": 2, "type": ")" +
           kind + R"(", "properties": [)" + properties + "]}]}]}";
  }

  const std::string types = R"([
    {"name": "State", "type": "enum", "storageType": "int", "values": ["Locked", "Open", "Shut"]},
    {"name": "Keys", "type": "enum", "storageType": "int", "valuesAsFlags": true,
     "values": ["iron", "gold", "jade"]},
    {"name": "Filter", "type": "class", "members": [
      {"name": "exclude_tags", "type": "int", "propertyType": "Keys", "value": 1}]},
    {"name": "guard", "type": "class", "members": [
      {"name": "fov", "type": "float", "value": 70}, {"name": "range", "type": "float", "value": 9}]},
    {"name": "Thief", "type": "class", "members": [
      {"name": "skulk", "type": "string", "value": "start"},
      {"name": "filter", "type": "class", "propertyType": "Filter", "value": {"exclude_tags": 2}}]},
    {"name": "Loop", "type": "class", "members": [
      {"name": "again", "type": "class", "propertyType": "Loop", "value": {}}]}])";
  const std::string project = R"({"folders": ["."], "propertyTypes": )" + types + "}";
};

TEST_F(TiledTypes, AListGivesItsItemsWhole) {
  for (const std::string& map : {with("door",
                                      "<property name='keys' type='list'><item value='a, b'/><item "
                                      "type='int' value='7'/></property>"),
                                 json_with("door", R"({"name": "keys", "type": "list", "value": [
            {"type": "string", "value": "a, b"}, {"type": "int", "value": 7}]})")}) {
    const v1::Door door = read(map).environment().doors(0);
    EXPECT_THAT(door.keys(), ElementsAre("a, b", "7"));
    EXPECT_EQ(door.state(), v1::DOOR_STATE_LOCKED);
  }
  EXPECT_EQ(
      read(with("door", "<property name='keys' type='list'/>")).environment().doors(0).state(),
      v1::DOOR_STATE_OPEN);
  EXPECT_THAT(
      refusal(
          with("door",
               "<property name='cost' type='list'><item value='1'/><item value='2'/></property>")),
      EndsWith("cost: takes one value, and has a list of 2"));
}

TEST_F(TiledTypes, AClassPropertyHasItsMembersAndItsDefaults) {
  const std::array maps{
      with("start",
           "<property name='filter' type='class' propertytype='Filter'><properties>"
           "<property name='exclude_tags' type='int' propertytype='Keys' "
           "value='6'/></properties></property>"),
      json_with("start", R"({"name": "filter", "type": "class", "propertytype": "Filter",
                             "value": {"exclude_tags": 6}})")};
  scratch.write("game.tiled-project", project);
  for (const std::string& map : maps) {
    const v1::PathQuery query = read(map).queries(0);
    EXPECT_THAT(query.filter().exclude_tags(), ElementsAre("gold", "jade"));
  }
  const v1::Scenario unset =
      read(with("start", "<property name='filter' type='class' propertytype='Filter'/>"));
  EXPECT_THAT(unset.queries(0).filter().exclude_tags(), ElementsAre("iron"));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(TiledTypes, AnObjectHasTheDefaultsOfItsClass) {
  scratch.write("game.tiled-project", kByteOrderMark + replaced(project, "\n", "\r\n"));
  const v1::Observer guard = read(with("guard", "<property name='range' value='5'/>")).observers(0);
  EXPECT_EQ(guard.fov_degrees(), 70);
  EXPECT_EQ(guard.range(), 5);

  const v1::PathQuery query = read(with("Thief", "")).queries(0);
  EXPECT_THAT(query.filter().exclude_tags(), ElementsAre("gold"));
  EXPECT_THAT(refusal(with("Loop", "")),
              EndsWith("classes are nested deeper than the limit of 16"));
}

TEST_F(TiledTypes, AnEnumsNumberNeedsTheProject) {
  const std::string map =
      with("door", "<property name='state' type='int' propertytype='State' value='0'/>");
  EXPECT_THAT(
      refusal(map),
      EndsWith(
          R"(state: is a number of the enum "State", whose names are unknown; give --project)"));

  const std::string exported = scratch.write("types.json", types);
  const v1::Scenario named = import_tiled(scratch.write("level.tmx", map), {.project = exported});
  EXPECT_EQ(named.environment().doors(0).state(), v1::DOOR_STATE_LOCKED);

  scratch.write("game.tiled-project", project);
  std::filesystem::create_directory(scratch.path("maps"));
  const v1::Scenario below =
      import_tiled(scratch.write("maps/a.tmx", replaced(map, "'0'", "'2'")), {});
  EXPECT_EQ(below.environment().doors(0).state(), v1::DOOR_STATE_SHUT);
  EXPECT_THAT(refusal(replaced(map, "'0'", "'3'")),
              EndsWith(R"("3" is no value of the enum "State")"));

  scratch.write("other.tiled-project", project);
  EXPECT_THAT(refusal(map), EndsWith("holds 2 Tiled projects: pick one with --project"));
}

TEST_F(TiledTypes, AClassPropertyWithoutItsProjectIsReadWithAWarning) {
  const std::string map =
      with("start",
           "<property name='filter' type='class' propertytype='Filter'><properties>"
           "<property name='exclude_tags' value='noisy'/></properties></property>");
  EXPECT_THAT(read(map).queries(0).filter().exclude_tags(), ElementsAre("noisy"));
  EXPECT_THAT(warnings,
              ElementsAre(HasSubstr("filter: the defaults of its class 'Filter' are unknown")));
}

TEST_F(TiledTypes, AnUnknownPropertyGetsTheNearestNameOfItsRole) {
  for (const auto& [kind, given, nearest] : std::vector<std::array<std::string, 3>>{
           {"guard", "fvo", "fov"},
           {"guard", "viewRange", "range"},
           {"door", "kyes", "keys"},
           {"zone", "visibilty_factor", "visibility_factor"},
           {"start", "raduis", "radius"},
           {"start", "filter.exlude_tags", "filter.exclude_tags"}}) {
    warnings.clear();
    static_cast<void>(read(with(kind, "<property name='" + given + "' value='1'/>")));
    ASSERT_EQ(warnings.size(), 1) << given;
    EXPECT_THAT(warnings[0], HasSubstr("object 1: a " + kind));
    EXPECT_THAT(warnings[0], HasSubstr("'" + given + "'"));
    EXPECT_THAT(warnings[0], EndsWith("the nearest is '" + nearest + "'"));
  }
}

TEST_F(TiledTypes, AClassThatIsNearlyARoleGetsAWarningAndOthersDoNot) {
  static_cast<void>(read(with("Gaurd", "")));
  EXPECT_THAT(
      warnings,
      ElementsAre(EndsWith("'Gaurd' is no role, so it is passed over; the nearest is 'guard'")));
  warnings.clear();
  static_cast<void>(read(with("chest", "<property name='loot' value='1'/>")));
  static_cast<void>(read(with("grass", "<property name='skulk' value='none'/>")));
  static_cast<void>(read(with("guard", "<property name='Fov Degrees' value='9'/>")));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(TiledTypes, ACollisionShapeThatDoesNotCollideIsLeftOut) {
  const std::string off = properties({{"collides", "false"}});
  const std::string map = tmx(tile_layer(1, 1, "2"));
  const std::string shape = R"(<object x="0" y="0" width="6" height="2"/>)";
  const std::string trigger = "<object x='0' y='4' width='9' height='6'>" + off + "</object>";
  const v1::Scenario both = read(replaced(map, shape, shape + trigger));
  EXPECT_EQ(mark_at(both, 1, 1), '#');
  EXPECT_EQ(mark_at(both, 5, 5), '.');
  EXPECT_EQ(read(replaced(map, shape, trigger)).environment().obstacles_size(), 0);
}

}  // namespace
}  // namespace skulk::test
