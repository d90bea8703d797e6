#include <random>
#include <sstream>

#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// A y-up quad over [x0, x1] x [z0, z1], whose height goes from `low` at x0 to `high` at x1.
std::string slab(double x0, double x1, double z0, double z1, double low = 0, double high = 0) {
  std::ostringstream text;
  text.precision(12);
  text << "v " << x0 << ' ' << low << ' ' << z0 << "\nv " << x0 << ' ' << low << ' ' << z1 << "\nv "
       << x1 << ' ' << high << ' ' << z1 << "\nv " << x1 << ' ' << high << ' ' << z0
       << "\nf -4 -3 -2 -1\n";
  return text.str();
}

class Obj : public Importing {
 protected:
  Obj() : Importing("a.obj") {}

  const std::string corner =
      "# An L\nmtllib gone.mtl\no Floor\n"
      "v 0 0 0\nv 2 0 0\nv 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2 1.0\nvn 0 1 0\nusemtl None\n"
      "f 1/1/1 2//1 3/2 4 5 6 # concave\n";
  /// A floor, a ramp beside it, and a gallery that the ramp leads to, over the floor.
  const std::string house =
      slab(0, 4, 0, 1) + slab(0, 4, 1, 2, 0, 4) + slab(4, 5, 0, 2, 4, 4) + slab(2, 4, 0, 1, 4, 4);
};

TEST_F(Obj, FreesExactlyWhatItsFacesCover) {
  for (std::uint32_t seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    std::string expected;
    for (int z = 0; z < 6; ++z) {
      for (int x = 0; x < 6; ++x) {
        const bool floor = x == z || random() % 2 == 0;
        if (floor) text += slab(x, x + 1, z, z + 1);
        expected += floor ? '.' : '#';
      }
      expected += z < 5 ? "/" : "";
    }
    EXPECT_EQ(sketch(load(text)), expected) << "seed " << seed;
  }
}

TEST_F(Obj, ReadsEveryFormOfIndexHoweverItWasSaved) {
  EXPECT_EQ(sketch(load(corner)), "../.#");
  EXPECT_EQ(sketch(load(replaced(replaced(corner, "\nv ", "\nV\t"), "\nf", "\nF"))), "../.#");
  expect_same_however_saved(corner);
}

TEST_F(Obj, AsksForTheUpAxisWhereItIsNotY) {
  const std::string z_up = "v 0 0 0\nv 3 0 0.1\nv 0 2 0\nf 1 2 3\n";
  EXPECT_THAT(refusal(z_up), HasSubstr("--up z"));
  options.storey.up = UpAxis::kZ;
  EXPECT_THAT(load(z_up).bounds().max(), IsAt(3, 2));
}

TEST_F(Obj, RefusesOverlappingStoreysByTheirLinesAndHeights) {
  EXPECT_THAT(refusal(house),
              testing::MatchesRegex("line 20: overlapping storeys: .* height 4, and that of line 5 "
                                    "has 0; .*--height MIN:MAX.*from 0 to 4.*"));
  EXPECT_EQ(sketch(load(slab(0, 2, 0, 1) + slab(1, 3, 0, 1))), "...") << "one storey, drawn twice";
}

TEST_F(Obj, LeavesOutLooseIslandsOnlyWhereTheyOverlapAndSaysSo) {
  const std::string ground = slab(0, 3, 0, 2) + slab(3, 6, 0, 2, 0.2, 0.2);
  EXPECT_EQ(sketch(load(ground + slab(7, 8, 0, 1))), "......#./......##");
  EXPECT_THAT(warnings, testing::IsEmpty());

  // The roofs come first, and one has just the outline of a face below.
  EXPECT_EQ(
      sketch(load(slab(0, 1, 0, 1, 9, 9) + slab(0, 3, 0, 2, 5, 5) + ground + slab(6, 7, 0, 2))),
      "......./.......");
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0], HasSubstr("left out: 2 of 3 pieces, with 33.3% of the area and the face "
                                     "of line 5 (there the heights run from 5 to 9)"));
  EXPECT_THAT(refusal(ground + slab(0, 5, 0, 2, 4, 4)), HasSubstr("overlapping storeys"));
}

TEST_F(Obj, WarnsOfHeightsThatCouldHideAnAgent) {
  load(slab(0, 4, 0, 1, 0, 0.9));
  EXPECT_THAT(warnings, testing::IsEmpty());
  load(slab(0, 4, 0, 1, 0, 8) + slab(4, 8, 0, 1, 8, 0));
  EXPECT_THAT(warnings, testing::ElementsAre(
                            HasSubstr("a.obj: the heights run from 0 to 8, and are dropped")));
}

TEST_F(Obj, JoinsALineThatEndsWithABackslashToTheNext) {
  const std::string broken =
      replaced(replaced(corner, "3/2 4", "\\\n 3/2\\ \n4"), "v 2 0 1", "v \\\n2 0 1");
  EXPECT_EQ(sketch(load(replaced(broken, "# An L", "# From C:\\"))), "../.#");
  expect_same_however_saved(broken);
}

