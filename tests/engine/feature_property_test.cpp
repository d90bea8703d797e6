#include <gtest/gtest.h>

#include "server/engine/geometry/polyline.hpp"
#include "tests/support/feature_levels.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/sight_oracle.hpp"

namespace skulk::test {
namespace {

const Profile kKeepsDry{.filter = {{"wet"}}};

/// The product of one factor of the zones that hold a point.
double factor_at(const Features& features, Vec2 point, double Zone::*factor) {
  double product = 1;
  for (const Zone& zone : features.zones) {
    const LevelSpec alone{Box{point, point}.grown(1), {{zone.shape}}};
    if (oracle::solid(alone, point)) product *= zone.*factor;
  }
  return product;
}

/// A path's cost and doors, from samples along it.
Path sampled(const LevelSpec& walled, const Features& features,
             const std::vector<Observer>& observers, const Path& path, const PathQuery& query) {
  const oracle::BruteSight sight(walled, {}, Stance::kStanding);
  Path result;
  for (std::size_t leg = 0; leg + 1 < path.points.size(); ++leg) {
    const Segment move{path.points[leg], path.points[leg + 1]};
    const auto use = std::ranges::find(path.links, leg, &LinkUse::point_index);
    if (use != path.links.end()) {
      const Link& link = *std::ranges::find(features.links, use->link_id, &Link::id);
      result.cost += link.cost.value_or(distance(link.from, link.to));
      continue;
    }
    const int samples = static_cast<int>(distance(move.from, move.to) / 0.004) + 1;
    for (int i = 0; i < samples; ++i) {
      const Vec2 point = lerp(move.from, move.to, (i + 0.5) / samples);
      const double seen = sight.total(observers, point, query.radius) *
                          factor_at(features, point, &Zone::visibility_factor);
      result.cost +=
          (factor_at(features, point, &Zone::cost_factor) + query.stealth_weight * seen) *
          distance(move.from, move.to) / samples;
    }
    const Vec2 hair{1.3e-9, 0.7e-9};
    for (const Door& door : features.doors) {
      if (!move.crosses({door.from + hair, door.to + hair})) continue;
      result.cost += door.cost;
      result.doors.push_back({door.id});
    }
  }
  return result;
}

TEST(AnyBarriers, StopExactlyWhatWallsInTheirPlaceWould) {
  int found = 0;
  int parted = 0;
  for (std::uint32_t seed = 0; seed < seeds(30); ++seed) {
    Random random(seed);
    LevelSpec level = any_level(random);
    level.cell_size = 0.1;
    const Features features{random_doors(random, level, 14), {}, random_zones(random, level, 3)};
    const LevelSpec walled = walled_up(level, features);
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 3), features);
    const SnapshotPtr reference = snapshot_of(walled);
    for (int i = 0; i < 20; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const double radius = random.below(4) == 0 ? 0 : random.between(0.02, 0.48);
      PathQuery query{free_point(random, walled, radius + 0.01),
                      free_point(random, walled, radius + 0.01), radius, 10.0 * (i % 2)};
      query.profile = kKeepsDry;
      query.allow_partial = true;
      const Path path = snapshot->plan(query);
      const Path expected = reference->plan(query);
      ASSERT_EQ(path.status, expected.status);
      ++(path.status == PathStatus::kFound ? found : parted);
      EXPECT_NEAR(distance(path.points.back(), query.goal),
                  distance(expected.points.back(), query.goal), 0.05);
      EXPECT_EQ(std::get<bool>(
                    snapshot->probe({ask::Reachable{query.start, query.goal}, radius, kKeepsDry})),
                path.status == PathStatus::kFound);
      const auto check = std::get<PathCheckAnswer>(snapshot->probe(
          {ask::CheckPath{path.points, {}, query.stealth_weight}, radius, kKeepsDry}));
      EXPECT_FALSE(check.block);
      // A point can walk so near along a shadow's edge that the last bits of its place matter.
      EXPECT_NEAR(check.path.cost, path.cost, radius > 0 ? 1e-6 : 0.01);
      for (const Door& door : features.doors) {
        const auto through = [&](Vec2 a, Vec2 b) {
          return Segment{a, b}.crosses({door.from, door.to});
        };
        EXPECT_TRUE(door.state == DoorState::kOpen || sum_over_legs(path.points, through) == 0);
      }
      if (radius == 0) continue;
      const double clearance = oracle::clearance(walled, path.points);
      EXPECT_GE(clearance, radius - 2 * kRounding);
      EXPECT_NEAR(path.least_clearance, clearance, 2 * kRounding);
      EXPECT_LE(oracle::sharpest_turn(path.points), 17);
    }
  }
  EXPECT_GT(found, 250);
  EXPECT_GT(parted, 50);
}

// An arc that is bent round a barrier can cost less than the straight arc that is cached.
TEST(AnyBarriers, GiveTheSamePathWhateverIsCached) {
  for (std::uint32_t seed = 0; seed < seeds(25); ++seed) {
    Random random(seed);
    const LevelSpec level = room();
    const Features features{.zones = {patch("pond", {{3, 3}, {7, 7}}, 1, 1, {"wet"})}};
    const LevelSpec walled = walled_up(level, features);
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, walled, 3), features);
    for (int i = 0; i < 4; ++i) {
      const PathQuery query{.start = free_point(random, walled, 0.31),
                            .goal = free_point(random, walled, 0.31),
                            .radius = 0.3,
                            .profile = kKeepsDry};
      const Path first = snapshot->plan(query);
      EXPECT_TRUE(snapshot->plan(query).points == first.points) << seed << ", " << i;
    }
  }
}

