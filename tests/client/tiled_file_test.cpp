#include <filesystem>

#include "client/levels/file.hpp"
#include "tests/client/tiled_map.hpp"

namespace skulk::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using TiledFiles = WithTiled;

/// The ids 1, 0, 1 mirrored, 1, 1, 0, by compression.
const std::vector<std::pair<std::string, std::string>> kPackedIds{
    {"", "AQAAAAAAAAABAACAAQAAAAEAAAAAAAAA"},
    {"zlib", "eJxjZIAARgaGBkYIDQYABtQAhQ=="},
    {"gzip", "H4sIAAAAAAACA2NkgABGBoYGRggNBgBwV+l7GAAAAA=="},
    {"zstd", "KLUv/QBYwQAAAQAAAAAAAAABAACAAQAAAAEAAAAAAAAA"}};
const Rows kUnpacked{"#.#...", "##....", "......", "......"};

std::string packed_map(const std::string& compression, const std::string& data) {
  return tmx("<layer name='walls' width='3' height='2'><data encoding='base64' compression='" +
             compression + "'>\n  " + data + "\n </data></layer>");
}

std::string tmj(const std::string& layers, const std::string& tileset = "") {
  return R"({"type": "map", "width": 6, "height": 4, "tilewidth": 10, "tileheight": 10,
    "tilesets": [{)" +
         tileset + R"("firstgid": 1}],
    "layers": [)" +
         layers + "]}";
}

std::string json_tiles(const std::string& members) {
  return R"({"type": "tilelayer", "name": "walls", "width": 3, "height": 2, )" + members + "}";
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST_F(TiledFiles, ReadsEveryEncodingInXmlAndJson) {
  EXPECT_EQ(sketch(read(tmx(tile_layer(3, 2, "\n1,0,2147483649,\n1,1,0\n")))), kUnpacked);
  EXPECT_EQ(sketch(read(tmj(json_tiles(R"("data": [1, 0, 2147483649, 1.0, 1, 0])")))), kUnpacked);
  EXPECT_EQ(sketch(read(tmx(R"(<layer name="walls" width="3" height="2"><data><tile gid="1"/><tile/>
    <tile gid="2147483649"/><tile gid="1"/><tile gid="1"/><tile gid="0"/></data></layer>)"))),
            kUnpacked);
  for (const auto& [compression, data] : kPackedIds) {
    SCOPED_TRACE(compression);
    const std::string members = R"("encoding": "base64", "compression": "HOW", "data": "WHAT")";
    const std::string layer =
        json_tiles(replaced(replaced(members, "HOW", compression), "WHAT", data));
    EXPECT_EQ(sketch(read(packed_map(compression, data))), kUnpacked);
    EXPECT_EQ(sketch(read(tmj(layer))), kUnpacked);
  }
}

TEST_F(TiledFiles, ReadsTheSameLevelFromJsonAsFromXml) {
  const std::string xml = replaced(tmx(R"(<group name="walls" offsetx="3">
    <layer name="a"><data encoding="csv"><chunk x="-4" y="0" width="4" height="1">1,2,3,4</chunk>
    </data></layer>
    <objectgroup name="b">
     <object id="1" x="1.5" y="2" width="8" height="4" rotation="20"><ellipse/></object>
     <object id="2" x="9" y="9" type="glass"><polygon points="0,0 4,0.25 0,4"/></object>
     <object id="3" name="Zoé" class="guard" x="7" y="8"><polyline points="0,0 5,0"/>
      <properties><property name="range" value="12.5"/><property name="loop" value="false"/>
      </properties></object>
     <object id="4" gid="2" x="20" y="20" width="5" height="5"/>
    </objectgroup></group>)"),
                                   R"(infinite="0")", R"(infinite="1")");
  const std::string layers = R"({"type": "imagelayer", "name": "sky"},
    {"type": "group", "name": "walls", "offsetx": 3, "layers": [
      {"type": "tilelayer", "name": "a",
       "chunks": [{"x": -4, "y": 0, "width": 4, "height": 1, "data": [1, 2, 3, 4]}]},
      {"type": "objectgroup", "name": "b", "objects": [
        {"id": 1, "x": 1.5, "y": 2, "width": 8, "height": 4, "rotation": 20, "ellipse": true},
        {"id": 2, "x": 9, "y": 9, "type": "glass", "point": false,
         "polygon": [{"x": 0, "y": 0}, {"x": 4, "y": 0.25}, {"x": 0, "y": 4}]},
        {"id": 3, "name": "Zo\u00e9", "class": "guard", "x": 7, "y": 8,
         "polyline": [{"x": 0, "y": 0}, {"x": 5, "y": 0}],
         "properties": [{"name": "range", "value": 12.5}, {"name": "loop", "value": false}]},
        {"id": 4, "gid": 2, "x": 20, "y": 20, "width": 5, "height": 5}]}]})";
  const std::string tiles = R"("tiles": [
    {"id": 1, "objectgroup": {"objects": [{"width": 6, "height": 2}]}}, {"id": 2, "type": "low"},
    {"id": 3, "properties": [{"name": "collides", "type": "bool", "value": false}]}],)";
  const std::string old_tiles = R"("tileproperties": {"3": {"collides": false}, "1": {"a": 1}},
    "tiles": {"1": {"objectgroup": {"objects": [{"width": 6, "height": 2}]}}, "2": {"type": "low"}},)";

  const v1::Scenario expected = read(xml);
  ASSERT_EQ(expected.environment().obstacles_size(), 6);
  for (const std::string& tileset : {tiles, old_tiles}) {
    const std::string json =
        replaced(tmj(layers, tileset), R"("type": "map")", R"("infinite": true)");
    EXPECT_EQ(to_json(read(json)), to_json(expected));
  }
}

