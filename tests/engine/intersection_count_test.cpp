#include <gmock/gmock.h>

#include "server/engine/geometry/geos.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

using testing::EndsWith;
using testing::StrEq;
using testing::ThrowsMessage;

constexpr IntersectionCounts kNoLimits{SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
const std::string kCrossLimit = "more pairs of sides cross than the limit of 500000";
const std::string kRingLimit = "more pairs of sides cross within one ring than the limit of 10000";

/// Joins every `skip`th of some points on a circle, which makes points * (skip - 1) crossings.
Polygon star_polygon(int points, int skip, Vec2 center = {5, 5}) {
  Polygon star;
  for (int i = 0; i < points; ++i) {
    star.outline.push_back(center + direction(radians(360) * (i * skip % points) / points) * 4);
  }
  return star;
}

/// `count` bars each way, of which each pair crosses four times.
std::vector<Obstacle> grid_of_bars(int count) {
  std::vector<Obstacle> bars;
  for (int i = 0; i < count; ++i) {
    const double at = 2 + 6.0 * i / count;
    bars.push_back(block(1, at, 9, at + 1.0 / count));
    bars.push_back(block(at, 1, at + 1.0 / count, 9));
  }
  for (std::size_t i = 0; i < bars.size(); ++i) bars[i].id = "bar-" + std::to_string(i);
  return bars;
}

IntersectionCounts count_by_brute_force(const std::vector<Ring>& rings) {
  struct Edge {
    Segment line;
    std::size_t ring, at, ring_size;
  };
  std::vector<Edge> edges;
  for (std::size_t r = 0; r < rings.size(); ++r) {
    Ring ring = rings[r];
    ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
    if (ring.front() == ring.back()) ring.pop_back();
    for (std::size_t i = 0, n = ring.size(); i < n; ++i) {
      edges.push_back({{ring[i], ring[(i + 1) % n]}, r, i, n});
    }
  }
  IntersectionCounts intersections;
  for (const Edge& a : edges) {
    for (const Edge& b : std::span(edges).subspan(&a - edges.data() + 1)) {
      if (a.ring == b.ring && (b.at - a.at == 1 || b.at - a.at == a.ring_size - 1)) continue;
      if (!box_of(a.line).meets(box_of(b.line))) continue;
      ++intersections.close_pairs;
      if (a.line.squared_distance(b.line) > 1e-20) continue;
      ++(a.line.crosses(b.line) ? intersections.crossings : intersections.touches);
      if (a.ring == b.ring && a.line.crosses(b.line)) ++intersections.self_crossings;
    }
  }
  return intersections;
}

TEST(IntersectionCounts, IsWhatTryingEveryPairFinds) {
  for (std::uint32_t seed = 0; seed < seeds(40); ++seed) {
    Random random(seed);
    std::vector<Ring> rings(1 + random.below(30));
    IntersectionCounter counter;
    for (Ring& ring : rings) {
      const Vec2 corner{1.0 * random.below(20), 1.0 * random.below(20)};
      ring.resize(3 + random.below(6));
      for (Vec2& point : ring) point = corner + Vec2{1.0 * random.below(6), 1.0 * random.below(6)};
      counter.add(ring);
    }
    EXPECT_EQ(counter.count(kNoLimits), count_by_brute_force(rings)) << "seed " << seed;
  }
}

TEST(IntersectionCounts, IsCountedNoFurtherThanItsLimitAndCanBeCancelled) {
  IntersectionCounter counter;
  counter.add(star_polygon(20'001, 10'000));
  EXPECT_THAT(counter.count({1000, SIZE_MAX, SIZE_MAX, SIZE_MAX}).crossings,
              testing::AllOf(testing::Gt(1000), testing::Lt(1100)));
  EXPECT_THROW(std::ignore = counter.count(kNoLimits, [] { return true; }), Cancelled);
}

TEST(IntersectionCounts, NamesTheLimitThatIsPassed) {
  IntersectionCounter counter;
  for (int i = 0; i < 9; ++i) counter.add(block(0, 0, 1, 1).shape);
  EXPECT_THAT(
      [&] {
        counter.check({0, 99, SIZE_MAX}, "walls");
      },
      ThrowsMessage<LimitExceeded>(StrEq("walls: more pairs of sides touch than the limit of 99")));
  EXPECT_THAT(
      [&] {
        counter.check({0, SIZE_MAX, 99}, "");
      },
      ThrowsMessage<LimitExceeded>(EndsWith("have boxes that meet than the limit of 99")));
}

TEST(TooManyCrossings, IsRefusedAsALevel) {
  const Obstacle holed{{block(0, 0, 9, 9).shape.outline, {star_polygon(5001, 2500).outline}}};
  const auto expect_refused = [](const std::vector<Obstacle>& obstacles, const std::string& limit) {
    EXPECT_THAT([&] { Level{room(obstacles)}; },
                ThrowsMessage<LimitExceeded>(StrEq("obstacles: " + limit)));
  };
  expect_refused(grid_of_bars(3000), kCrossLimit);
  expect_refused({{star_polygon(5001, 2500)}}, kRingLimit);
  expect_refused({holed}, kRingLimit);
}

TEST(TooManyCrossings, IsRefusedAsAnEditAndNothingChanges) {
  const auto environment = environment_of(room());
  const auto expect_refused = [&](const LevelChanges& changes, const std::string& message) {
    EXPECT_THAT([&] { environment->update(changes, {}); },
                ThrowsMessage<LimitExceeded>(StrEq(message)));
  };
  expect_refused({.set_obstacles = grid_of_bars(3000)}, "obstacles: " + kCrossLimit);
  expect_refused({.set_obstacles = {{.shape = star_polygon(5001, 2500), .id = "star"}}},
                 "set_obstacles[0]: obstacles: " + kRingLimit);
  expect_refused({.set_zones = {{"star", star_polygon(5001, 2500)}}}, "zones: " + kRingLimit);
  EXPECT_EQ(environment->snapshot()->revision().change, 1);
}

TEST(TooManyCrossings, IsLeftOutOfAFrameWhoseRemovalsStillApply) {
  LevelSpec level = room({block(1, 1, 2, 2)});
  level.obstacles[0].id = "crate";
  std::vector<RefusedChange> refused;
  const Update update = environment_of(level)->update(
      {.set_obstacles = grid_of_bars(400), .remove_obstacles = {"crate"}}, {}, {}, &refused);
  EXPECT_TRUE(update.snapshot->level().spec().obstacles.empty());
  ASSERT_EQ(refused.size(), 800);
  EXPECT_EQ(refused[7].fault.message(), "set_obstacles[7]: obstacles: " + kCrossLimit);
}

TEST(TooManyCrossings, IsRefusedAsZones) {
  Features features;
  for (const Obstacle& bar : grid_of_bars(3000)) features.zones.push_back({bar.id, bar.shape});
  const auto level = std::make_shared<const Level>(room());
  EXPECT_THAT([&] { Environment("a", {}, level, {}, std::make_shared<CpuRenderer>(), features); },
              ThrowsMessage<LimitExceeded>(StrEq("zones: " + kCrossLimit)));
}

// Or a level that was stored could not be built again. These stars lie far out of bounds, where
// they cost nothing to merge.
TEST(TooManyCrossings, CannotGatherOverSeveralEdits) {
  const auto environment = environment_of(room());
  const auto put_star = [&](const std::string& id, double x) {
    environment->update({.set_obstacles = {{.shape = star_polygon(101, 40, {x, 0}), .id = id}}},
                        {});
  };
  put_star("first", 100);
  for (const double x : {200, 300, 400}) put_star("second", x);
  EXPECT_THROW(put_star("third", 500), LimitExceeded);
  environment->update({.remove_obstacles = {"first"}}, {});
  EXPECT_NO_THROW(put_star("third", 500));
}

TEST(Merging, FillsAStarByTheEvenOddRule) {
  const LevelSpec level = room({{star_polygon(41, 20)}});
  const Walls walls = outline_outside(level.bounds, {&level.obstacles[0].shape});
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    const Vec2 point = Vec2{5, 5} + direction(random.between(0, 7)) * random.between(0, 1);
    double turns = 0;
    for (const Segment& wall : walls) {
      turns += angle_between(wall.from + Vec2{5, 5} - point, wall.to + Vec2{5, 5} - point);
    }
    EXPECT_EQ(turns < radians(180), oracle::solid(level, point)) << point.x << ", " << point.y;
  }
}

TEST(Merging, FillsAnOutlineThatGoesRoundTwiceAndPassesOverAPoint) {
  const Polygon twice{{{1, 1}, {5, 1}, {1, 4}, {1, 1}, {5, 1}, {1, 4}}, {{{2, 2}, {2, 2}, {2, 2}}}};
  EXPECT_DOUBLE_EQ(enclosed_area(outline_outside(room().bounds, {&twice})), 94);
}

TEST(Merging, StopsMidwayOnlyForTheCallerThatCancels) {
  bool cancelled = false;
  const Geos stopping([&] { return cancelled; });
  const Geos other;
  const auto bars_of = [](const Geos& geos) {
    std::vector<Geos::Area> areas;
    for (const Obstacle& bar : grid_of_bars(9))
      areas.push_back(geos.enclosed_by(bar.shape.outline));
    return areas;
  };
  std::vector<Geos::Area> bars = bars_of(stopping);
  cancelled = true;
  EXPECT_THROW(std::ignore = stopping.united(std::move(bars)), Cancelled);
  EXPECT_EQ(other.boundaries(other.united(bars_of(other))).size(), 1 + 8 * 8);
}

}  // namespace
}  // namespace skulk::test
