#include <cairo.h>
#include <fmt/format.h>

#include <cstring>
#include <memory>

#include "client/viewer/world/layers.hpp"
#include "tests/viewer/viewing.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;

using Looking = Viewing;

struct Desktop {
  int dots_per_inch;
  bool y_down;
};

void PrintTo(const Desktop& desktop, std::ostream* stream) {
  *stream << desktop.dots_per_inch << "dpi" << (desktop.y_down ? "YDown" : "");
}

class LookingOn : public Viewing, public testing::WithParamInterface<Desktop> {};

TEST_P(LookingOn, TheMouseIsExactAtAnyZoom) {
  const auto [dots, y_down] = GetParam();
  screen.set_dots_per_inch(dots);
  // On each desktop this comes to the same pixels.
  Words words{yard,        "--out",    out,
              "--look-at", "2,13",     "--zoom",
              "20",        "--window", fmt::format("{}x{}", 1360 * 96 / dots, 860 * 96 / dots)};
  if (y_down) words.emplace_back("--y-down");
  viewer.emplace(command(words));
  const int up = y_down ? 1 : -1;
  const Pixel start{700, 430 + 40 * up};
  ASSERT_TRUE(says(HasSubstr(kStraightPath)));
  ASSERT_TRUE(shows({start.x - 4 * dots / 96, start.y}, draw::kPathBlue));

  constexpr int kNotches = 25;
  screen.move(start);
  screen.xdotool({"click", "--repeat", std::to_string(kNotches), "--delay", "1", "4"});
  screen.drag({620, 200}, {650, 220});  // Pans.
  ASSERT_TRUE(shows({start.x + 30 + 60, start.y + 20}, draw::kPathBlue));
  screen.drag({start.x + 30, start.y + 20}, {start.x + 30 + 70, start.y + 20 + 90 * up});

  const double zoom = 20 * std::pow(1.25, kNotches);
  EXPECT_THAT(save().queries(0).start(), LiesAt(3 + 70 / zoom, 15 + 90 / zoom));
  EXPECT_TRUE(shows({start.x + 100 - 3, start.y + 20 + 90 * up}, draw::kPathBlue));
}

INSTANTIATE_TEST_SUITE_P(Desktops, LookingOn,
                         testing::Values(Desktop{96, true}, Desktop{192, false}));

TEST_F(Looking, EachLayerIsSwitchedByItsBox) {
  screen.move(kAside);
  viewer.emplace(command({ONE_OF_EVERYTHING, "--seconds", "1", "--query", "walk", "--window",
                          "1000x600", "--show", "hiding,axis,nearest,corridor,field,probability"}));
  ASSERT_TRUE(says(HasSubstr("length")));
  const auto picture = [&] { return screen.digest({280, 0}, {810, 400}); };
  // The graph is switched on, and every other layer off. From the top down, nothing hides the next.
  for (int layer = viewer::kLayerCount - 1; layer >= 0; --layer) {
    const Pixel box{832, 44 + 22 * (viewer::kLayerCount - 1 - layer)};
    screen.move(box);
    const std::size_t before = picture();
    screen.click(box);
    ASSERT_TRUE(eventually([&] { return picture() != before; })) << viewer::kLayerNames[layer].flag;
  }
  screen.click({832, 44 + 22 * (viewer::kLayerCount - 1 - viewer::kGraph)});
  EXPECT_TRUE(eventually([&] {
    for (int x = 300; x < 790; ++x) {
      if (screen.colour({x, 250}) != draw::kFloor.rgb) return false;
    }
    return true;
  }));
}

TEST_F(Looking, HoveringListsWhoSeesThePlace) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  // The tip lies right of the cursor, with the place, the visibility, and a line for each watcher.
  const auto margin_of_line = [](Pixel cursor, int number) {
    return Pixel{cursor.x + 28, cursor.y + 6 + 14 * number};
  };
  screen.move(at(8, 24));
  EXPECT_TRUE(shows(margin_of_line(at(8, 24), 3), draw::kWhite));
  screen.move(at(12, 8));
  EXPECT_TRUE(shows(margin_of_line(at(12, 8), 2), draw::kWhite));
  EXPECT_TRUE(shows(margin_of_line(at(12, 8), 3), draw::kFloor));
}

