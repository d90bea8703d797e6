#include "server/registry/memory_budget.hpp"

#include <gtest/gtest.h>
#include <malloc.h>

#include <thread>

#include "server/engine/core/priority.hpp"
#include "server/engine/environment/environment.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/path/timed/forecast_chunk.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/gate/memory.hpp"
#include "server/registry/registry.hpp"

namespace skulk::test {
namespace {

TEST(MemoryBudgets, DropTheCachesOnlyWhenMemoryIsShort) {
  int drops = 0;
  service::MemoryBudget roomy(100 * gate::resident_bytes(), [&] { ++drops; });
  roomy.relieve();
  EXPECT_NE(roomy.reserve(1000).use_count(), 0);
  EXPECT_EQ(drops, 0);

  service::MemoryBudget tight(gate::resident_bytes() / 2, [&] { ++drops; });
  EXPECT_THROW(std::ignore = tight.reserve(1000), LimitExceeded);
  EXPECT_EQ(drops, 1);
}

TEST(MemoryBudgets, StopSlowSearchesAtTheLimitAndLetQuickOnesFinish) {
  if (has_low_priority()) GTEST_SKIP() << "the test itself runs at a low priority";
  const std::vector<char> levels(200 << 20, 1);
  gate::trim_heaps();
  const service::MemoryBudget full(gate::resident_bytes(), [] {});
  EXPECT_NO_THROW(report_growth(GrowthGuard::kBytes, {}));
  std::jthread([] {
    lower_priority();
    EXPECT_THROW(report_growth(GrowthGuard::kBytes, {}), OutOfMemory);
  }).join();
  EXPECT_THROW(report_growth(levels.size(), {}), OutOfMemory);
}

TEST(FreedMemory, GoesBackToTheSystemWithoutPressure) {
  constexpr std::size_t kMegabyte = 1 << 20;
  const service::Registry registry(std::make_shared<CpuRenderer>(), {}, {});
  std::vector<std::vector<char>> blocks(2048, std::vector<char>(kMegabyte / 16, 1));
  const std::size_t full = gate::resident_bytes();
  // The blocks that stay keep the heap from shrinking by itself.
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (i % 32 != 31) blocks[i] = std::vector<char>();
  }
  if (mallinfo2().fordblks < 100 * kMegabyte) GTEST_SKIP() << "a sanitiser has replaced the heap";

  for (int tenths = 0; tenths < 600 && gate::resident_bytes() > full - 100 * kMegabyte; ++tenths)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));

  EXPECT_LE(gate::resident_bytes(), full - 100 * kMegabyte);
}

TEST(MemoryBudgets, CanFreeAnEnvironmentsMapsAndForecasts) {
  const Observer guard{.id = "guard", .position = {5, 5}, .range = 3, .velocity = {1, 0}};
  const Environment environment("yard", {},
                                std::make_shared<const Level>(LevelSpec{{{0, 0}, {10, 10}}}),
                                {guard}, std::make_shared<CpuRenderer>());
  const SnapshotPtr snapshot = environment.snapshot();
  const std::weak_ptr map = snapshot->exposure_data({.sight_radius = 2});
  const std::weak_ptr chunk = snapshot->forecast({}, 0)->chunk(0.5, 0);
  ASSERT_FALSE(map.expired() || chunk.expired());

  environment.drop_caches();

  EXPECT_TRUE(map.expired());
  EXPECT_TRUE(chunk.expired());
}

TEST(MemoryBudgets, CanFreeTheViewsOfAForecastThatAQueryHolds) {
  const Observer guard{.id = "guard", .position = {5, 5}, .range = 3, .velocity = {1, 0}};
  const Environment environment("yard", {},
                                std::make_shared<const Level>(LevelSpec{{{0, 0}, {10, 10}}}),
                                {guard}, std::make_shared<CpuRenderer>());
  const auto forecast = environment.snapshot()->forecast({}, 0);
  const auto chunk = forecast->chunk(0.5, 0);
  const Vec2 point = Vec2{6, 5} - forecast->setting().origin;
  const std::size_t empty = chunk->bytes();
  const Trace before = chunk->trace(point, {});
  ASSERT_NE(before.masks.lit, 0);
  ASSERT_GT(chunk->bytes(), empty);

  environment.drop_caches();

  EXPECT_EQ(chunk->bytes(), empty);
  EXPECT_EQ(chunk->trace(point, {}).visibility, before.visibility);
}

}  // namespace
}  // namespace skulk::test
