#include "server/gpu/gl_renderer.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <random>
#include <thread>
#include <vector>

#include "server/engine/core/error.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/gpu/driver_fault.hpp"

namespace skulk {
namespace {

/// Not a whole number of tiles either way. A cell is one unit, and a quantum is 1.
constexpr Grid kGrid{.columns = 250, .rows = 200};

MapCanvas dark_canvas() { return {VisibilityMap(kGrid), 1}; }

/// A full turn round `eye`.
Fan fan_of(Vec2 eye, Polyline rim) {
  rim.push_back(rim.front());
  return {.eye = eye, .rim = rim, .box = Box::around(rim), .strength = 1000};
}

Fan square_fan(Vec2 eye, double reach) {
  return fan_of(eye, {eye + Vec2{reach, reach}, eye + Vec2{-reach, reach},
                      eye + Vec2{-reach, -reach}, eye + Vec2{reach, -reach}});
}

/// Many shadow edges, each a triangle of no area.
Fan ragged_fan(std::mt19937& random, Vec2 eye, double least, double most, int steps = 720) {
  std::uniform_real_distribution<double> reach(least, most);
  Polyline rim;
  for (int step = 0; step < steps; ++step) {
    const Vec2 ray = direction(radians(360.0 * step / steps));
    rim.push_back(eye + ray * reach(random));
    rim.push_back(eye + ray * reach(random));
  }
  return fan_of(eye, rim);
}

class GlDrawing : public testing::Test {
 protected:
  /// Calls `check(offset from the eye, value)` for each cell, until the test fails.
  template <typename Check>
  void draw_and_check(const Fan& fan, const Check& check) {
    MapCanvas canvas = dark_canvas();
    renderer.draw({&fan, 1}, canvas);
    const VisibilityMap map = std::move(canvas).finish();
    for (int cell = 0; cell < kGrid.size() && !HasFailure(); ++cell) {
      check(kGrid.center(cell) - fan.eye, map.at(cell % kGrid.columns, cell / kGrid.columns));
    }
  }

  GlRenderer renderer{gl::Devices::kAny};
};

TEST_F(GlDrawing, CoversEachCellOfAFanExactlyOnce) {
  std::mt19937 random(1);
  // On a cell's centre, on a corner, in general position, and so near the edge as to be clipped.
  for (const Vec2 eye : {Vec2{120.5, 100.5}, {120, 100}, {111.37, 95.81}, {20.3, 190.6}}) {
    draw_and_check(ragged_fan(random, eye, 40, 90), [&](Vec2 offset, float value) {
      if (length(offset) < 39.9) {
        EXPECT_EQ(value, 1000) << "at " << offset.x << ", " << offset.y;
      } else {
        EXPECT_EQ(value, value > 0 && length(offset) < 90.1 ? 1000 : 0);
      }
    });
  }
}

TEST_F(GlDrawing, ShadesByRangeAndFalloff) {
  for (const Falloff falloff : {Falloff::kNone, Falloff::kLinear, Falloff::kQuadratic}) {
    Fan fan = square_fan({120.2, 90.7}, 80);
    fan.inverse_range = 1.0F / 60;
    fan.falloff = falloff;

    draw_and_check(fan, [&](Vec2 offset, float value) {
      const double left = 1 - length(offset) / 60;
      if (std::abs(left) < 1e-5) return;
      if (left < 0) {
        EXPECT_EQ(value, 0);
      } else {
        EXPECT_NEAR(value, 1000 * std::pow(left, static_cast<int>(falloff)) + 0.5, 0.51);
        EXPECT_EQ(value, std::ceil(value));
      }
    });
  }
}

TEST_F(GlDrawing, OpensOnlyTheTilesThatChange) {
  Fan dot = square_fan({80, 48}, 40);
  dot.inverse_range = 1.0F / 5;
  Fan taken_back = square_fan({200, 150}, 30);
  taken_back.sign = -1;
  MapCanvas canvas = dark_canvas();

  renderer.draw({}, canvas);
  renderer.draw(std::vector{square_fan({200, 150}, 30), dot, Fan{}, taken_back}, canvas);

  EXPECT_THAT(canvas.opened_tiles(), testing::ElementsAre(canvas.tile_grid().index(2, 1)));
  EXPECT_EQ(renderer.counts().bytes_read / sizeof(VisibilityMap::Tile), 1U);
}

TEST_F(GlDrawing, EqualsTheCpuBackEndForFansOfAnySizeStrengthAndNumberOfEdges) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> fraction(0, 1);
  for (int i = 0; i < 60; ++i) {
    // Two fans have more edges than a software renderer's loops allow, or nearly so.
    const int steps = i == 0 ? 40'000 : i == 1 ? 14'900 : 3 + i;
    const Vec2 eye{300 * fraction(random) - 25, 250 * fraction(random) - 25};
    Fan fan = ragged_fan(random, i < 2 ? Vec2{48, 48} : eye, 5, i < 2 ? 15 : 5 * i, steps);
    fan.inverse_range =
        i % 7 == 0 ? 0 : std::pow(10.0F, -1 - (i % 5 == 0 ? 30 : 2) * fraction(random));
    fan.radius = i % 2 == 0 ? 0 : 20 * fraction(random);
    fan.strength = i % 11 == 0 ? 1e-9F : 8e6F * fraction(random);
    fan.falloff = static_cast<Falloff>(i % 3);
    MapCanvas canvas = dark_canvas();
    CpuRenderer().draw({&fan, 1}, canvas);
    const VisibilityMap expected = std::move(canvas).finish();

    draw_and_check(fan, [&](Vec2 offset, float value) {
      const int cell = kGrid.index_at(fan.eye + offset);
      EXPECT_EQ(value, expected.at(cell % kGrid.columns, cell / kGrid.columns)) << "fan " << i;
    });
  }
}

TEST_F(GlDrawing, TakesFansBackExactlyInAnyCompany) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> place(0, 200);
  std::vector<Fan> fans;
  for (int i = 0; i < 40; ++i) {
    Fan& fan = fans.emplace_back(ragged_fan(random, {place(random), place(random)}, 5, 70));
    fan.inverse_range = 1.0F / 65;
    fan.falloff = Falloff::kQuadratic;
    fan.strength = 65'535.7F;
  }
  MapCanvas canvas = dark_canvas();
  renderer.draw(fans, canvas);
  ASSERT_GT(canvas.opened_tiles().size(), 40U);

