#pragma once

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <optional>
#include <string>

#include "client/draw/palette.hpp"
#include "client/levels/scenario_file.hpp"
#include "tests/e2e/outcomes.hpp"
#include "tests/support/eventually.hpp"
#include "tests/viewer/screen.hpp"

namespace skulk::test {

/// The path runs straight along y = 15, and through the door. The guard looks east, far from it.
inline const std::string kYard = R"({
  "environment": {
    "id": "yard",
    "bounds": {"min": {"x": 0, "y": 0}, "max": {"x": 40, "y": 30}},
    "obstacles": [{"box": {"min": {"x": 29, "y": 0}, "max": {"x": 31, "y": 13}}},
                  {"box": {"min": {"x": 29, "y": 17}, "max": {"x": 31, "y": 30}}}],
    "doors": [{"id": "gate", "from": {"x": 30, "y": 13}, "to": {"x": 30, "y": 17}}]
  },
  "observers": [{"id": "guard", "position": {"x": 5, "y": 25}, "fov_degrees": 90, "range": 5}],
  "queries": [{"start": {"x": 3, "y": 15}, "goal": {"x": 37, "y": 15}, "radius": 0.4}]
})";

inline const std::string kStraightPath = "length 34.00, exposure 0.00";

MATCHER_P2(LiesAt, x, y, "") { return std::hypot(arg.x() - x, arg.y() - y) < 1e-6; }

/// Tests of `skulk-view` in a real window, which shows the yard at 20 pixels to the unit.
class Viewing : public testing::Test {
 protected:
  [[nodiscard]] Words command(Words arguments) const {
    arguments.insert(arguments.begin(), {screen.variable(), SKULK_VIEW});
    return arguments;
  }

  /// Returns once the yard is to be seen.
  void open(Words arguments) {
    screen.move(kAside);
    arguments.insert(arguments.end(), {"--look-at", "20,15", "--zoom", "20", "--out", out});
    viewer.emplace(command(arguments));
    ASSERT_TRUE(shows(at(19, 2), draw::kFloor));
  }

  /// Also checks, under the sanitisers, that it leaks nothing.
  void quit() {
    screen.key("ctrl+q");
    EXPECT_EQ(viewer->wait().status, 0);
    ASSERT_TRUE(eventually([&] { return screen.title().empty(); }));
  }

  /// Where a place is until the camera moves.
  [[nodiscard]] static Pixel at(double x, double y) {
    return {static_cast<int>(std::lround(680 + 20 * (x - 20))),
            static_cast<int>(std::lround(430 - 20 * (y - 15)))};
  }

  [[nodiscard]] testing::AssertionResult shows(Pixel pixel, draw::Colour colour) const {
    if (eventually([&] { return screen.colour(pixel) == colour.rgb; })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "the colour is " << fmt::format("{:06X}", screen.colour(pixel));
  }

  [[nodiscard]] testing::AssertionResult says(const testing::Matcher<std::string>& wanted) const {
    if (eventually([&] { return wanted.Matches(screen.title()); })) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the title is " << screen.title();
  }

  /// Presses Ctrl+S, which takes effect after all that came before it.
  [[nodiscard]] v1::Scenario save() const {
    std::filesystem::remove(out);
    screen.key("ctrl+s");
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(out); }));
    return read_scenario(out);
  }

  [[nodiscard]] std::size_t map_digest() const { return screen.digest(at(0, 30), at(40, 0)); }

  /// In the window, and beyond the yard's bounds.
  static constexpr Pixel kAside{1150, 40};

  Scratch scratch;
  const std::string yard = scratch.write("yard.json", kYard);
  const std::string out = scratch.path("saved.json");
  Screen screen;
  std::optional<Process> viewer;
};

}  // namespace skulk::test
