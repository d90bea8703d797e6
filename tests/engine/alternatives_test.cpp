#include "tests/support/tactics.hpp"

namespace skulk::test {
namespace {

TEST(Alternatives, TakeEachStreetOnceFromShortestToMostHidden) {
  // Three streets. The middle one is watched well, the southern one poorly, the northern not at
  // all.
  const LevelSpec level = hall(60, 44, {block(15, 8, 45, 16), block(15, 24, 45, 38)});
  const std::vector<Observer> guards{
      {.id = "a", .position = {30, 20}, .range = 8},
      {.id = "b", .position = {30, 4}, .range = 8, .intensity = 0.3}};
  TacticalQuery query{
      .question = ask::Alternatives{{55, 20}}, .start = {5, 20}, .radius = 0.4, .max_options = 5};
  const auto streets = [&](const std::vector<Observer>& observers) {
    std::vector<int> found;
    for (const TacticalOption& option : snapshot_of(level, observers)->run_tactic(query).options) {
      const double y = first_part(option.path.points, option.path.length / 2).back().y;
      found.push_back(y < 8 ? 0 : y < 24 ? 1 : 2);
    }
    return found;
  };
  EXPECT_THAT(streets(guards), testing::ElementsAre(1, 0, 2));
  EXPECT_THAT(streets({}), testing::ElementsAre(1, 0, 2));
  query.timing = {2};
  EXPECT_THAT(streets(guards), testing::ElementsAre(1, 0, 2));
  query.question = ask::Alternatives{.goal = {55, 20}, .max_stretch = 1.3};
  EXPECT_THAT(streets({}), testing::ElementsAre(1, 0));
  query.max_options = 1;
  EXPECT_THAT(streets(guards), testing::ElementsAre(2));

  query.max_options = 5;
  EXPECT_EQ(snapshot_of(hall(60, 44))->run_tactic(query).options.size(), 1) << "no wiggles";
  query.question = ask::Alternatives{{30, 12}};
  EXPECT_EQ(snapshot_of(level)->run_tactic(query).status, TacticalStatus::kGoalBlocked);
}

/// The share of a line that is within `reach` of another, with nothing between.
double share_beside(const LevelSpec& level, const Polyline& line, const Polyline& other,
                    double reach) {
  int beside = 0;
  for (int i = 0; i < 200; ++i) {
    const Vec2 point = first_part(line, (i + 0.5) / 200 * length(line)).back();
    for (std::size_t leg = 1; leg < other.size(); ++leg) {
      const Vec2 foot = Segment{other[leg - 1], other[leg]}.nearest(point);
      if (distance(point, foot) >= reach || oracle::clearance(level, point, foot) == 0) continue;
      ++beside;
      break;
    }
  }
  return beside / 200.0;
}

TEST(Alternatives, OverlapLittleAndIncludeTheCheapestRoute) {
  std::size_t others = 0;
  for (std::uint32_t seed = 0; seed < seeds(16); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const LevelSpec level = coarse_level(random);
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 3));
    const Vec2 start = free_point(random, level, 0.31);
    const Vec2 goal = free_point(random, level, 0.31);
    const Path cheapest = snapshot->plan({start, goal, 0.3});
    const Options options = snapshot
                                ->run_tactic({.question = ask::Alternatives{goal, 0.5, 1.8},
                                              .start = start,
                                              .radius = 0.3,
                                              .max_options = 4,
                                              .min_separation = 1.5})
                                .options;
    ASSERT_EQ(options.empty(), cheapest.status != PathStatus::kFound);
    if (options.empty()) continue;
    expect_sound(level, {.start = start, .radius = 0.3, .max_options = 4}, options);
    others += options.size() - 1;
    EXPECT_EQ(
        std::ranges::count(options, cheapest.points, [](auto& one) { return one.path.points; }), 1);
    const double shortest = snapshot->plan({start, goal, 0.3, 0}).length;
    for (const TacticalOption& option : options) {
      const Path& path = option.path;
      EXPECT_EQ(place_of(option), goal);
      EXPECT_NEAR(path.cost, path.length + 10 * path.exposure, 1e-6);
      EXPECT_TRUE(path.points == cheapest.points || path.length <= 1.8 * shortest);
      EXPECT_GE(path.length, options[0].path.length);
      const auto is_settled = [&](double weight) {
        PathQuery again{start, goal, 0.3, weight};
        again.previous = {path.points, {}, 1};
        return path.length + weight * path.exposure < 1.01 * snapshot->plan(again).cost;
      };
      EXPECT_TRUE(path.points == cheapest.points || is_settled(10) || is_settled(1) ||
                  is_settled(0))
          << "it has a needless bend";
      double most = 0;
      for (const TacticalOption& other : options) {
        if (&other == &option) continue;
        most = std::max(most, share_beside(level, path.points, other.path.points, 1.5));
      }
      EXPECT_LE(option.overlap, 0.5);
      EXPECT_NEAR(*option.overlap, most, 0.04);
    }
  }
  EXPECT_GT(others, 10);
}

TEST(Alternatives, PassAGuardUnseenOnEitherHandInBoundsOfAnySize) {
  for (const double side : {200.0, 600.0, 4000.0}) {
    const Vec2 post{side / 2 + 7, side / 2 + 3};
    const TacticalQuery query{.question = ask::Alternatives{post + Vec2{30, 1}},
                              .start = post + Vec2{-30, 1},
                              .radius = 0.4,
                              .min_separation = 5};
    const Observer guard{.id = "a", .position = post, .range = 15, .falloff = Falloff::kNone};
    std::vector<bool> north;
    for (const TacticalOption& option :
         snapshot_of(hall(side, side), {guard})->run_tactic(query).options) {
      if (option.path.exposure > 0.05) continue;
      EXPECT_LT(option.path.length, 71) << side;
      north.push_back(first_part(option.path.points, option.path.length / 2).back().y > post.y);
    }
    EXPECT_THAT(north, testing::UnorderedElementsAre(true, false)) << side;
  }
}

TEST(Alternatives, TakeEachStreetInBoundsOfAnySize) {
  for (const double side : {100.0, 200.0, 300.0, 600.0, 1000.0, 2000.0, 4000.0}) {
    const LevelSpec level = hall(side, side, {block(15, 8, 45, 16), block(15, 24, 45, 38)});
    const TacticalQuery query{ask::Alternatives{{55, 20}}, {5, 20}, 0.4};
    EXPECT_EQ(snapshot_of(level)->run_tactic(query).options.size(), 3) << side;
  }
}

}  // namespace
}  // namespace skulk::test
