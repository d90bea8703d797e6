#include <gtest/gtest.h>

#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

std::vector<float> cells(const Snapshot& snapshot) {
  const Grid& grid = snapshot.exposure_data({})->visibility_field().map().grid();
  std::vector<float> values(grid.size());
  for (int cell = 0; cell < grid.size(); ++cell) {
    values[cell] = snapshot.exposure_data({})->visibility_field().map().at(cell % grid.columns,
                                                                           cell / grid.columns);
  }
  return values;
}

TEST(VisibilityMap, HoldsTheVisibilityOfEachCellsCentre) {
  for (std::uint32_t seed = 0; seed < seeds(10); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    LevelSpec level = any_level(random);
    level.cell_size = random.between(0.25, 0.5);
    const std::vector<Observer> observers = random_observers(random, level, 5);
    const SnapshotPtr snapshot = snapshot_of(level, observers);
    const Grid& grid = snapshot->level().summary().map_grid;
    const std::vector<float> values = cells(*snapshot);
    int wrong = 0;
    for (int cell = 0; cell < grid.size(); ++cell) {
      const double expected = oracle::visibility(level, observers, grid.center(cell));
      wrong += std::abs(values[cell] - expected) > (expected > 0 ? 1e-3 : 0);
    }
    ASSERT_LE(wrong, 2) << "a centre can lie on the very edge of a view";
  }
}

TEST(VisibilityMap, ASampleBlendsTheFourCellsRoundIt) {
  Random random(1);
  LevelSpec level = untidy_level(random);
  level.cell_size = 0.25;
  const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 10));
  const VisibilityMap& map = snapshot->exposure_data({})->visibility_field().map();
  const Grid& grid = map.grid();
  int lit = 0;
  for (int row = 0; row + 1 < grid.rows; ++row) {
    for (int column = 0; column + 1 < grid.columns; ++column) {
      const auto at = [&](int right, int up) -> double { return map.at(column + right, row + up); };
      // A cell in a wall reads as 0, but is left out of a sample.
      if (std::min({at(0, 0), at(1, 0), at(0, 1), at(1, 1)}) == 0) continue;
      const Vec2 fraction{random.between(0.01, 0.99), random.between(0.01, 0.99)};
      const double blend = std::lerp(std::lerp(at(0, 0), at(1, 0), fraction.x),
                                     std::lerp(at(0, 1), at(1, 1), fraction.x), fraction.y);
      ASSERT_NEAR(map.sample(grid.center(column, row) + fraction * grid.cell_size), blend, 1e-4);
      ++lit;
    }
  }
  EXPECT_GT(lit, 1000);
}

TEST(VisibilityMap, IsTheSameWithAndWithoutAvx2) {
  Random random(1);
  const LevelSpec spec = untidy_level(random);
  const auto level = std::make_shared<const Level>(spec);
  const std::vector<Observer> observers = random_observers(random, spec, 20);
  const auto drawn_with = [&](CpuRenderer::Instructions instructions) {
    const auto renderer = std::make_shared<CpuRenderer>(instructions);
    return cells(*Environment("test", Revision(), level, observers, renderer).snapshot());
  };
  EXPECT_TRUE(drawn_with(CpuRenderer::Instructions::kBest) ==
              drawn_with(CpuRenderer::Instructions::kBaseline));
}

TEST(VisibilityMap, AnyHistoryOfChangesEqualsAFullRedraw) {
  for (std::uint32_t seed = 0; seed < seeds(4); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    LevelSpec level = untidy_level(random);
    level.cell_size = 0.1;
    const auto environment = environment_of(level, random_observers(random, level, 14));
    for (int round = 0; round < 12; ++round) {
      Observer observer = random_observers(random, level, 1)[0];
      observer.id = "guard-" + std::to_string(random.below(20));
      ObserverChanges changes{.set = {observer}};
      const std::string other = environment->snapshot()->observers().front().observer.id;
      if (round % 3 == 0 && other != observer.id) changes.remove = {other};
      const SnapshotPtr changed = environment->update(changes);

      std::vector<Observer> all;
      for (const PlacedObserver& placed : changed->observers()) all.push_back(placed.observer);
      const SnapshotPtr fresh = Environment("fresh", Revision(), changed->shared_level(), all,
                                            std::make_shared<CpuRenderer>())
                                    .snapshot();
      ASSERT_TRUE(cells(*changed) == cells(*fresh));
      // This also fills the cache of edge exposures that the next round must not trust.
      for (int i = 0; i < 5; ++i) {
        const PathQuery query{free_point(random, level, 0.3), free_point(random, level, 0.3), 0.3};
        ASSERT_EQ(changed->plan(query).points, fresh->plan(query).points);
      }
    }
  }
}

TEST(VisibilityMap, AThousandFaintObserversAddUpAndLeaveNoResidue) {
  LevelSpec level = room();
  level.cell_size = 0.25;
  std::vector<Observer> observers(1024, {.position = {2, 2}, .range = 3, .intensity = 0.1});
  for (std::size_t i = 0; i < observers.size(); ++i) observers[i].id = std::to_string(i);
  const auto environment = environment_of(level, observers);
  EXPECT_NEAR(environment->snapshot()->exposure_data({})->visibility_field().map().at(8, 8), 102.4,
              0.05);
  for (const Observer& observer : observers)
    environment->update({.move = {{observer.id, Vec2{8, 8}}}});
  EXPECT_EQ(environment->snapshot()->exposure_data({})->visibility_field().map().at(8, 8), 0);
}

}  // namespace
}  // namespace skulk::test
