#include <random>
#include <set>
#include <utility>
#include <vector>

#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Rows = std::vector<std::string>;

std::string map_of(const Rows& rows) {
  std::string text = "type octile\nheight " + std::to_string(rows.size()) + "\nwidth " +
                     std::to_string(rows[0].size()) + "\nmap\n";
  for (const std::string& row : rows) text += row + "\n";
  return text;
}

Rows random_rows(std::uint32_t seed) {
  std::mt19937 random(seed);
  const unsigned percent_blocked = random() % 101;
  const std::size_t width = 1 + random() % 16;
  Rows rows(1 + random() % 16, std::string(width, ' '));
  for (std::string& row : rows) {
    for (char& cell : row) {
      cell = random() % 100 < percent_blocked ? "@OTW"[random() % 4] : ".GS"[random() % 3];
    }
  }
  return rows;
}

void expect_only_distinct_square_corners(const Outline& ring) {
  std::set<std::pair<double, double>> seen;
  for (int i = 0; i < ring.size(); ++i) {
    const v1::Point& a = ring[i];
    const v1::Point& b = ring[(i + 1) % ring.size()];
    const v1::Point& c = ring[(i + 2) % ring.size()];
    EXPECT_TRUE(seen.emplace(a.x(), a.y()).second);
    EXPECT_NE(a.x() == b.x(), a.y() == b.y());
    EXPECT_NE(a.x() == b.x(), b.x() == c.x());
  }
}

class Import : public Importing {
 protected:
  Import() : Importing("a.map") {}

  const std::string small = map_of({".@T.", "G..W", "S.O."});
};

TEST_F(Import, CoversEachBlockedCellOnceAndNoFreeCell) {
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Rows rows = random_rows(seed);

    const v1::Environment level = load(map_of(rows));

    ASSERT_EQ(level.bounds().max().x(), rows[0].size());
    ASSERT_EQ(level.bounds().max().y(), rows.size());
    for (std::size_t y = 0; y < rows.size(); ++y) {
      for (std::size_t x = 0; x < rows[y].size(); ++x) {
        const int blocked = std::string_view("@OTW").find(rows[y][x]) != std::string_view::npos;
        ASSERT_EQ(obstacles_over(level, x + 0.001, y + 0.001), blocked) << x << "," << y;
        ASSERT_EQ(obstacles_over(level, x + 0.999, y + 0.999), blocked) << x << "," << y;
      }
    }
  }
}

TEST_F(Import, MakesRingsOfCornersThatNeverTouchThemselves) {
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const v1::Environment level = load(map_of(random_rows(seed)));
    for (const v1::Obstacle& obstacle : level.obstacles()) {
      expect_only_distinct_square_corners(obstacle.outline());
      for (const v1::Ring& hole : obstacle.holes()) {
        expect_only_distinct_square_corners(hole.points());
      }
    }
  }
}

TEST_F(Import, MakesOneWallOfJoinedCells) {
  const v1::Environment level = load(map_of({"@@@@@",  //
                                             "@...@",  //
                                             "@.@.@",  //
                                             "@...@",  //
                                             "@@@@@"}));

  ASSERT_EQ(level.obstacles_size(), 2);
  EXPECT_EQ(level.obstacles(0).outline_size(), 4);
  EXPECT_EQ(level.obstacles(0).holes_size(), 1);
  EXPECT_EQ(level.obstacles(1).holes_size(), 0);
}

TEST_F(Import, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : {
           kByteOrderMark + small,
           replaced(small, "\n", "\r\n"),
           replaced(small, "\n", "\r"),
           replaced("\n" + small, "\n", " \t\n\n"),
           small.substr(0, small.size() - 1),
           replaced(replaced(small, "height ", "HEIGHT\t "), "map", "Map"),
           replaced(small, "height 3\nwidth 4", "width 4\nheight 3"),
           replaced(small, "G..W", "g..w"),
       }) {
    EXPECT_EQ(load(text).DebugString(), load(small).DebugString()) << text;
  }
}

TEST_F(Import, MakesAValidIdOfAnyFileName) {
  EXPECT_EQ(load(small, "Paris_1 (old).MAP").id(), "paris-1-old");
  EXPECT_EQ(load(small, "地図.map").id(), "level");
  EXPECT_EQ(load(small, std::string(100, 'a') + ".map").id(), std::string(63, 'a'));
}

TEST_F(Import, CallsAnEmptyFileOfAnyFormatEmpty) {
  for (const char* name : {"a.json", "a.tmx", "a.obj", "a.mesh", "a.geojson", "a.yaml", "a.png",
                           "a.pgm", "a.map", "a.txt", "a"}) {
    EXPECT_EQ(refusal("", name), "is empty") << name;
    EXPECT_EQ(refusal(kByteOrderMark + " \r\n", name), "is empty") << name;
  }
}

