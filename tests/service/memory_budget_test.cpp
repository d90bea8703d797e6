#include "server/registry/memory_budget.hpp"

#include <gtest/gtest.h>

#include "server/engine/environment/environment.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/path/timed/forecast_chunk.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/gate/memory.hpp"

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
  const ForecastChunk::Trace before = chunk->trace(point, {});
  ASSERT_NE(before.masks.lit, 0);
  ASSERT_GT(chunk->bytes(), empty);

  environment.drop_caches();

  EXPECT_EQ(chunk->bytes(), empty);
  EXPECT_EQ(chunk->trace(point, {}).visibility, before.visibility);
}

}  // namespace
}  // namespace skulk::test
