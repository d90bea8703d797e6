#include <random>
#include <set>
#include <vector>

#include "client/levels/file.hpp"
#include "client/levels/scenario_file.hpp"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

using LevelFile = WithRoom;

/// 5 x 3 cells, of which 13 are free. The guard sees the upper way alone.
const std::string kYard =
    "..<..\n"
    "S##.G\n"
    ".....\n";

/// A floor of 4 x 2, and a gallery over half of it.
const std::string kStoreys =
    "v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nv 0 0 3\nv 2 0 3\nv 2 2 3\nv 0 2 3\n"
    "f 1 2 3 4\nf 5 6 7 8\n";

TEST_F(LevelFile, IsSummedUpSavedAndDrawnByImport) {
  const std::string yard = scratch.write("Cour d'été.TXT", kYard);
  const std::string out = scratch.path("yard.json");
  const std::string image = scratch.path("yard.png");

  EXPECT_THAT(skulk({"import", yard, "--scale", "2", "--out", out, "--image", image}),
              prints("cour-d-t: from 0,0 to 10,6, 1 obstacle with 4 points, free area 52\n"));

  EXPECT_EQ(read_scenario(out).observers(0).position().x(), 5);
  EXPECT_THAT(read_file(image), testing::StartsWith("\x89PNG"));
  EXPECT_THAT(skulk({"import", out, "--image", image, "--json"}), prints(R"("free_area":52})"));
  EXPECT_EQ(skulk({"plan", out, "--json"}).out,
            skulk({"plan", yard, "--scale", "2", "--json"}).out);
}

TEST_F(LevelFile, IsTakenInPlaceOfAScenario) {
  const std::string yard = scratch.write("yard.level", kYard);
  const Daemon daemon;

  EXPECT_THAT(skulk({"plan", yard, "--format", "text"}), prints("found"));
  EXPECT_THAT(skulk({"visibility", yard, "--format", "text", "--scale", "10", "--at", "5,5"}),
              prints("guard-1"));
  EXPECT_THAT(daemon.skulk({"env", "create", yard, "--format", "text", "--json"}),
              prints(R"("free_area":13,)"));
  EXPECT_THAT(daemon.skulk({"observers", "list", "--env", "yard"}), prints("guard-1"));
}

TEST_F(LevelFile, PrintsTheWarningsOfItsImport) {
  const std::string hill = scratch.write("hill.obj", "v 0 0 0\nv 9 3 0\nv 0 0 9\nf 1 2 3\n");
  EXPECT_THAT(skulk({"import", hill, "--out", scratch.path("out.json")}).err,
              testing::HasSubstr("warning: " + hill + ": the heights run from 0 to 3"));
}

TEST_F(LevelFile, GivesOneStoreyOfAMeshOrNone) {
  const std::string mesh = scratch.write("house.obj", kStoreys);
  const auto run = [&](Words flags) {
    flags.insert(flags.begin(), {"import", mesh, "--out", scratch.path("out.json"), "--up", "Z"});
    return skulk(flags);
  };
  EXPECT_THAT(run({}), fails(2, "house.obj: line 10: overlapping storeys"));
  EXPECT_THAT(run({"--height", "-1:1"}), prints("free area 8\n"));
  EXPECT_THAT(run({"--height", "2:"}), prints("free area 4\n"));
  EXPECT_THAT(run({"--height", "2"}), fails(2, "--height: needs MIN:MAX"));
  EXPECT_THAT(run({"--height", "2:1"}), fails(2, "--height: MAX must be at least MIN"));
}

TEST_F(LevelFile, RefusesFlagsThatMakeNoSense) {
  for (const auto& [flag, value] :
       std::vector<std::pair<std::string, std::string>>{{"--scale", "0"},
                                                        {"--scale", "nan"},
                                                        {"--simplify", "-1"},
                                                        {"--step", "-1"},
                                                        {"--up", "w"},
                                                        {"--format", "dwg"},
                                                        {"--layer", "walls"}}) {
    EXPECT_THAT(skulk({"plan", room, flag, value}), fails(2, flag));
  }
  EXPECT_THAT(skulk({"plan", "--env", "room", "--scale", "2"}), fails(2, "--scale"));
}

/// Gives each free cell of a square map the least index among those that it can reach.
std::vector<int> regions_of(const std::string& cells, int side) {
  std::vector<int> regions(cells.size(), -1);
  const auto flood = [&](const auto& self, int x, int y, int region) -> void {
    const int cell = y * side + x;
    if (x < 0 || y < 0 || x >= side || y >= side || cells[cell] == '#' || regions[cell] >= 0)
      return;
    regions[cell] = region;
    for (const int step : {-1, 1}) {
      self(self, x + step, y, region);
      self(self, x, y + step, region);
    }
  };
  for (int cell = 0; cell < side * side; ++cell) flood(flood, cell % side, cell / side, cell);
  return regions;
}

TEST_F(LevelFile, JoinsTheSamePlacesOnceSimplified) {
  constexpr int kSide = 20;
  std::mt19937 random(7);
  std::set<bool> answers;
  for (int round = 0; round < 4; ++round) {
    std::string cells;
    std::string map;
    for (int cell = 1; cell <= kSide * kSide; ++cell) {
      cells += random() % 100 < 38 ? '#' : '.';
      map += cells.back() + std::string(cell % kSide == 0 ? "\n" : "");
    }
    const std::vector<int> regions = regions_of(cells, kSide);
    const auto text_of = [](int cell) {
      return std::to_string(cell % kSide) + " " + std::to_string(cell / kSide) + " ";
    };
    std::string scen = "version 1\n";
    std::vector<bool> joined;
    while (joined.size() < 25) {
      const int from = random() % cells.size();
      const int to = random() % cells.size();
      if (cells[from] == '#' || cells[to] == '#') continue;
      scen += "0 cave.txt 20 20 " + text_of(from) + text_of(to) + "1\n";
      joined.push_back(regions[from] == regions[to]);
    }

    const auto response = reply<v1::PlanPathsResponse>(
        skulk({"plan", scratch.write("cave.txt", map), "--scen", scratch.write("cave.scen", scen),
               "--simplify", "3", "--json", "--backend", "cpu"}));

    ASSERT_EQ(response.paths_size(), joined.size());
    for (int i = 0; i < response.paths_size(); ++i) {
      EXPECT_EQ(response.paths(i).status(),
                joined[i] ? v1::PATH_STATUS_FOUND : v1::PATH_STATUS_UNREACHABLE)
          << "query " << i << " on\n"
          << map;
      answers.insert(joined[i]);
    }
  }
  EXPECT_EQ(answers.size(), 2) << "both answers are tried";
}

}  // namespace
}  // namespace skulk::test