TEST_F(Import, RefusesAFileCutOffAnywhere) {
  for (std::size_t size = 1; size + 1 < small.size(); ++size) {
    EXPECT_THAT(refusal(small.substr(0, size)), StartsWith("line ")) << size;
  }
  EXPECT_EQ(refusal(replaced(small, "S.O.\n", "")), "line 6: the file ends after 2 of 3 rows");
}

TEST_F(Import, NamesTheLineAndTheCause) {
  EXPECT_EQ(refusal(replaced(small, "G..W", "G..W.")),
            "line 6: the row has 5 cells, and the width is 4");
  EXPECT_THAT(refusal(replaced(replaced(small, "G..W", "G.#W"), "\n", "\r\n")),
              StartsWith("line 6: cell 3 is \"#\""));
  EXPECT_THAT(refusal(small + "....\n"), StartsWith("line 8: there are more rows"));
  EXPECT_EQ(refusal(replaced(small, "width 4\n", "")), "line 3: the header has no width");
  EXPECT_EQ(refusal(replaced(small, "width", "height")), "line 3: height is given twice");
  EXPECT_THAT(refusal("version 1\n"), StartsWith("line 1: a Moving AI header has"));
  EXPECT_THAT(refusal(small, "a.dwg"), HasSubstr("names no format"));
}

TEST_F(Import, RefusesASizeThatIsNoneOrPastTheLimit) {
  for (const std::string size : {"0", "-3", "3.5", "three", "", "8193", "99999999999999999999"}) {
    EXPECT_THAT(refusal(replaced(small, "height 3", "height " + size)),
                StartsWith("line 2: height must be a whole number from 1 to 8192"));
  }
}

TEST_F(Import, RefusesMoreCornersThanTheServiceTakes) {
  Rows chessboard(1002, std::string(1002, '.'));
  for (std::size_t y = 0; y < chessboard.size(); ++y) {
    for (std::size_t x = y % 2; x < chessboard.size(); x += 2) chessboard[y][x] = '@';
  }
  EXPECT_THAT(refusal(map_of(chessboard)), HasSubstr("limit of 2000000"));
}

TEST_F(Import, TellsTheKindsOfJsonApartByTheirContent) {
  const std::string scenario = R"({"environment": {"id": "own-name"}})";
  const std::string footprint =
      R"({"type": "Polygon", "coordinates": [[[0, 0], [1e-4, 0], [0, 1e-4], [0, 0]]]})";
  const std::string tiled = R"({"height": 1, "width": 2, "orientation": "orthogonal",
      "tilewidth": 1, "tileheight": 1, "type": "map",
      "tilesets": [{"firstgid": 1, "tilewidth": 1, "tileheight": 1, "tilecount": 1}],
      "layers": [{"type": "tilelayer", "name": "rocks", "width": 2, "height": 1, "data": [0, 1]}]})";

  EXPECT_EQ(load(scenario, "a.json").id(), "own-name");
  EXPECT_EQ(load("// A comment.\n" + scenario, "no-extension").id(), "own-name");
  EXPECT_TRUE(load(kByteOrderMark + footprint, "a.JSON").has_geo_origin());
  EXPECT_THAT(refusal(footprint.substr(0, 50), "a.json"), HasSubstr("not valid JSON"));
  EXPECT_THAT(refusal(R"({"enviroment": {}})", "a.json"), HasSubstr("unknown field"));
  options.layers = {"rocks"};
  EXPECT_EQ(sketch(load(tiled, "a.json")), ".#");
  EXPECT_EQ(load(tiled, "Cave.tmj").id(), "cave");
}

TEST_F(Import, TakesTheFormatThatIsNamed) {
  options.format = "Text";
  EXPECT_EQ(sketch(load("#.\n")), "#.");
  options.format = "dwg";
  EXPECT_THAT(refusal(small), StartsWith("--format: \"dwg\" is not one of scenario, tiled"));
}

TEST_F(Import, RefusesAnOptionOfAnotherFormat) {
  options.layers = {"walls"};
  EXPECT_EQ(refusal(small), "--layer is for Tiled maps, and the format is movingai");
  options = {};
  options.storey.up = UpAxis::kZ;
  EXPECT_THAT(refusal(small), StartsWith("--up, --height and --step are for obj"));
}

TEST_F(Import, RefusesUtf16ThatIsCutInACharacter) {
  const std::string utf16 = resavings(small).back();
  EXPECT_EQ(sketch(load(utf16)), ".##./...#/..#.");
  EXPECT_EQ(refusal(utf16.substr(0, 7)), "byte 6: not valid UTF-16");
}

}  // namespace
}  // namespace skulk::test
