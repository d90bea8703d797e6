#include <gtest/gtest.h>

#include "server/engine/core/parallel.hpp"
#include "tests/support/feature_levels.hpp"

namespace skulk::test {
namespace {

PathQuery by_cost(PathQuery query) {
  query.cost_landmarks = true;
  return query;
}

PathQuery any_trip(Random& random, const LevelSpec& level, double weight) {
  return {free_point(random, level, 0.3), free_point(random, level, 0.3), 0.3, weight};
}

TEST(CostLandmarks, GivePathsAsGoodAmongDoorsLinksAndZones) {
  double sum = 0;
  int count = 0;
  for (std::uint32_t seed = 0; seed < seeds(24); ++seed) {
    Random random(seed);
    const LevelSpec level = any_level(random);
    const Features features = seed % 2 == 0 ? Features{}
                                            : Features{random_doors(random, level, 6),
                                                       random_links(random, level, 3, 0.3),
                                                       random_zones(random, level, 2)};
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 6), features);
    for (int i = 0; i < 12; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const PathQuery query = any_trip(random, level, i % 4 == 0 ? 1e6 : 10);
      const Path usual = snapshot->plan(query);
      const Path path = snapshot->plan(by_cost(query));
      ASSERT_EQ(path.status, usual.status);
      if (path.status != PathStatus::kFound) continue;
      EXPECT_LT(path.cost, 1.1 * usual.cost);
      sum += path.cost / usual.cost;
      ++count;
    }
  }
  EXPECT_GT(count, 150);
  EXPECT_LT(sum / count, 1.002);
}

TEST(CostLandmarks, NeedFewerExpansions) {
  Random random(1);
  const LevelSpec level = untidy_level(random);
  const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 16));
  int usual = 0;
  int guided = 0;
  for (int i = 0; i < 60; ++i) {
    PathQuery query = any_trip(random, level, 10);
    query.budget.max_expansions = 400;
    usual += snapshot->plan(query).cut_short ? 1 : 0;
    guided += snapshot->plan(by_cost(query)).cut_short ? 1 : 0;
  }
  EXPECT_GT(usual, 15);
  EXPECT_LT(guided, usual / 2);
}

TEST(CostLandmarks, GiveTheSamePathWhateverWasAskedBefore) {
  for (std::uint32_t seed = 0; seed < seeds(6); ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const std::vector<Observer> observers = random_observers(random, level, 6);
    std::vector<PathQuery> queries(12);
    for (PathQuery& query : queries) {
      query = any_trip(random, level, 10);
      query.cost_landmarks = random.below(2) == 0;
    }
    const SnapshotPtr shared = snapshot_of(level, observers);
    std::vector<Path> paths(queries.size());
    parallel_for(queries.size(), [&](std::size_t i) { paths[i] = shared->plan(queries[i]); });
    const SnapshotPtr other = snapshot_of(level, observers);
    for (std::size_t i = queries.size(); i-- > 0;)
      EXPECT_EQ(other->plan(queries[i]).points, paths[i].points) << seed << ' ' << i;
  }
}

}  // namespace
}  // namespace skulk::test
