#include <gtest/gtest.h>

#include "server/engine/geometry/polyline.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

/// Ends anywhere, often on half tiles, and radii that often just fill a gap between tiles.
PathQuery awkward_query(Random& random, const LevelSpec& level) {
  const auto end = [&] {
    const Vec2 point = free_point(random, level, 0);
    return random.below(2) == 0 ? point
                                : Vec2{std::round(point.x * 2), std::round(point.y * 2)} / 2;
  };
  const std::array radii{
      0.0, 0.5, 0.25, std::sqrt(0.5), random.between(0.01, 0.4), random.between(0.01, 1.5)};
  const std::array weights{0.0, 10.0, 10.0, 1000.0};
  return {.start = end(),
          .goal = end(),
          .radius = radii[random.below(radii.size())],
          .stealth_weight = weights[random.below(weights.size())],
          .allow_partial = random.below(2) == 0,
          .preferred_clearance = random.below(5) == 0 ? random.between(0, 3) : 0,
          .include_corridor = true};
}

TEST(AnyPath, FitsIsSmoothAndTellsTheTruth) {
  int paths = 0;
  for (std::uint32_t seed = 0; seed < seeds(40); ++seed) {
    Random random(seed);
    LevelSpec level = any_level(random);
    level.cell_size = 0.1;
    if (seed % 3 == 0) level.graph_spacing = random.between(1, 50);
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 4));
    for (int i = 0; i < 30; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const PathQuery query = awkward_query(random, level);
      const Path path = snapshot->plan(query);
      if (path.points.empty()) continue;
      ++paths;
      EXPECT_EQ(path.points.front() != query.start, path.start_snapped);
      EXPECT_EQ(path.points.back() != query.goal,
                path.goal_snapped || path.status == PathStatus::kPartial);
      EXPECT_NEAR(path.length, length(path.points), 1e-6);
      EXPECT_NEAR(path.cost, path.length + query.stealth_weight * path.exposure, 1e-6);
      EXPECT_FALSE(path.corridor.empty());
      const double clearance = oracle::clearance(level, path.points);
      EXPECT_NEAR(path.least_clearance, clearance, kRounding);
      if (query.radius > 0) {
        EXPECT_GE(clearance, query.radius - kRounding);
        EXPECT_LE(oracle::sharpest_turn(path.points), 17);
      } else if (path.points.size() > 3) {
        EXPECT_GT(
            oracle::clearance(level, std::span(path.points).subspan(1, path.points.size() - 2)), 0);
      }
    }
  }
  EXPECT_GT(paths, 600);
}

// A tip lies between lattice points, so the tip as given can stick out of its rounded wall.
TEST(AnyPath, OfAPointClearsASharpTip) {
  for (std::uint32_t seed = 0; seed < seeds(60); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const Vec2 tip = random.within({{4, 4}, {6, 6}});
    const double half_width = random.between(0.01, 1);
    const double aside = half_width + random.between(0.01, 2);
    const LevelSpec level =
        room({{.shape = {{{tip.x - half_width, -1}, {tip.x + half_width, -1}, tip}}}});
    const Path path = snapshot_of(level)->plan({{tip.x - aside, 0.5}, {tip.x + aside, 0.5}});
    ASSERT_EQ(path.status, PathStatus::kFound);
    EXPECT_GT(oracle::clearance(level, path.points), 0);
  }
}

TEST(AnyPath, ReportsWhatEachObserverSeesOfIt) {
  for (std::uint32_t seed = 0; seed < seeds(15); ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const std::vector<Observer> observers = random_observers(random, level, 4);
    const SnapshotPtr snapshot = snapshot_of(level, observers);
    for (int i = 0; i < 6; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const Path path = snapshot->plan(
          {free_point(random, level, 0.2), free_point(random, level, 0.2), 0.2, 3.0 * (i % 2)});
      for (const Observer& observer : observers) {
        double reported = 0;
        for (const Sighting& sighting : path.sightings) {
          if (sighting.observer_id == observer.id) reported += sighting.exposure;
        }
        EXPECT_NEAR(reported, oracle::exposure(level, {&observer, 1}, path.points, 0.2, 0.005),
                    0.03);
      }
      EXPECT_TRUE(std::ranges::is_sorted(path.sightings, {}, &Sighting::from_distance));
    }
  }
}

TEST(AnyPath, OfAPointThatDoesNotHideIsAboutTheShortest) {
  double sum = 0;
  int count = 0;
  for (std::uint32_t seed = 0; seed < seeds(20); ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const SnapshotPtr snapshot = snapshot_of(level);
    for (int i = 0; i < 8; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const PathQuery query{free_point(random, level, 0.01), free_point(random, level, 0.01)};
      const Path path = snapshot->plan(query);
      const double shortest = oracle::shortest_length(level, query.start, query.goal);
      ASSERT_EQ(path.status == PathStatus::kFound, shortest < kInfinity);
      if (shortest == kInfinity) continue;
      EXPECT_GE(path.length, shortest * (1 - 1e-4));
      EXPECT_LE(path.length, shortest * 1.05);
      sum += path.length / shortest;
      ++count;
    }
  }
  EXPECT_LE(sum / count, 1.002);
}

TEST(AnyPath, CostsAboutAsLittleAsTheBestOnAFineLattice) {
  double sum = 0;
  int count = 0;
  for (std::uint32_t seed = 0; seed < seeds(6); ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const std::vector<Observer> observers = random_observers(random, level, 6);
    const SnapshotPtr snapshot = snapshot_of(level, observers);
    const double radius = random.between(0.05, 0.8);
    const oracle::LatticePlanner lattice(level, observers, radius, 0.1);
    for (int i = 0; i < 6; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const auto end = [&] { return lattice.snapped(free_point(random, level, radius + 0.2)); };
      const PathQuery query{end(), end(), radius};
      const double best = lattice.least_cost(query.start, query.goal, radius, query.stealth_weight);
      if (best == kInfinity) continue;
      const Path path = snapshot->plan(query);
      ASSERT_EQ(path.status, PathStatus::kFound);
      EXPECT_LE(path.cost, best * 1.04);
      sum += path.cost / best;
      ++count;
    }
  }
  EXPECT_GT(count, 20);
  EXPECT_LE(sum / count, 1.0);
}

}  // namespace
}  // namespace skulk::test