TEST_F(TiledFiles, FollowsTemplatesAndTilesetsFromTheFileThatNamesThem) {
  std::filesystem::create_directory(scratch.path("parts"));
  scratch.write("crates.tsj", R"({"type": "tileset", "tilewidth": 10, "tileheight": 10,
                                  "tiles": [{"id": 1, "type": "low"}]})");
  scratch.write("parts/crate.tx", R"(<template><tileset firstgid="1" source="../crates.tsj"/>
                                     <object gid="2" width="20" height="10"/></template>)");
  scratch.write("parts/pane.tj", R"({"object": {"type": "glass", "width": 10, "height": 20}})");

  const v1::Scenario scenario = read(tmx(wall_objects(R"(
    <object template="parts/crate.tx" x="0" y="10"/>
    <object template="parts/crate.tx" x="0" y="30" width="30" type="screen"/>
    <object template="parts/pane.tj" x="50" y="0"/>)")));

  EXPECT_EQ(sketch(scenario), (Rows{"ll...g", ".....g", "sss...", "......"}));
}

TEST_F(TiledFiles, ReadsTheSameHoweverTheFileWasSaved) {
  const std::string clean = read_file(SCENARIOS "embassy.tmx");
  const std::string expected = to_json(read(clean));

  for (const std::string& text :
       {replaced(clean, "\n", "\r\n"), kByteOrderMark + clean, replaced(clean, "\n", "\n\n"),
        replaced(replaced(clean, "\"guard\"", "\"GUARD\""), " x=", " X="),
        replaced(replaced(clean, "max_radius", "Max Radius"), "crouched", "Crouched"),
        replaced(replaced(clean, "csv", "CSV"), "orthogonal", "Orthogonal")}) {
    EXPECT_EQ(to_json(read(text)), expected);
  }
}

TEST_F(TiledFiles, PicksSolidLayersByWhatTheirNamesSay) {
  const auto solid = [&](const std::string& name) {
    const std::string layers = tile_layer(1, 1, "1", "name='" + name + "'") + wall_objects("");
    return !read(tmx(layers)).environment().obstacles().empty();
  };

  for (const char* name : {"Wall", "WALLS2", "innerWalls", "collision_layer", "Colliders"}) {
    EXPECT_TRUE(solid(name)) << name;
  }
  for (const char* name : {"Wallpaper", "swallows", "No Collision", "floor", ""}) {
    EXPECT_FALSE(solid(name)) << name;
  }
}

TEST_F(TiledFiles, PicksOnlyTheNamedLayersOrListsThemAll) {
  const std::string map =
      tmx(tile_layer(1, 1, "1") + "<group name='house'>" + tile_layer(2, 1, "0,1", "name='Rock'") +
          tile_layer(3, 1, "0,0,1", "name='trees'") + "</group>");

  EXPECT_EQ(sketch(read(map))[0], "#.....");
  EXPECT_EQ(sketch(read(map, {"rock"}))[0], ".#....");
  EXPECT_EQ(sketch(read(map, {"house"}))[0], ".##...");
  EXPECT_EQ(sketch(read(map, {"walls", "house/trees"}))[0], "#.#...");
  EXPECT_EQ(refusal(map, {"walls", "tree"}),
            R"(no layer is named "tree"; the layers are "walls", "house/Rock", "house/trees")");
  EXPECT_THAT(refusal(replaced(map, "walls", "sand")),
              EndsWith(R"(--layer; the layers are "sand", "house/Rock", "house/trees")"));
}

TEST_F(TiledFiles, RefusesOtherOrientationsByName) {
  for (const std::string name : {"isometric", "staggered", "hexagonal"}) {
    EXPECT_EQ(refusal(replaced(tmx(wall_objects("")), "orthogonal", name)),
              "orientation: is \"" + name + "\", and only orthogonal maps can be imported");
  }
}

TEST_F(TiledFiles, RefusesAFileThatIsCutOffAnywhere) {
  for (const std::string& whole : {packed_map("zlib", kPackedIds[1].second),
                                   tmj(json_tiles(R"("data": [1, 0, 1, 1, 1, 0])")) + '\n'}) {
    for (std::size_t size = 1; size + 1 < whole.size(); ++size) {
      EXPECT_THAT(refusal(whole.substr(0, size)), StartsWith("line ")) << "after " << size;
    }
  }
}

TEST_F(TiledFiles, NamesThePlaceAndTheCauseOfAFault) {
  const std::string walls = tmx(tile_layer(2, 1, "1,1"));
  const std::vector<std::pair<std::string, std::string>> faults{
      {" \n", "is empty"},
      {"<svg/>", R"(is not a Tiled map, but a "svg")"},
      {R"({"type": "tileset"})", R"(is not a Tiled map, but a "tileset")"},
      {replaced(walls, "</layer>", "</lair>"), "line 8: not valid XML: start-end tags mismatch"},
      {replaced(walls, R"(tileheight="10" inf)", "inf"), "tileheight: is required"},
      {replaced(walls, R"(height="4")", R"(height="0")"), "height: must be a whole number from 1"},
      {replaced(walls, "1,1", "1"),
       R"(layer "walls": data: has 1 tiles, and its width x height is 2)"},
      {replaced(walls, "1,1", "1,-1"), R"(layer "walls": data: "-1" is not a tile id)"},
      {replaced(walls, "csv", "hex"), R"(encoding: must be csv or base64, is "hex")"},
      {replaced(walls, R"(firstgid="1")", R"(firstgid="2")"),
       "cell (0, 0): tile 1 is in no tileset"},
      {replaced(walls, "walls", "wall\xE9"), "is not UTF-8 text"},
      {packed_map("", "AQ*A"), "data: is not valid base64"},
      {packed_map("", "AQA="), "data: ends in the middle of a tile"},
      {packed_map("lz4", "AQAA"), R"(compression: must be zlib, gzip or zstd, is "lz4")"},
      {packed_map("zlib", kPackedIds[1].second.substr(0, 20)), "decompressed: it is cut off"},
      {packed_map("zstd", kPackedIds[1].second), "data: cannot be decompressed"},
      {tmx(wall_objects("<object id='7' x='nan'/>")),
       R"(layer "walls": object 7: x: must be a number)"},
      {tmx(wall_objects("<object><polygon points='0,0 1'/></object>")),
       "object #1: points: must be"},
      {tmx("<tileset firstgid='9' source='gone.tsx'/>"), "gone.tsx: No such file"},
      {tmx("<tileset firstgid='9' source='.'/>"), "is not a plain file"},
      {tmj(json_tiles(R"("data": 5)")), R"(layers: "walls": data: needs a JSON array, has "5")"},
      {tmj(R"({"type": "tiles"})"), "type: must be tilelayer, objectgroup"},
      {tmj(R"({"type": "objectgroup", "objects": [{"id": 3, "x": null}]})"),
       "object 3: x: must be"}};
  for (const auto& [text, message] : faults) EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST_F(TiledFiles, DecompressesNoMoreThanALayerHolds) {
  const std::string zeros = "KLUv/QBYVAAAEAAAAQD7/znAAgIAEAACABAAAgAQAAIAEAACABAAAgAQAAMAEAA=";

  EXPECT_THAT(refusal(packed_map("zstd", zeros)), HasSubstr("holds more tiles than"));
  EXPECT_THAT(refusal(packed_map("zlib", "eJztwQENAAAAwqD3T20PBxQAAADwbhAAAAE=")),
              HasSubstr("holds more tiles than"));
  EXPECT_THAT(refusal(replaced(packed_map("zstd", zeros), "width='3'", "width='1000000000'")),
              HasSubstr("spans 1000000000 x 2 cells, and the limit is 16777216"));
}

TEST_F(TiledFiles, LimitsTheSpanOfChunks) {
  EXPECT_THAT(refusal(tmx(R"(<layer name="walls"><data encoding="csv">
    <chunk x="-5000" y="0" width="1" height="1">1</chunk>
    <chunk x="0" y="5000" width="1" height="1">1</chunk></data></layer>)")),
              HasSubstr("chunk at (0, 5000): the layer spans 5001 x 5001 cells"));
}

TEST_F(TiledFiles, LimitsNesting) {
  const auto xml = [](int depth) {
    return tmx(repeated("<group>", depth) + tile_layer(1, 1, "1") + repeated("</group>", depth));
  };
  const auto json = [](int depth) {
    return tmj(repeated(R"({"type": "group", "layers": [)", depth) +
               json_tiles(R"("data": [1, 0, 1, 1, 1, 0])") + repeated("]}", depth));
  };

  EXPECT_EQ(read(xml(64)).environment().obstacles_size(), 1);
  EXPECT_EQ(sketch(read(json(64))), kUnpacked);
  for (const std::string& text : {xml(65), json(65), xml(50'000), json(50'000)}) {
    EXPECT_EQ(refusal(text), "groups are nested deeper than the limit of 64");
  }
}

TEST_F(TiledFiles, RefusesFilesThatNameEachOtherWithoutEnd) {
  const auto write_pair = [&](int number, int next) {
    const std::string name = std::to_string(number);
    scratch.write(name + ".tx", "<template><tileset firstgid='1' source='" + name +
                                    ".tsx'/><object/></template>");
    scratch.write(name + ".tsx", "<tileset><tile id='0'><objectgroup><object template='" +
                                     std::to_string(next) +
                                     ".tx'/></objectgroup></tile></tileset>");
  };
  const std::string map = tmx(wall_objects("<object template='0.tx'/>"));

  write_pair(0, 0);
  EXPECT_THAT(refusal(map), EndsWith("0.tx: leads back to itself"));
  for (int i = 0; i < 5; ++i) write_pair(i, i + 1);
  EXPECT_THAT(refusal(map), EndsWith("files name files past the depth of 8"));
  scratch.write("0.tsx", "<tileset source='0.tsx'/>");
  EXPECT_THAT(refusal(map), EndsWith("a tileset file cannot name another"));
  scratch.write("0.tx", "<template><object template='0.tx'/></template>");
  EXPECT_THAT(refusal(map), EndsWith("a template cannot name another"));
}

TEST_F(TiledFiles, LimitsThePointsThatRepeatedTilesMake) {
  const std::string comb = "<polygon points='" + repeated("0,0 9,0 0,9 ", 1000) + "'/>";
  const std::string map = replaced(tmx(tile_layer(700, 1, repeated("2,", 700))), R"(height="2"/>)",
                                   R"(height="2">)" + comb + "</object>");

  EXPECT_THAT(refusal(map), EndsWith("more points than the limit of 2000000"));
}

}  // namespace
}  // namespace skulk::test
