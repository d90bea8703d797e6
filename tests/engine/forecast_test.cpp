#include <gmock/gmock.h>

#include "server/engine/core/growth.hpp"
#include "server/engine/path/timed/forecast_chunk.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/crowd_harness.hpp"
#include "tests/support/observed_level.hpp"
#include "tests/support/patrols.hpp"

namespace skulk::test {
namespace {

constexpr double kFrameSeconds = 0.125;

TEST(Forecasts, SeeAllThatATurningCameraSeesAndLittleMore) {
  int seen = 0;
  int needless = 0;
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const Observer camera =
        turning("camera", free_point(random, level, 0.1), 0, 7, random.between(5, 300), 12);
    const SnapshotPtr snapshot = snapshot_of(level, {camera});
    const auto forecast = snapshot->forecast({}, 0);
    const auto chunk = forecast->chunk(kFrameSeconds, 0);
    for (int i = 0; i < 200; ++i) {
      const SightDisc disc{i % 4 * 0.2};
      const Vec2 point = free_point(random, level, disc.radius) - forecast->setting().origin;
      std::array<double, ForecastChunk::kFrames> visibilities{};
      chunk->find_visibilities(point, disc, 0, visibilities, {});
      for (int frame = 0; frame < ForecastChunk::kFrames; ++frame) {
        Views views;
        chunk->find_views({point, point}, frame, views, {});
        if (views.empty()) continue;
        ASSERT_EQ(views[0]->observer().fov_degrees, camera.fov_degrees);
        const double exact = BodyView(*views[0], disc).visibility(point);
        ASSERT_TRUE(exact == 0 || visibilities[frame] == exact) << seed << ' ' << i;
        (exact > 0 ? seen : needless) += visibilities[frame] > 0 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(seen, 5000);
  EXPECT_LT(needless, seen / 100);
}

TEST(Forecasts, CastOneViewForAChunkOfATurningCamera) {
  const SnapshotPtr snapshot = snapshot_of(yard(10, 10));
  int casts = 0;
  const auto cast = [&](Observer observer) {
    ++casts;
    return snapshot->level_state().view_of(std::move(observer), Stance::kStanding);
  };
  const Observer camera = turning("camera", {5, 5}, 0, 12, 60, 20);
  const Forecast forecast({{{.fov_degrees = 60, .range = 20}, *camera.patrol}},
                          {{}, 1, &snapshot->overlay(), std::identity(), cast});
  EXPECT_NE(forecast.chunk(kFrameSeconds, 0)->trace({1, 1}, {}).masks.lit, 0);
  EXPECT_EQ(casts, 1);
}

TEST(Forecasts, ThatRunOutOfMemoryLeaveAStepFitToGoOn) {
  const auto walk = [](std::uint32_t work, int refusals) {
    std::vector<Observer> guards;
    guards.reserve(40);
    for (int i = 0; i < 40; ++i)
      guards.push_back(pacing(std::to_string(i), {10 + i / 2.0, 1}, {10 + i / 2.0, 29}, 30, 12));
    World world(std::make_shared<Environment>("yard", Revision{},
                                              std::make_shared<const Level>(yard(40, 30)), guards,
                                              std::make_shared<CpuRenderer>()));
    AgentSpec thief = walker("thief", {2, 2}, Vec2{38, 2});
    thief.timed = true;
    world.update_crowd({.settings = CrowdSettings{.work_per_plan = work}, .set_agents = {thief}});

    std::atomic<int> left = refusals;
    const GrowthGuard guard([&](std::size_t /*bytes*/, const CancelCheck& /*cancelled*/) {
      if (left-- > 0) throw OutOfMemory("full");
    });
    int stops = 0;
    for (int step = 0; step < 60 || world.crowd().in_mid_step();) {
      try {
        if (world.crowd().in_mid_step()) {
          world.crowd().finish_step({});
        } else {
          ++step;
          world.step(0.5);
        }
      } catch (const OutOfMemory&) {
        ++stops;
      }
    }
    EXPECT_EQ(stops > 0, refusals > 0);
    return world.crowd().state().members[0].position;
  };
  // A small budget moves the plan to a thread of its own.
  for (const std::uint32_t work : {1000U, 4'000'000'000U}) {
    const Vec2 unbroken = walk(work, 0);
    EXPECT_GT(distance(unbroken, {2, 2}), 5);
    EXPECT_EQ(walk(work, 3), unbroken);
  }
}

}  // namespace
}  // namespace skulk::test
