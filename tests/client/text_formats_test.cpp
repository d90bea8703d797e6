#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class TextMap : public Importing {
 protected:
  TextMap() : Importing("a.txt") {}

  const std::string yard =
      "######\n"
      "#S v G\n"
      "#X=~.O\n"
      "#G.<.S\n";
};

TEST_F(TextMap, MakesAnObstacleOfEachKind) {
  const v1::Environment level = load(yard);

  EXPECT_EQ(sketch(level), "######/#...../####../#.....");
  ASSERT_EQ(level.obstacles_size(), 4);
  int x = 0;
  for (const v1::ObstacleKind kind : {v1::OBSTACLE_KIND_WALL, v1::OBSTACLE_KIND_LOW,
                                      v1::OBSTACLE_KIND_GLASS, v1::OBSTACLE_KIND_SCREEN}) {
    EXPECT_EQ(level.obstacles(x).kind(), kind);
    EXPECT_TRUE(encloses(level.obstacles(x).outline(), x + 0.5, 2.5));
    ++x;
  }
}

TEST_F(TextMap, PutsGuardsStartsAndGoalsAtCellCentres) {
  const v1::Scenario scenario = read(yard);

  ASSERT_EQ(scenario.observers_size(), 3);
  EXPECT_THAT(scenario.observers(0).position(), IsAt(3.5, 1.5));
  EXPECT_EQ(scenario.observers(0).heading_degrees(), 90) << "towards the later rows";
  EXPECT_EQ(scenario.observers(0).fov_degrees(), 90);
  EXPECT_FALSE(scenario.observers(1).has_fov_degrees());
  EXPECT_EQ(scenario.observers(2).heading_degrees(), 180);
  ASSERT_EQ(scenario.queries_size(), 2);
  EXPECT_THAT(scenario.queries(1).start(), IsAt(5.5, 3.5));
  EXPECT_THAT(scenario.queries(1).goal(), IsAt(5.5, 1.5));
  EXPECT_THAT(scenario.queries(1).other_goals(), testing::ElementsAre(IsAt(1.5, 3.5)));
}

TEST_F(TextMap, ReadsTheSameHoweverItWasSaved) {
  expect_same_however_saved(yard);
  EXPECT_EQ(read(replaced(yard, "S v G", "s V g")).DebugString(), read(yard).DebugString());
  EXPECT_EQ(sketch(load("  #.\n  .#\n")), "#./.#");
}

TEST_F(TextMap, NamesTheLineAndTheCause) {
  EXPECT_THAT(refusal(replaced(yard, "~", "?")), StartsWith("line 3: cell 4 is \"?\""));
  EXPECT_THAT(refusal(yard.substr(0, 17)), StartsWith("line 3: the row fills columns 1 to 3"));
  EXPECT_THAT(refusal("##\n ##\n"), StartsWith("line 2: the row fills columns 2 to 3"));
  EXPECT_EQ(refusal("S."), "has a start S and no goal G");
  EXPECT_THAT(refusal("G."), StartsWith("has a goal G and no start"));
  EXPECT_EQ(refusal("\n"), "is empty");
  EXPECT_THAT(refusal(std::string(8193, '.')), HasSubstr("at most 8192 cells"));
  EXPECT_THAT(refusal(std::string(1001, 'S') + "G"), HasSubstr("limit of 1000"));
}

class PolygonList : public Importing {
 protected:
  PolygonList() : Importing("a.txt") {}

  const std::string field =
      "[SCALE]\n0.5\n\n[BORDER]\n0 0\n8 0\n8 2\n6 2\n6 6\n0 6\n\n[OBSTACLE]\n2 2\n2 4\n4 4\n4 2\n";
};

TEST_F(PolygonList, FreesTheBorderButForItsObstacles) {
  EXPECT_EQ(sketch(load(field)), "..../.#.#/...#");
  EXPECT_EQ(sketch(load(replaced(field, "[SCALE]\n0.5", "")), 2), "..../.#.#/...#");
  EXPECT_EQ(sketch(load(replaced(field, "BORDER", "Border"))), "..../.#.#/...#");
  expect_same_however_saved(field);
}

