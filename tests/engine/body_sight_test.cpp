// Observers see bodies, by one rule.

#include <gtest/gtest.h>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/visibility/near_views.hpp"
#include "tests/support/observed_level.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/sight_oracle.hpp"

namespace skulk::test {
namespace {

double seen_at(const Snapshot& snapshot, Vec2 center, double radius) {
  return sum_of(snapshot.watchers(center, {.sight_radius = radius}));
}

TEST(BodySight, AnObserverSeesADiscIfItSeesAPartThatNothingPartsFromTheCentre) {
  int only_the_rim = 0;
  for (std::uint32_t seed = 0; seed < seeds(20); ++seed) {
    Random random(seed);
    const ObservedLevel world = observed_level(random, 6);
    const SnapshotPtr snapshot = world.environment()->snapshot();
    const Stance stance = seed % 2 == 0 ? Stance::kStanding : Stance::kCrouched;
    const oracle::BruteSight sight(world.level, world.features, stance);
    for (int i = 0; i < 300; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", disc " << i);
      const Observer& observer = world.observers[i % world.observers.size()];
      const Vec2 center = random.within(world.level.bounds);
      const double radius = random.between(0.1, 3);
      const double expected = sight.visibility(observer, center, radius);
      const ObserverFilter observer_filter{stance, ObserverSet{.observer_ids = {observer.id}},
                                           radius};
      EXPECT_NEAR(sum_of(snapshot->watchers(center, observer_filter)),
                  expected * sight.gain(center), 1e-3 * sight.gain(center));
      only_the_rim += expected > 0 && sight.visibility(observer, center) == 0 ? 1 : 0;
    }
  }
  EXPECT_GT(only_the_rim, 150);
}

TEST(BodySight, ABatchOfShortMovesHasTheExposuresThatSamplesOfEachGive) {
  constexpr int kSamples = 400;
  int batched = 0;
  for (std::uint32_t seed = 0; seed < seeds(60); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Observer guard{"guard", {5, 5}, random.between(0, 360), random.between(10, 360), 3};
    guard.falloff = static_cast<Falloff>(seed % 3);
    const SnapshotPtr snapshot = snapshot_of(room(), {guard});
    const Views& views = snapshot->visibility_field().views();
    const SightDisc disc{random.between(0.05, 0.5)};
    const auto within = [&](double reach) { return random.within(Box{{}, {}}.grown(reach)); };
    // By the eye in every other try, where the view's two sides meet.
    MoveBatch batch{views[0]->eye() + within(seed % 2 == 0 ? 0.5 : 3)};
    for (int i = 0; i < MoveBatch::kSize; ++i) {
      const Vec2 from = within(0.4);
      const Vec2 way = within(0.4) - from;
      batch.x[i] = static_cast<float>(from.x);
      batch.y[i] = static_cast<float>(from.y);
      batch.dx[i] = static_cast<float>(way.x);
      batch.dy[i] = static_cast<float>(way.y);
      batch.length[i] = static_cast<float>(length(way));
    }
    NearViews near;
    near.gather(views, disc, views[0]->box().grown(2));
    near.narrow(near, {batch.origin, batch.origin}, 0.6);
    const MoveBatch::Floats simple = near.simple_exposures(batch);
    for (int i = 0; i < MoveBatch::kSize; ++i) {
      const Segment move = batch.move(i);
      double sum = 0;
      for (int sample = 0; sample < kSamples; ++sample) {
        const Vec2 center = lerp(move.from, move.to, (sample + 0.5) / kSamples);
        sum += BodyView(*views[0], disc).visibility(center);
      }
      EXPECT_NEAR(simple[i] + near.other_exposure(move.from, move.to),
                  sum * batch.length[i] / kSamples, 0.02 * batch.length[i]);
      batched += seed % 2 == 0 && simple[i] > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(batched, 30);
}

TEST(BodySight, SightFadesFromTheNearSideOfTheDisc) {
  const Observer guard{
      .id = "guard", .position = {1, 5}, .range = 4, .falloff = Falloff::kQuadratic};
  const SnapshotPtr snapshot = snapshot_of(room(), {guard});
  EXPECT_NEAR(seen_at(*snapshot, {1.5, 5}, 1), 1, kRounding);
  EXPECT_NEAR(seen_at(*snapshot, {4, 5}, 1), 0.25, kRounding);
  EXPECT_NEAR(seen_at(*snapshot, {5.6, 5}, 1), 0.01, kRounding);
}

TEST(BodySight, ADiscThatOnlyTouchesAViewIsNotSeen) {
  const SnapshotPtr snapshot = snapshot_of(room(), {{"guard", {5, 5}, 45, 90, 3}});
  for (const Vec2 outwards : {Vec2{0, -1}, Vec2{1, 0}}) {
    const Vec2 border = outwards.x > 0 ? Vec2{8, 5} : Vec2{6.5, 5};
    EXPECT_EQ(seen_at(*snapshot, border + outwards * 0.5, 0.5), 0);
    EXPECT_EQ(seen_at(*snapshot, border + outwards * 0.499, 0.5), 1);
  }
}

// The side of the cone runs along the divider, or into it, so that the view's border is right
// there.
TEST(BodySight, NothingIsSeenThroughAWallOrAShutDoorButSomethingIsThroughAScreen) {
  for (const double heading : {0.0, 30.0, 44.0, 46.0}) {
    for (const double gap : {0.001, 0.1, 0.39}) {
      SCOPED_TRACE(testing::Message() << "heading " << heading << ", gap " << gap);
      const std::vector<Observer> guard{{"guard", {4.98, 1}, 90 + heading, 90}};
      const Vec2 behind{5.01 + gap, 5};
      const auto with = [&](ObstacleKind kind) {
        return snapshot_of(room({block(5, 0, 5.01, 10, kind)}), guard);
      };
      EXPECT_EQ(seen_at(*with(ObstacleKind::kWall), behind, 1), 0);
      EXPECT_EQ(seen_at(*with(ObstacleKind::kScreen), behind, 1), 1);
      for (const DoorState state : {DoorState::kOpen, DoorState::kShut, DoorState::kLocked}) {
        const Features door{{{"door", {5.005, 3}, {5.005, 7}, state}}};
        const LevelSpec level = room({block(5, 0, 5.01, 3), block(5, 7, 5.01, 10)});
        EXPECT_EQ(seen_at(*snapshot_of(level, guard, door), behind, 1),
                  state == DoorState::kOpen ? 1 : 0);
      }
    }
  }
}

TEST(BodySight, AGlimpseThroughASlitCountsHoweverManyCornersAreNear) {
  for (const int corners : {3, 30, 300}) {
    for (const double slit : {4.71, 5.0, 5.33}) {
      SCOPED_TRACE(testing::Message() << corners << " corners, slit at " << slit);
      Obstacle pillar{.id = "pillar", .position = {5, 3}};
      for (int i = 0; i < corners; ++i)
        pillar.shape.outline.push_back(direction(radians(360.0 * i / corners)) * 0.4);
      const LevelSpec level =
          room({block(0, 4, slit, 4.5), block(slit + 0.002, 4, 10, 4.5), pillar});
      const SnapshotPtr snapshot = snapshot_of(level, {{"guard", {1, 4.7}, 45, 90}});
      const auto check = std::get<PathCheckAnswer>(snapshot->probe(
          {ask::CheckPath{{{3, 3.7}, {7, 3.7}}}, 0.1, {.observer_filter = {.sight_radius = 2}}}));
      ASSERT_EQ(check.path.sightings.size(), 1);
      // The slit's two diagonals bound the glimpse.
      EXPECT_NEAR(3 + check.path.sightings[0].from_distance, slit - 0.0012, 1e-5);
      EXPECT_NEAR(3 + check.path.sightings[0].to_distance, slit + 0.0032, 1e-5);
    }
  }
}

TEST(BodySight, PathsChecksAndProbesAgreeOnWhoSeesABody) {
  int seen = 0;
  int unseen = 0;
  for (std::uint32_t seed = 0; seed < seeds(12); ++seed) {
    Random random(seed);
    const ObservedLevel world = observed_level(random, 6);
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (int i = 0; i < 8; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const double radius = random.between(0.05, 0.6);
      Profile profile{
          static_cast<Layer>(random.below(3)), some_observer_filters()[random.below(6)], {"key"}};
      if (i % 2 == 0) profile.observer_filter.sight_radius = std::array{0.0, 0.02, 1.0, 2.0}[i / 2];
      const PathQuery query{.start = random.within(world.level.bounds),
                            .goal = random.within(world.level.bounds),
                            .radius = radius,
                            .stealth_weight = 1.0 * random.below(3),
                            .snap_distance = 9,
                            .allow_partial = true,
                            .profile = profile};
      const Path path = snapshot->plan(query);
      if (path.length == 0) continue;
      const auto check = std::get<PathCheckAnswer>(
          snapshot->probe({ask::CheckPath{path.points}, radius, profile}));
      EXPECT_NEAR(check.path.exposure, path.exposure, 1e-4);

      constexpr int kSamples = 1500;
      double exposure = 0;
      int disputed = 0;
      for (int sample = 0; sample < kSamples; ++sample) {
        const double along = path.length * (sample + 0.5) / kSamples;
        const Vec2 center = first_part(path.points, along).back();
        const auto watchers = std::get<std::vector<Watcher>>(
            snapshot->probe({ask::Watchers{center}, radius, profile}));
        std::set<std::string> by_probe;
        std::set<std::string> by_path;
        for (const Watcher& watcher : watchers) by_probe.insert(watcher.observer_id);
        for (const Sighting& sighting : path.sightings) {
          if (sighting.from_distance <= along && along <= sighting.to_distance)
            by_path.insert(sighting.observer_id);
        }
        disputed += by_probe == by_path ? 0 : 1;
        ++(by_path.empty() ? unseen : seen);
        exposure += sum_of(watchers) * path.length / kSamples;
      }
      EXPECT_EQ(disputed, 0);
      EXPECT_NEAR(path.exposure, exposure, 0.02 * exposure + 0.1);
    }
  }
  EXPECT_GT(seen, 10'000);
  EXPECT_GT(unseen, 10'000);
}

TEST(BodySight, APathKeepsItsSightRadiusFromAView) {
  const SnapshotPtr snapshot = snapshot_of({.bounds = {{0, 0}, {30, 20}}},
                                           {{.id = "camera", .position = {15, 10}, .range = 6}});
  for (const std::optional<double> sight_radius : {std::optional<double>(), {0.0}, {0.1}, {1.5}}) {
    const Path path =
        snapshot->plan({.start = {2, 10},
                        .goal = {28, 10},
                        .radius = 0.4,
                        .profile = {.observer_filter = {.sight_radius = sight_radius}}});
    const double ring = 6 + sight_radius.value_or(0.4);
    const double shortest =
        2 * (std::sqrt(squared(13.0) - squared(ring)) + ring * std::asin(ring / 13));
    EXPECT_TRUE(path.sightings.empty());
    EXPECT_GE(path.length, shortest - kRounding);
    EXPECT_LE(path.length, shortest * 1.002);
  }
}

TEST(BodySight, TheMapForPlanningAndTheMapOnRequestAreOfTheBody) {
  for (std::uint32_t seed = 0; seed < seeds(4); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const ObservedLevel world = observed_level(random, 5);
    const SnapshotPtr snapshot = world.environment()->snapshot();
    EXPECT_LT(share_of_wrong_body_cells(world, *snapshot, 0.5), 0.003);

    const Grid& grid = snapshot->level().summary().map_grid;
    const std::vector<float> values = snapshot->body_map(grid, {.sight_radius = 0.9});
    int wrong = 0;
    for (int cell = 0; cell < grid.size(); ++cell) {
      const double expected = seen_at(*snapshot, grid.center(cell), 0.9);
      wrong += std::abs(values[cell] - expected) > 1e-4 * expected ? 1 : 0;
    }
    EXPECT_LT(wrong, 0.003 * grid.size());
  }
}

}  // namespace
}  // namespace skulk::test