  for (Fan& fan : fans) {
    fan.sign = -1;
    renderer.draw({&fan, 1}, canvas);
  }

  const VisibilityMap map = std::move(canvas).finish();
  for (int cell = 0; cell < kGrid.size(); ++cell) {
    ASSERT_EQ(map.at(cell % kGrid.columns, cell / kGrid.columns), 0);
  }
}

/// Draws on several threads, each onto a map of its own size.
class WaitingDraws : public testing::Test {
 protected:
  /// Holds the first draw on the device until the others wait, and then calls `then`. Each result
  /// says whether a map equals the CPU's.
  std::vector<std::future<bool>> draw_behind_one(int count, int side,
                                                 const std::function<void()>& then) {
    std::promise<void> holding;
    fault.in_next_draw(test::DriverFault::Moment::kAfterDrawing, [&] {
      holding.set_value();
      while (renderer.counts().batches < static_cast<std::size_t>(count)) std::this_thread::yield();
      then();
    });
    std::vector<std::future<bool>> results(count);
    for (int i = 0; i < count; ++i) {
      results[i] =
          std::async(std::launch::async, [=, this] { return draws_right(i, side + 9 * i); });
      if (i == 0) holding.get_future().wait();
    }
    for (const std::future<bool>& result : results) result.wait();
    return results;
  }

  bool draws_right(int seed, int side) {
    std::mt19937 random(seed);
    std::vector<Fan> fans{square_fan({0, 0}, side)};
    for (int i = 0; i < seed; ++i) fans.push_back(ragged_fan(random, {20.0 * i, 50}, 5, 40, 9 + i));
    const VisibilityMap dark({.columns = side, .rows = side});
    MapCanvas drawn(dark, 1);
    MapCanvas expected(dark, 1);
    renderer.draw(fans, drawn);
    CpuRenderer().draw(fans, expected);
    const int columns = dark.tile_grid().columns;
    return drawn.opened_tiles() == expected.opened_tiles() &&
           std::ranges::all_of(expected.opened_tiles(), [&](int tile) {
             return drawn.tile(tile % columns, tile / columns) ==
                    expected.tile(tile % columns, tile / columns);
           });
  }

  test::DriverFault fault;
  GlRenderer renderer{gl::Devices::kAny};
};

TEST_F(WaitingDraws, ShareOneSubmission) {
  for (std::future<bool>& right : draw_behind_one(9, 100, [] {})) EXPECT_TRUE(right.get());
  EXPECT_EQ(renderer.counts().submissions, 2U);
}

TEST_F(WaitingDraws, AreSplitWhereTheirTilesDoNotFitInOne) {
  // Two maps of this size fit in a submission, and three do not.
  for (std::future<bool>& right : draw_behind_one(5, 1200, [] {})) EXPECT_TRUE(right.get());
  EXPECT_EQ(renderer.counts().submissions, 3U);
}

TEST_F(WaitingDraws, AllLearnThatTheContextIsGone) {
  for (std::future<bool>& right : draw_behind_one(6, 100, test::destroy_current_context))
    EXPECT_THROW(std::ignore = right.get(), GpuError);
}

}  // namespace
}  // namespace skulk
