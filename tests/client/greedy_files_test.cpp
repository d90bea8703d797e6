// Small files that ask for much time or memory.

#include <fmt/format.h>
#include <sys/stat.h>

#include <numbers>

#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

class GreedyFile : public Importing {
 protected:
  GreedyFile() : Importing("level.txt") {}

  static std::string copies(int count, const std::string& text) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  }

  /// Each corner of a star whose 2,001 sides nearly all cross, with its x and y in `format`.
  static std::string star(const std::string& format) {
    std::string all;
    for (int i = 0; i < 2001; ++i) {
      const double angle = 2 * std::numbers::pi * i * 1000 / 2001;
      all += fmt::format(fmt::runtime(format), std::cos(angle), std::sin(angle));
    }
    return all;
  }

  const std::string tangled = "more pairs of sides cross within one ring than the limit of 10000";
};

TEST_F(GreedyFile, IsRefusedIfItsOutlinesCrossMillionsOfTimes) {
  EXPECT_EQ(refusal("[BORDER]\n" + star("{} {}\n")), tangled);
  EXPECT_EQ(refusal(R"({"type": "Polygon", "coordinates": [[)" + star("[{}, {}],") + "[1, 0]]]}",
                    "a.geojson"),
            tangled);

  std::string triangles;
  std::string ring;
  for (int i = 1; i <= 2001; ++i) {
    triangles += fmt::format("f {} {} {}\n", i, i % 2001 + 1, (i + 1) % 2001 + 1);
    ring += fmt::format(" {}", i);
  }
  EXPECT_EQ(refusal(star("v {} 0 {}\n") + triangles, "a.obj"),
            "more pairs of sides cross than the limit of 500000");
  EXPECT_EQ(
      refusal("mesh 3 2001 1\n" + star("{} {}\n") + "1 2001" + ring + copies(2001, " 0"), "a.mesh"),
      tangled);

  options.simplify = 1;
  EXPECT_EQ(refusal("[BORDER]\n0 0\n9 0\n0 9\n[OBSTACLE]\n" + star("{} {}\n")), tangled);
}

TEST_F(GreedyFile, IsRefusedIfItsFacesArePiledUp) {
  const std::string corners = "v 0 0 0\nv 1 1 0\nv 0 0 1\n";
  EXPECT_EQ(load(corners + copies(50, "f 1 2 3\n"), "a.obj").obstacles_size(), 1);
  EXPECT_THAT(refusal(corners + copies(3000, "f 1 2 3\n"), "a.obj"),
              testing::StartsWith("more pairs of sides touch than the limit of "));
}

TEST_F(GreedyFile, IsRefusedIfAPictureClaimsMorePixelsThanItCouldHold) {
  using namespace std::string_literals;
  EXPECT_EQ(
      refusal(
          "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x20\0\0\0\x20\0\x08\0\0\0\0\x57\xC1\x95\x85\0\0\0\0IDAT"s,
          "a.png"),
      "pixels: cut off or not valid PNG: 41 bytes cannot hold 8192 x 8192");
}

TEST_F(GreedyFile, IsRefusedIfItsPictureIsAPipe) {
  ASSERT_EQ(mkfifo(scratch.path("pipe").c_str(), 0600), 0);
  EXPECT_THAT(refusal("{image: pipe, resolution: 1, origin: [0, 0, 0], negate: 0, "
                      "occupied_thresh: 1, free_thresh: 0}",
                      "a.yaml"),
              testing::EndsWith("pipe: is not a plain file"));
}

TEST_F(GreedyFile, IsRefusedIfLongTextIsCopiedToManyShapes) {
  const auto map_of = [](const std::string& attributes, const std::string& properties) {
    return fmt::format(
        "<map width='1' height='1' tilewidth='1' tileheight='1'><objectgroup name='walls'>"
        "<object {}><properties>{}</properties><polyline points='{}'/></object>"
        "</objectgroup></map>",
        attributes, properties, copies(200, "0,0 5,5 "));
  };
  const std::string text(50'000, 'a');
  EXPECT_THAT(refusal(map_of("name='" + text + "'", ""), "a.tmx"),
              testing::EndsWith("more letters in its ids than the limit of 16000000"));
  EXPECT_THAT(
      refusal(map_of("type='zone'", "<property name='tags' value='" + text + "'/>"), "a.tmx"),
      testing::EndsWith("more letters in its tags, keys and teams than the limit of 16000000"));
}

}  // namespace
}  // namespace skulk::test