TEST_F(Obj, CutsRampsAtTheLimitsOfTheStorey) {
  options.storey.height = {0, 2};
  EXPECT_EQ(sketch(load(house)), "..../..##");
  options.storey.height = {3, 4};
  EXPECT_EQ(sketch(load(house)), ".../#..");
  options.storey.height = {0.3, 0.3};
  EXPECT_EQ(sketch(load(slab(0, 2, 0, 1, 0.3, 0.3))), "..");
  options.storey.height = {5, 6};
  EXPECT_THAT(refusal(house), HasSubstr("within --height (the heights run from 0 to 4)"));
}

TEST_F(Obj, ClosesCracksBetweenTiles) {
  const std::string tiles =
      slab(0, 1, 0, 2) + slab(1.000001, 2, 0, 0.7) + slab(0.999999, 2, 0.700001, 2);
  EXPECT_EQ(load(tiles).obstacles_size(), 0);
  EXPECT_EQ(load(slab(0, 1, 0, 2) + slab(1.001, 2, 0, 2)).obstacles_size(), 1) << "a thin wall";
}

TEST_F(Obj, WallsOffALedgeAboveAStep) {
  const std::string riser = "v 1 0 0\nv 1 0 1\nv 1 0.6 1\nf -1 -2 -3\n";
  const std::string terrace = slab(0, 1, 0, 2) + riser + slab(1, 2, 0, 1, 0.6, 0.6);
  EXPECT_EQ(obstacles_over(load(terrace), 1, 0.5), 1);
  options.storey.step = 0.6;
  EXPECT_EQ(obstacles_over(load(terrace), 1, 0.5), 0);
}

TEST_F(Obj, NamesTheLineAndTheCause) {
  EXPECT_EQ(refusal(replaced(corner, "v 2 0 1", "v 2 0")),
            "line 6: a vertex needs 3 numbers, has 2");
  EXPECT_THAT(refusal(replaced(corner, "v 2 0 1", "v 2 0 1,5")), StartsWith("line 6: z must be"));
  EXPECT_THAT(refusal(replaced(corner, "v 2 0 1", "v nan 0 1")), StartsWith("line 6: x must be"));
  EXPECT_THAT(refusal(corner + "f 1 2 7"), StartsWith("line 13: a vertex must be"));
  EXPECT_THAT(refusal(corner + "f 1 2 0"), StartsWith("line 13: vertices count from 1"));
  EXPECT_THAT(refusal(corner + "f 1 2"), StartsWith("line 13: a face needs 3"));
  EXPECT_THAT(refusal("v 0 0 0\n"), StartsWith("line 1: the file ends with no face"));
}

class Mesh : public Importing {
 protected:
  Mesh() : Importing("a.mesh") {}

  /// Each has two unit squares side by side.
  const std::string second =
      "mesh\n2\n6 2\n"
      "0 0 2 0 -1\n1 0 3 0 1 -1\n2 0 2 1 -1\n0 1 2 0 -1\n1 1 3 0 1 -1\n2 1 2 1 -1\n"
      "4 0 1 4 3 -1 -1 1 -1\n4 1 2 5 4 0 -1 -1 -1\n";
  const std::string third =
      "mesh\n3\n7 3\n-1 0\n0 0\n1 0\n-1 1\n0 1\n1 1\n0 3\n"
      "1 4 1 2 5 4 0 0 2 -3\n1 4 2 3 6 5 1 0 0 -3\n0 4 4 5 6 7 0 -1 -2 0\n";
};

TEST_F(Mesh, FreesTheWalkableFacesOfEitherVersion) {
  EXPECT_EQ(sketch(load(second)), "..");
  EXPECT_EQ(load(second).obstacles_size(), 0);
  EXPECT_EQ(sketch(load(third)), "..");
  EXPECT_THAT(load(third).bounds().min(), IsAt(-1, 0));
  EXPECT_EQ(sketch(load(replaced(third, "\n0 4 4", "\n1 4 4"))), "../../##");
}

TEST_F(Mesh, KeepsAWallBetweenTwoWalkableFaces) {
  EXPECT_EQ(obstacles_over(load(replaced(second, "-1 -1 1 -1", "-1 -1 -1 -1")), 1, 0.5), 1);
  EXPECT_EQ(obstacles_over(load(replaced(third, "5 1 0 0", "5 -1 0 0")), 0, 0.5), 1);
  EXPECT_EQ(obstacles_over(load(third), 0, 0.5), 0);
}

TEST_F(Mesh, ReadsTheSameHoweverItWasSaved) {
  expect_same_however_saved(second);
  EXPECT_EQ(sketch(load(replaced(replaced(third, "\n", " "), "mesh", "MESH"))), "..");
}

TEST_F(Mesh, NamesTheLineAndTheCause) {
  for (std::size_t size = 1; size + 1 < third.size(); ++size) {
    EXPECT_THAT(refusal(third.substr(0, size)), StartsWith("line ")) << size;
  }
  EXPECT_EQ(refusal(replaced(third, "1 4 1 2", "1 4 0 2")),
            "line 11: a face's vertex must be a whole number from 1 to 7, is \"0\"");
  EXPECT_THAT(refusal(replaced(third, "mesh\n3", "mesh\n4")), StartsWith("line 2: the version"));
  EXPECT_THAT(refusal(replaced(third, "7 3", "2000001 3")), HasSubstr("to 2000000"));
  EXPECT_THAT(refusal(third + "1"), StartsWith("line 14: there is more"));
  EXPECT_EQ(refusal(replaced(third, "\n1 4", "\n0 4")), "has no area to walk on");
}

}  // namespace
}  // namespace skulk::test