TEST_F(PolygonList, NamesTheLineAndTheCause) {
  EXPECT_THAT(refusal(field + "7"), StartsWith("line 17: a point needs 2 numbers"));
  EXPECT_EQ(refusal(field + "[OBSTACLE]\n1 1"), "line 17: the section needs 3 points, has 1");
  EXPECT_EQ(refusal(field + "[BORDER]"), "line 17: [BORDER] is given twice");
  EXPECT_THAT(refusal(field + "[OBST"), StartsWith("line 17: needs [SCALE]"));
  EXPECT_THAT(refusal(replaced(field, "0.5", "0")), StartsWith("line 2: the scale must be above"));
  EXPECT_THAT(refusal(replaced(field, "BORDER", "OBSTACLE")), HasSubstr("no [BORDER]"));
}

class Scen : public Importing {
 protected:
  Scen() : Importing("Hall.txt") {}

  v1::Scenario with(const std::string& scen, const std::string& level = "S..\n..G\n") {
    options.scen = scratch.write("a.scen", scen);
    return read(level);
  }

  std::string fault(const std::string& scen) {
    try {
      return "accepted " + with(scen).DebugString();
    } catch (const BadInput& error) {
      return replaced(error.what(), options.scen + ": ", "");
    }
  }

  const std::string two =
      "version 1.0\n0\tmy maps/hall.map\t3\t2\t2\t0\t0\t1\t2.4\n1 c:\\maps\\HALL.map 3 2 1 1 1 0 "
      "1\n";
};

TEST_F(Scen, ReplacesTheQueriesOfAGridWithCellCentres) {
  const v1::Scenario scenario = with(two);

  ASSERT_EQ(scenario.queries_size(), 2);
  EXPECT_THAT(scenario.queries(0).start(), IsAt(2.5, 0.5));
  EXPECT_THAT(scenario.queries(0).goal(), IsAt(0.5, 1.5));
  for (const std::string& saved : resavings(two)) {
    EXPECT_EQ(with(saved).DebugString(), scenario.DebugString()) << saved;
  }
  options.scale = 2;
  EXPECT_THAT(with(two).queries(0).start(), IsAt(5, 1));
}

TEST_F(Scen, KeepsItsCoordinatesForCornersAndForOtherLevels) {
  EXPECT_THAT(with(two, "[BORDER]\n0 0\n9 0\n0 9\n").queries(0).start(), IsAt(2, 0));
  options.scen_corners = true;
  EXPECT_THAT(with(two).queries(0).start(), IsAt(2, 0));
}

TEST_F(Scen, PicksTheLevelsLinesAmongThoseOfSeveralMaps) {
  EXPECT_EQ(with(two + "0 yard.map 9 9 0 0 1 1 1\n").queries_size(), 2);
  EXPECT_EQ(fault(replaced(replaced(two, "hall", "attic"), "HALL", "cellar")),
            "is for several maps, and none is \"Hall\"");
}

TEST_F(Scen, NamesTheLineAndTheCause) {
  EXPECT_THAT(fault(two + "1 hall.map 3 2 1"), StartsWith("line 4: needs 9 fields"));
  EXPECT_THAT(fault(replaced(two, "1 1 1 0", "1 one 1 0")), StartsWith("line 3: start y must be"));
  EXPECT_EQ(fault(replaced(two, "3 2", "2 3")),
            "line 3: is for a map of 2 x 3 cells, and the level has 3 x 2");
  EXPECT_THAT(fault("type octile\n"), StartsWith("line 1: needs \"version 1\""));
  EXPECT_THAT(fault("version 1\n"), HasSubstr("ends before its first query"));
  EXPECT_THAT(refusal(two, "b.scen"), HasSubstr("--scen"));
}

}  // namespace
}  // namespace skulk::test
