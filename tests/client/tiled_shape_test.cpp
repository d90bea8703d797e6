#include <algorithm>
#include <array>

#include "tests/client/tiled_map.hpp"

namespace skulk::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

class TiledShapes : public WithTiled {
 protected:
  /// The one obstacle of a map.
  [[nodiscard]] v1::Obstacle only(const std::string& map) const {
    const v1::Environment level = read(map).environment();
    EXPECT_EQ(level.obstacles_size(), 1);
    return level.obstacles().empty() ? v1::Obstacle() : level.obstacles(0);
  }
};

/// Least x, least y, greatest x, greatest y.
std::array<double, 4> box_of(const v1::Obstacle& obstacle) {
  std::array<double, 4> box{1e9, 1e9, -1e9, -1e9};
  for (const v1::Point& p : obstacle.outline()) {
    box = {std::min(box[0], p.x()), std::min(box[1], p.y()), std::max(box[2], p.x()),
           std::max(box[3], p.y())};
  }
  return box;
}

auto is_box(double left, double top, double right, double bottom) {
  return Pointwise(DoubleNear(1e-9), std::array{left, top, right, bottom});
}

double area_of(const v1::Obstacle& obstacle) {
  const Points& ring = obstacle.outline();
  double twice = 0;
  for (int i = 0; i < ring.size(); ++i) {
    const v1::Point& next = ring[(i + 1) % ring.size()];
    twice += ring[i].x() * next.y() - next.x() * ring[i].y();
  }
  return std::abs(twice) / 2;
}

TEST_F(TiledShapes, MergesFullTilesIntoOneOutlineWithItsHole) {
  const std::string map = tmx(tile_layer(4, 3, "1,1,1,1, 1,0,0,2147483649, 1,1,9,1"));

  EXPECT_EQ(sketch(read(map)), (Rows{"####..", "#..#..", "####..", "......"}));
  EXPECT_EQ(only(map).outline_size(), 4);
  EXPECT_EQ(only(map).holes_size(), 1);
}

TEST_F(TiledShapes, MergesTilesWhoseCollisionShapeIsTheWholeCell) {
  const std::string map = replaced(tmx(tile_layer(3, 1, "2,1,2684354562")),
                                   R"(width="6" height="2")", R"(width="10" height="10")");

  EXPECT_THAT(box_of(only(map)), is_box(0, 0, 30, 10));
}

TEST_F(TiledShapes, TakesATilesKindFromItsClassOrItsLayer) {
  const std::string layers = tile_layer(4, 1, "1,3,4,1") +
                             tile_layer(1, 2, "0,1", "name='panes' class='Glass'") +
                             tile_layer(2, 3, "0,0, 0,0, 1,3", "name='floor'");

  EXPECT_EQ(sketch(read(tmx(layers))), (Rows{"#l.#..", "g.....", "......", "......"}));
}

TEST_F(TiledShapes, FlipsACollisionShapeWithItsTile) {
  const std::vector<std::pair<unsigned, std::array<double, 4>>> flips{
      {0x0, {10, 0, 16, 2}},  {0x8, {14, 0, 20, 2}},  {0x4, {10, 8, 16, 10}},
      {0xC, {14, 8, 20, 10}}, {0x2, {10, 0, 12, 6}},  {0xA, {18, 0, 20, 6}},
      {0x6, {10, 4, 12, 10}}, {0xE, {18, 4, 20, 10}}, {0x1, {10, 0, 16, 2}}};
  for (const auto& [flags, box] : flips) {
    const std::string csv = "0," + std::to_string(flags << 28 | 2);
    EXPECT_EQ(box_of(only(tmx(tile_layer(2, 1, csv)))), box) << "flags " << flags;
  }
}

TEST_F(TiledShapes, StandsALargeTileOnItsCellsBottomLeft) {
  const auto map = [](const std::string& id, const std::string& attributes = "") {
    return tmx("<tileset firstgid='10' tilewidth='20' tileheight='30' " + attributes +
               "><tileoffset x='2' y='-6'/></tileset>" + tile_layer(2, 2, "0,0,0," + id));
  };

  EXPECT_THAT(box_of(only(map("10"))), is_box(12, -16, 32, 14));
  EXPECT_THAT(box_of(only(map("536870922"))), is_box(12, -6, 42, 14));
  EXPECT_THAT(box_of(only(map("10", "tilerendersize='grid'"))), is_box(11, 8, 21, 18));
}

TEST_F(TiledShapes, AddsUpTheOffsetsOfGroupsAndLayers) {
  const std::string map =
      tmx("<group name='a' offsetx='10'><group name='b' offsety='10'>" +
          tile_layer(1, 1, "1", "name='walls' offsetx='10' visible='0'") + "</group>" +
          wall_objects("<object x='30' y='30' width='10' height='10'/>") + "</group>");

  EXPECT_EQ(sketch(read(map)), (Rows{"......", "..#...", "......", "....#."}));
}