TEST(AnyFeatures, ArePricedAsTheyAreMet) {
  std::size_t links = 0;
  std::size_t doors = 0;
  for (std::uint32_t seed = 0; seed < seeds(8); ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const Features features{random_doors(random, level, 12), random_links(random, level, 3, 0.1),
                            random_zones(random, level, 4)};
    const LevelSpec walled = walled_up(level, features);
    const std::vector<Observer> observers = random_observers(random, walled, 3);
    const SnapshotPtr snapshot = snapshot_of(level, observers, features);
    for (int i = 0; i < 5; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      PathQuery query{free_point(random, walled, 0.3), free_point(random, walled, 0.3), 0.2, 2};
      query.profile = kKeepsDry;
      const Path path = snapshot->plan(query);
      const Path expected = sampled(walled, features, observers, path, query);
      EXPECT_NEAR(path.cost, expected.cost, 0.1 + 0.004 * expected.cost);
      EXPECT_EQ(path.doors.size(), expected.doors.size());
      links += path.links.size();
      doors += path.doors.size();
    }
  }
  EXPECT_GT(links, 5U);
  EXPECT_GT(doors, 3U);
}

// The goal lies in a zone of a huge price, so the stretches of every route are searched again.
TEST(AnyFeatures, WithHugePricesGiveWholePathsThatFit) {
  std::size_t links = 0;
  for (std::uint32_t seed = 0; seed < seeds(12); ++seed) {
    Random random(seed);
    const LevelSpec level = any_level(random);
    Features features{random_doors(random, level, 10), random_links(random, level, 4, 0.3),
                      random_zones(random, level, 4)};
    for (Door& door : features.doors) door.cost = std::pow(door.cost, 6);
    const LevelSpec walled = walled_up(level, features);
    const Vec2 goal = free_point(random, walled, 0.3);
    features.zones.push_back(patch("moat", Box{goal, goal}.grown(1), 1e5));
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, walled, 3), features);
    for (int i = 0; i < 8; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const PathQuery query{.start = free_point(random, walled, 0.3),
                            .goal = goal,
                            .radius = 0.2,
                            .profile = kKeepsDry};
      const Path path = snapshot->plan(query);
      ASSERT_EQ(path.status == PathStatus::kFound,
                std::get<bool>(
                    snapshot->probe({ask::Reachable{query.start, goal}, query.radius, kKeepsDry})));
      if (path.points.empty()) continue;
      EXPECT_EQ(path.points.front(), query.start);
      EXPECT_EQ(path.points.back(), goal);
      const auto check = std::get<PathCheckAnswer>(
          snapshot->probe({ask::CheckPath{path.points, path.links, query.stealth_weight},
                           query.radius, kKeepsDry}));
      EXPECT_FALSE(check.block);
      EXPECT_GE(path.least_clearance, query.radius - 2 * kRounding);
      links += path.links.size();
    }
  }
  EXPECT_GT(links, 10U);
}

TEST(AnyFeatures, LeavePathsAboutAsCheapAsTheBestOnAFineLattice) {
  double sum = 0;
  int count = 0;
  for (std::uint32_t seed = 0; seed < seeds(5); ++seed) {
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    Features features{random_doors(random, level, 8), {}, random_zones(random, level, 6)};
    for (Door& door : features.doors) door.cost = 0;
    const LevelSpec walled = walled_up(level, features);
    const std::vector<Observer> observers = random_observers(random, walled, 4);
    oracle::LatticePlanner lattice(walled, observers, 0.3, 0.1);
    lattice.scale([&](Vec2 point) { return factor_at(features, point, &Zone::cost_factor); },
                  [&](Vec2 point) { return factor_at(features, point, &Zone::visibility_factor); });
    const auto end = [&] { return lattice.snapped(free_point(random, walled, 0.6)); };
    const Link link{"link", end(), end(), true, random.between(0, 10)};
    features.links = {link};
    const SnapshotPtr snapshot = snapshot_of(level, observers, features);
    for (int i = 0; i < 3; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      PathQuery query{.start = end(), .goal = end(), .radius = 0.3, .profile = kKeepsDry};
      query.other_goals = {end()};
      const auto on_foot = [&](Vec2 a, Vec2 b) { return lattice.least_cost(a, b, 0.3, 10); };
      const auto to_a_goal = [&](Vec2 from) {
        return std::min(on_foot(from, query.goal), on_foot(from, query.other_goals[0]));
      };
      const double best = std::min(to_a_goal(query.start), on_foot(query.start, link.from) +
                                                               *link.cost + to_a_goal(link.to));
      if (best == kInfinity) continue;
      const Path path = snapshot->plan(query);
      ASSERT_EQ(path.status, PathStatus::kFound);
      EXPECT_LE(path.cost, best * 1.1 + 0.3);
      sum += path.cost / best;
      ++count;
    }
  }
  EXPECT_GT(count, 10);
  EXPECT_LE(sum / count, 1.01);
}

}  // namespace
}  // namespace skulk::test