TEST_F(Looking, TheTimeSliderShowsTheAgentAndThePatrolsAtThatTime) {
  std::string timed = replaced(kYard, R"("radius": 0.4)", R"("radius": 0.4, "speed": 2)");
  timed = replaced(timed, R"("position": {"x": 5, "y": 25})", R"("patrol": {"keyframes": [
      {"position": {"x": 5, "y": 25}}, {"time": 4, "position": {"x": 15, "y": 25}}]})");
  ASSERT_NO_FATAL_FAILURE(open({scratch.write("timed.json", timed)}));
  ASSERT_TRUE(says(HasSubstr("17.0 s")));
  ASSERT_TRUE(shows(at(18, 24), draw::kFloor));
  screen.click({92, 62});  // That is 8.4 of the slider's 17 seconds.
  EXPECT_TRUE(shows(at(3 + 2 * 8.4, 15.15), draw::kPathBlue));
  EXPECT_TRUE(eventually([&] { return screen.colour(at(18, 24)) != draw::kFloor.rgb; }));
  EXPECT_TRUE(shows(at(8, 24), draw::kFloor));
}

TEST_F(Looking, AScreenshotShowsTheWorld) {
  const std::string file = scratch.path("yard.png");
  Process process(command({yard, "--look-at", "20,15", "--zoom", "20", "--screenshot", file}));
  ASSERT_THAT(process.finish(), prints(""));
  const std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)> png(
      cairo_image_surface_create_from_png(file.c_str()), cairo_surface_destroy);
  ASSERT_EQ(cairo_image_surface_get_width(png.get()), 1360);
  ASSERT_EQ(cairo_image_surface_get_height(png.get()), 860);
  const auto colour = [&](Pixel pixel) {
    std::uint32_t value = 0;
    const std::ptrdiff_t index = pixel.y * 1360 + pixel.x;
    std::memcpy(&value, cairo_image_surface_get_data(png.get()) + 4 * index, sizeof value);
    return value & 0xFFFFFF;
  };
  EXPECT_EQ(colour(at(30, 5)), draw::kWallGrey.rgb);
  EXPECT_EQ(colour(at(17, 15)), draw::kPathBlue.rgb);
  EXPECT_EQ(colour(at(8, 26)), draw::kFullSight.rgb);
  EXPECT_EQ(colour(at(8, 4)), draw::kFloor.rgb);
}

TEST_F(Looking, WithNoDisplayTheErrorPointsToPictures) {
  EXPECT_THAT(Process({"DISPLAY=", SKULK_VIEW, yard}).finish(), fails(1, "--image"));
}

TEST_F(Looking, BadInputIsRefusedByName) {
  const auto run = [&](const Words& words) { return Process(command(words)).finish(); };
  EXPECT_THAT(run({}), fails(2, "give a SCENARIO file or --env ID"));
  EXPECT_THAT(run({yard, "--show", "path,ghosts"}), fails(2, "ghosts"));
  EXPECT_THAT(run({yard, "--window", "10x10"}), fails(2, "--window"));
  EXPECT_THAT(run({yard, "--query", "2"}), fails(2, "--query"));
  EXPECT_THAT(run({yard, "--follow", "nobody"}), fails(2, "nobody"));
  EXPECT_THAT(run({scratch.write("bad.json", replaced(kYard, R"("range": 5)", R"("range": -5)"))}),
              fails(2, "range"));
  EXPECT_THAT(run({yard, "--screenshot", scratch.path("no/yard.png")}), fails(1, "no/yard.png"));
}

}  // namespace
}  // namespace skulk::test