TEST_F(TiledShapes, BoundsAnInfiniteMapByItsChunksAndMergesAcrossThem) {
  const std::string map = replaced(tmx(R"(
    <layer name="walls" width="6" height="4"><data encoding="csv">
      <chunk x="-2" y="-2" width="2" height="2">0,0,1,1</chunk>
      <chunk x="0" y="-2" width="2" height="2">1,0,1,0</chunk></data></layer>
    <layer name="floor"><data><chunk x="2" y="0" width="1" height="1"><tile gid="1"/></chunk>
      </data></layer>
    <layer name="empty" width="6" height="4"><data encoding="csv"/></layer>)"),
                                   R"(infinite="0")", R"(infinite="1")");

  EXPECT_EQ(sketch(read(map)), (Rows{"..#..", "###..", "....."}));
  EXPECT_THAT(box_of(only(map)), is_box(-20, -20, 10, 0));
}

TEST_F(TiledShapes, TurnsAnObjectClockwiseOnScreenAboutItsPosition) {
  const auto turned = [&](const std::string& degrees, const std::string& shape) {
    return only(tmx(wall_objects("<object x='30' y='10' width='20' height='8' rotation='" +
                                 degrees + "'>" + shape + "</object>")));
  };

  EXPECT_THAT(box_of(turned("90", "")), ElementsAre(22, 10, 30, 30));
  EXPECT_THAT(box_of(turned("30", "")), is_box(26, 10, 30 + std::sqrt(300), 20 + std::sqrt(48)));
  EXPECT_THAT(box_of(turned("90", "<ellipse/>")), is_box(22, 10, 30, 30));
  EXPECT_THAT(box_of(turned("180", "<capsule/>")), is_box(10, 2, 30, 10));
  EXPECT_THAT(box_of(turned("-90", "<polygon points='0,0 5,0 0,7'/>")), is_box(30, 5, 37, 10));
}

TEST_F(TiledShapes, OutlinesRoundShapesFromJustOutside) {
  const std::string ellipse =
      tmx(wall_objects("<object width='20' height='8'><ellipse/></object>"));
  const double pi = std::numbers::pi;

  EXPECT_NEAR(area_of(only(ellipse)) / (pi * 10 * 4), 1.002, 0.002);
  EXPECT_NEAR(area_of(only(replaced(ellipse, "ellipse", "capsule"))) / (pi * 16 + 12 * 8), 1.002,
              0.002);
}

TEST_F(TiledShapes, MakesAPolylineAThinOpenWall) {
  const std::string line = "<object x='5' y='5'><polyline points='0,0 20,0 20,0 20,20'/></object>";
  const v1::Scenario thin = read(tmx(wall_objects(line)));
  const v1::Scenario thick = read(tmx(
      wall_objects(replaced(line, "<polyline", properties({{"thickness", "4"}}) + "<polyline"))));

  EXPECT_EQ(sketch(thin), (Rows{"###...", "..#...", "..#...", "......"}));
  EXPECT_EQ(mark_at(thin, 25.4, 4.6), '#') << "the joint has no gap";
  EXPECT_EQ(mark_at(thin, 15, 6.9), '.');
  EXPECT_EQ(mark_at(thick, 15, 6.9), '#');
}

TEST_F(TiledShapes, MakesLinesOfFlatShapesAndNothingOfPointsAndTexts) {
  const v1::Scenario scenario = read(tmx(wall_objects(R"(
    <object x="5" y="5" width="20"/>
    <object x="5" y="25"><polygon points="0,0 10,0 30,0"/></object>
    <object x="55" y="5"/>
    <object x="55" y="15"><point/></object>
    <object x="40" y="20" width="20" height="20"><text>Hi</text></object>)")));

  EXPECT_EQ(sketch(scenario), (Rows{"###...", "......", "####..", "......"}));
  ASSERT_EQ(scenario.environment().obstacles_size(), 2);
  EXPECT_NEAR(area_of(scenario.environment().obstacles(0)), 21, 1e-9);
}

TEST_F(TiledShapes, StretchesFlipsAndTurnsATileObjectFromItsBottomLeft) {
  const auto box = [&](const std::string& attributes) {
    return box_of(only(tmx(wall_objects("<object x='20' y='40' " + attributes + "/>"))));
  };

  EXPECT_THAT(box("gid='1'"), is_box(20, 30, 30, 40));
  EXPECT_THAT(box("gid='1' width='20' height='30'"), is_box(20, 10, 40, 40));
  EXPECT_THAT(box("gid='2' width='20' height='30'"), is_box(20, 10, 32, 16));
  EXPECT_THAT(box("gid='2147483650' width='20' height='30'"), is_box(28, 10, 40, 16));
  EXPECT_THAT(box("gid='2' width='20' height='30' rotation='90'"), is_box(44, 40, 50, 52));
}

TEST_F(TiledShapes, FollowsATilesetsAlignmentAndItsImagesSizes) {
  const std::string map = tmx(R"(
    <tileset firstgid="10" tilewidth="99" tileheight="99" objectalignment="center">
      <tile id="7"><image width="40" height="20"/>
        <objectgroup><object x="20" y="0" width="20" height="20"/></objectgroup></tile>
    </tileset>)" + wall_objects("<object gid='17' x='30' y='20' width='20' height='20'/>"));

  EXPECT_THAT(box_of(only(map)), is_box(30, 10, 40, 30));
  EXPECT_THAT(box_of(only(replaced(map, "objectal", "fillmode='preserve-aspect-fit' objectal"))),
              is_box(30, 15, 40, 25));
}

}  // namespace
}  // namespace skulk::test
