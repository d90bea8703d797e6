#include <png.h>

#include <array>

#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

using namespace std::string_literals;

template <class Samples>
std::string png_of(png_uint_32 width, png_uint_32 height, png_uint_32 format,
                   const Samples& samples) {
  png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format};
  std::string bytes(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t size = bytes.size();
  EXPECT_TRUE(
      png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr));
  return bytes.substr(0, size);
}

class Mask : public Importing {
 protected:
  Mask() : Importing("a.pgm") {}

  const std::string pgm = "P5\n# A comment\n3 2\n255\n\x00\x7F\x80\xFF\xFF\x0A"s;
  const std::string png =
      png_of(3, 2, PNG_FORMAT_GRAY, std::array<png_byte, 6>{0, 127, 128, 255, 255, 10});
};

TEST_F(Mask, BlocksDarkPixelsInEveryEncoding) {
  for (const std::string& picture :
       {pgm, png, "P2 3 2 15 0 7 8\r\n15 15 1"s, "P1\n3 2\n110\n001\n"s,
        "P5 3 2 65535\n\x00\xFF\x7F\xFF\x80\x00\xFF\x00\xFF\xFF\x01\x00"s,
        "P3 3 2 1  0 0 0  1 0 0  1 1 0  0 1 1  1 1 1  0 0 1\n"s}) {
    EXPECT_EQ(sketch(load(picture)), "##./..#") << picture;
  }
}

TEST_F(Mask, LeavesClearPixelsFree) {
  const std::array<png_byte, 8> pixels{0, 0, 0, 0, 0, 0, 0, 255};
  EXPECT_EQ(sketch(load(png_of(2, 1, PNG_FORMAT_RGBA, pixels), "a.PNG")), ".#");
}

TEST_F(Mask, RefusesAPictureThatIsCutOffOrTooLarge) {
  for (std::size_t size = 1; size < pgm.size(); ++size) {
    EXPECT_THAT(refusal(pgm.substr(0, size)), testing::ContainsRegex("^(header|row . of 2): "));
  }
  EXPECT_THAT(refusal(png.substr(0, 20)), StartsWith("header: cut off"));
  EXPECT_THAT(refusal(png.substr(0, png.size() - 20)), StartsWith("pixels: cut off"));
  EXPECT_EQ(refusal("P5 8193 9 255\n"), "has 8193 x 9 pixels, and the limit is 8192 a side");
  EXPECT_THAT(refusal(png_of(1, 8193, PNG_FORMAT_GRAY, std::string(8193, '\0'))),
              HasSubstr("limit"));
}

class Ros : public Importing {
 protected:
  Ros() : Importing("a.yaml") {
    scratch.write("plan é.pgm", "P2 3 2 255  0 205 254  254 254 15\n");
  }

  std::string cells(const std::string& text) { return sketch(load(text), 0.5); }

  const std::string yaml =
      "image: \"plan \\u00e9.pgm\"\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\n"
      "occupied_thresh: 0.65\nfree_thresh: 0.196\n";
};

TEST_F(Ros, PutsTheBottomLeftPixelAtTheOrigin) {
  EXPECT_THAT(load(yaml).bounds().min(), IsAt(-1, 2));
  EXPECT_THAT(load(yaml).bounds().max(), IsAt(0.5, 3));
  EXPECT_EQ(cells(yaml), "..#/##.");
}

TEST_F(Ros, FreesOnlyWhatItsThresholdsCallFree) {
  EXPECT_EQ(cells(replaced(yaml, "0.196", "0.25") + "mode: scale"), "..#/#..");
  EXPECT_EQ(cells(replaced(yaml, "negate: 0", "Negate: True")), "##./.##");
  EXPECT_EQ(cells(replaced(yaml, "0.196", "0.1") + "mode: raw"), "###/.##");
}

TEST_F(Ros, TakesTheGreyOfUnknownSpaceForAWallWhateverItsThresholdOrGamma) {
  const std::string lax = replaced(yaml, "0.196", "0.25");
  const std::array<png_byte, 4> greys{204, 205, 206, 180};
  const std::string plain = png_of(4, 1, PNG_FORMAT_GRAY, greys);
  // In place of its sRGB chunk, a gamma of 1, by which 180 would read as 218.
  const std::string linear = std::string(plain).replace(
      plain.find("sRGB") - 4, 13, "\0\0\0\4gAMA\0\1\x86\xA0\x31\xE8\x96\x5F"s);
  for (const std::string& picture : {"P2 4 1 255 204 205 206 180"s, plain, linear}) {
    scratch.write("plan é.pgm", picture);
    EXPECT_EQ(cells(lax), ".#.#");
    EXPECT_EQ(cells(lax + "mode: trinary"), ".#.#");
  }
}

TEST_F(Ros, TurnsAboutTheOriginAndBlocksAllBeyondThePicture) {
  const double yaw = 0.6;
  const v1::Environment level = load(replaced(yaml, "2, 0]", "2, 0.6]"));
  int tried = 0;
  for (int row = -30; row < 50; ++row) {
    for (int column = -30; column < 60; ++column) {
      const double u = (column + 0.5) / 20;
      const double v = (row + 0.5) / 20;
      const double x = -1 + u * std::cos(yaw) - v * std::sin(yaw);
      const double y = 2 + u * std::sin(yaw) + v * std::cos(yaw);
      const v1::Box& box = level.bounds();
      const bool free =
          (u > 0 && u < 1 && v > 0 && v < 0.5) || (u > 1 && u < 1.5 && v > 0.5 && v < 1);
      const bool inside =
          x > box.min().x() && x < box.max().x() && y > box.min().y() && y < box.max().y();
      ASSERT_EQ(inside && obstacles_over(level, x, y) == 0, free) << u << "," << v;
      tried += free;
    }
  }
  EXPECT_EQ(tried, 300);
}

TEST_F(Ros, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& saved : resavings(yaml)) EXPECT_EQ(cells(saved), cells(yaml)) << saved;
}

TEST_F(Ros, NamesThePlaceAndTheCause) {
  EXPECT_EQ(refusal(replaced(yaml, "0.5", "0,5")),
            "line 2: resolution must be a number above 0, is \"0,5\"");
  EXPECT_THAT(refusal(replaced(yaml, "2, 0]", "2]")), StartsWith("line 3: origin must be"));
  EXPECT_THAT(refusal(replaced(yaml, "0.196", "19.6")), StartsWith("line 6: free_thresh must be"));
  EXPECT_THAT(refusal(yaml + "mode: fuzzy"), StartsWith("line 7: mode must be one of"));
  EXPECT_EQ(refusal(yaml + "negate: 1"), "line 7: \"negate\" is given twice");
  EXPECT_EQ(refusal(replaced(yaml, "free_", "fre_")), "free_thresh: is required");
  EXPECT_THAT(refusal(yaml.substr(0, yaml.find(']'))), HasSubstr(": not valid YAML"));
  EXPECT_THAT(refusal("just words"), StartsWith("line 1: a ROS map has keys"));
  EXPECT_THAT(refusal(replaced(yaml, "plan ", "gone")), HasSubstr(".pgm: No such file"));
}

}  // namespace
}  // namespace skulk::test
