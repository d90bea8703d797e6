#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/engine/core/error.hpp"
#include "server/engine/environment/timed_measure.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/path/timed/forecast.hpp"
#include "server/engine/tactics/tactical_query.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/patrols.hpp"
#include "tests/support/timed_oracle.hpp"

namespace skulk::test {
namespace {

/// 24 long and 2 wide.
LevelSpec hallway() { return {.bounds = {{0, 0}, {24, 2}}}; }

PathQuery along_hallway(Timing timing = {2}) {
  return {.start = {1, 1}, .goal = {23, 1}, .radius = 0.4, .stealth_weight = 100, .timing = timing};
}

double seconds_waited(const Path& path) {
  double sum = 0;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    if (path.points[i] == path.points[i - 1]) sum += path.times[i] - path.times[i - 1];
  }
  return sum;
}

TEST(TimedPaths, WithNoOneMovingItIsThePlainPathAtFullSpeed) {
  const SnapshotPtr world = snapshot_of(room({block(4, 2, 6, 8)}), {{"lamp", {5, 9}, 0, 360, 30}});
  PathQuery query{.start = {1, 5}, .goal = {9, 5}, .radius = 0.3};
  const Path plain = world->plan(query);
  query.timing = {.speed = 2, .depart_time = 7};
  const Path timed = world->plan(query);
  EXPECT_EQ(timed.points, plain.points);
  EXPECT_EQ(timed.times.front(), 7);
  EXPECT_NEAR(timed.times.back(), 7 + plain.length / 2, 1e-9);
  EXPECT_GT(plain.exposure, 0);
  EXPECT_NEAR(timed.exposure, plain.exposure, 1e-9);
  EXPECT_NEAR(timed.cost, plain.cost, 1e-8);
  EXPECT_TRUE(plain.times.empty());
}

TEST(TimedPaths, ItWaitsOnceUntilACameraHasTurnedAway) {
  const Path path = snapshot_of(hallway(), {looking_away({12, 1.9}, 9)})->plan(along_hallway());
  EXPECT_EQ(path.status, PathStatus::kFound);
  EXPECT_EQ(path.exposure, 0);
  EXPECT_NEAR(seconds_waited(path), 9.6 + kDefaultTimeMargin - 2.8, 0.5)
      << "its body comes within range at 2.8 s, and is clear at 9.6";
  EXPECT_NEAR(path.cost, 2 * path.times.back(), 1e-9);
  EXPECT_NEAR(path.length, 22, 0.3);
}

TEST(TimedPaths, ItGoesAtOnceIfWaitingCostsMoreThanBeingSeen) {
  PathQuery query = along_hallway();
  query.stealth_weight = 2;
  const Path path = snapshot_of(hallway(), {looking_away({12, 1.9}, 60)})->plan(query);
  EXPECT_EQ(seconds_waited(path), 0);
  ASSERT_EQ(path.sightings.size(), 1);
  const Sighting& seen = path.sightings[0];
  EXPECT_EQ(seen.observer_id, "camera");
  EXPECT_NEAR((seen.from_time + seen.to_time) / 2, 5.5, 0.05);
  EXPECT_NEAR(seen.exposure, 2 * (seen.to_time - seen.from_time), 1e-9);
  EXPECT_NEAR(seen.to_distance, 2 * seen.to_time, 1e-6);
}

TEST(TimedPaths, ItDucksIntoAnAlcoveWhileAGuardPasses) {
  const LevelSpec level{.bounds = {{0, 0}, {24, 7}},
                        .obstacles = {block(0, 2, 6, 7), block(8, 2, 24, 7)}};
  const Path path =
      snapshot_of(level, {pacing("guard", {22, 1}, {-3, 1}, 14, 2.5)})->plan(along_hallway());
  EXPECT_EQ(path.exposure, 0);
  EXPECT_GT(std::ranges::max(path.points, {}, &Vec2::y).y, 3.4);
  EXPECT_LT(path.cost, 36);
}

TEST(TimedPaths, ItFollowsASlowGuardEvenly) {
  const Path path =
      snapshot_of(hallway(), {pacing("guard", {5, 1}, {23.5, 1}, 18.5, 2)})
          ->plan({.start = {1, 1}, .goal = {20, 1}, .radius = 0.4, .timing = Timing{3}});
  EXPECT_LT(path.exposure, 0.05);
  EXPECT_NEAR(path.times.back(), 17.4 + kDefaultTimeMargin, 0.6) << "its goal is clear at 17.4 s";
  EXPECT_LE(path.points.size(), 30);
}

TEST(TimedPaths, ALatestArrivalIsKeptOrTheQuickestPathIsGiven) {
  const SnapshotPtr world = snapshot_of(hallway(), {looking_away({12, 1.9}, 9)});
  const Path hurried = world->plan(along_hallway({.speed = 2, .latest_arrival = 12}));
  EXPECT_EQ(hurried.status, PathStatus::kFound);
  EXPECT_LE(hurried.times.back(), 12);
  EXPECT_GT(hurried.exposure, 0);

  const Path late = world->plan(along_hallway({.speed = 2, .latest_arrival = 10}));
  EXPECT_EQ(late.status, PathStatus::kTooLate);
  EXPECT_NEAR(late.times.back(), 11, 1e-6);
}

TEST(TimedPaths, ALatestArrivalShortensADetourRoundStillLight) {
  const SnapshotPtr world =
      snapshot_of({.bounds = {{0, 0}, {20, 20}}}, {{"lamp", {10, 10}, 0, 360, 7}});
  PathQuery query{.start = {1, 10}, .goal = {19, 10}, .radius = 0.3, .timing = Timing{1}};
  EXPECT_GT(world->plan(query).times.back(), 23);
  query.timing->latest_arrival = 22;
  const Path path = world->plan(query);
  EXPECT_EQ(path.status, PathStatus::kFound);
  EXPECT_LE(path.times.back(), 22);
  EXPECT_LT(path.exposure, 13) << "straight through it would be 14";
}

TEST(TimedPaths, ALatestArrivalIsMetThroughADearZoneOrDoorIfNothingElseWillDo) {
  const Features mud{.zones = {{"mud", block(4, 1, 6, 10).shape, 50}}};
  const Features gate{.doors = {{.id = "gate", .from = {5, 1}, .to = {5, 10}, .cost = 98}}};
  for (const Features& features : {mud, gate}) {
    const SnapshotPtr world = snapshot_of(room(), {}, features);
    PathQuery query{.start = {1, 8}, .goal = {9, 8}, .radius = 0.3, .timing = Timing{2}};
    EXPECT_GT(world->plan(query).length, 14);
    query.timing->latest_arrival = 4.001;
    const Path hurried = world->plan(query);
    EXPECT_EQ(hurried.status, PathStatus::kFound);
    EXPECT_NEAR(hurried.cost, 8 + 98, 0.01);
    query.timing->latest_arrival = 3;
    const Path late = world->plan(query);
    EXPECT_EQ(late.status, PathStatus::kTooLate);
    EXPECT_NEAR(late.times.back(), 4, 1e-6);
  }
}

TEST(TimedPaths, ALatestArrivalIsMetAcrossTheEyeOfACameraThatHasNoBody) {
  const SnapshotPtr world = snapshot_of(hallway(), {turning("camera", {12, 1}, 0, 8, 60, 5)});
  const Path path = world->plan(along_hallway({.speed = 2, .latest_arrival = 11.001}));
  EXPECT_EQ(path.status, PathStatus::kFound);
}

TEST(TimedPaths, LikePlainPathsAndTacticsKeepClearOfAnObserverThatTheAgentDoesNotHideFrom) {
  const Observer friendly{.id = "friend", .position = {5, 5}, .radius = 1};
  const SnapshotPtr world = snapshot_of(room(), {friendly});
  const auto expect_clear = [&](const Path& path) {
    ASSERT_EQ(path.status, PathStatus::kFound);
    for (std::size_t i = 1; i < path.points.size(); ++i) {
      EXPECT_GT(Segment({path.points[i - 1], path.points[i]}).squared_distance(friendly.position),
                squared(1.25));
    }
  };
  for (const std::optional<Timing>& timing : {std::optional<Timing>(), {Timing{.speed = 2}}}) {
    PathQuery query{.start = {1, 5}, .goal = {9, 5}, .radius = 0.3, .timing = timing};
    query.profile.observer_filter.hide_from.emplace();
    expect_clear(world->plan(query));

    TacticalQuery routes;
    routes.start = query.start;
    routes.radius = query.radius;
    routes.profile = query.profile;
    routes.timing = timing;
    routes.question = ask::Alternatives{.goal = query.goal};
    expect_clear(world->run_tactic(routes).options.at(0).path);
  }
}

TEST(TimedPaths, APatrolThatGoesTooFarToBeMeasuredIsNamed) {
  const SnapshotPtr world = snapshot_of(hallway(), {pacing("comet", {12, 1}, {1e9, 1}, 20, 2)});
  EXPECT_THAT([&] { return world->plan(along_hallway()); },
              testing::ThrowsMessage<LimitExceeded>(
                  testing::HasSubstr("4000000 moves of the observers, such as 'comet'")));
}

TEST(TimedPaths, MeasuringManyBriefEncountersCanBeCancelled) {
  std::vector<Observer> guards(300);
  for (std::size_t i = 0; i < guards.size(); ++i) {
    guards[i] = pacing(std::to_string(i), {11, 1}, {13, 1}, 20, 2);
  }
  const SnapshotPtr world = snapshot_of(hallway(), guards);
  Path step{.points = {{0, 0}, {0.1, 0}}, .times = {0, 0.05}};  // From the middle of the hallway.
  EXPECT_THROW(measure_in_time(
                   world->prediction({}, 0), along_hallway(), [] { return true; }, step),
               Cancelled);
}

TEST(TimedPaths, ItDepartsNowUnlessToldOtherwise) {
  const auto environment = environment_of(hallway(), {looking_away({12, 1.9}, 9)});
  const Path later = environment->snapshot()->plan(along_hallway({.speed = 2, .depart_time = 20}));
  const Path now = environment->update({.time = 20})->plan(along_hallway());
  for (const Path& path : {later, now}) {
    EXPECT_EQ(path.times.front(), 20);
    EXPECT_NEAR(path.times.back(), 31, 1e-9);
  }
}

TEST(TimedPaths, AVelocityIsExtrapolatedWithAWideningViewAndStopsAtAWall) {
  Observer guard{.id = "guard", .position = {2, 5}, .fov_degrees = 20, .range = 3};
  guard.velocity = {1, 0};
  guard.horizon_seconds = 3;
  guard.widening_degrees_per_second = 30;
  // Seen on a slow walk of one unit, which begins once it has come to its horizon.
  const auto exposure = [&](const LevelSpec& level, Vec2 start) {
    return snapshot_of(level, {guard})
        ->plan({.start = start,
                .goal = start + Vec2{0.1, 0},
                .stealth_weight = 0,
                .timing = Timing{.speed = 0.1, .depart_time = 3}})
        .exposure;
  };
  EXPECT_NEAR(exposure(room(), {7, 5}), 0.1, 1e-9);
  EXPECT_NEAR(exposure(room(), {6.5, 6.5}), 0.1, 1e-9) << "45 degrees off, within 110";
  EXPECT_EQ(exposure(room(), {5.5, 7}), 0);
  EXPECT_EQ(exposure(room(), {8.1, 5}), 0);
  EXPECT_EQ(exposure(room({block(4, 0, 4.2, 10)}), {7, 5}), 0);
}

TEST(TimedPaths, ALinkTakesItsCostInTimeAndIsWaitedFor) {
  const LevelSpec level{.bounds = {{0, 0}, {24, 2}}, .obstacles = {block(8, 0, 9, 2)}};
  const Features features{.links = {{.id = "vent", .from = {7, 1}, .to = {10, 1}, .cost = 8}}};
  const Path path =
      snapshot_of(level, {looking_away({12, 1.9}, 12)}, features)->plan(along_hallway());
  ASSERT_EQ(path.links.size(), 1);
  const std::size_t entry = path.links[0].point_index;
  EXPECT_EQ(path.points[entry], (Vec2{7, 1}));
  EXPECT_EQ(path.points[entry + 1], (Vec2{10, 1}));
  EXPECT_NEAR(path.times[entry + 1] - path.times[entry], 4, 1e-9);
  EXPECT_EQ(path.exposure, 0);
  EXPECT_GT(seconds_waited(path), 3);
  EXPECT_NEAR(path.cost, 2 * path.times.back(), 1e-9);
}

TEST(TimedPaths, ALinkSoCostlyThatWalkingIsLostInRoundingGivesFiniteTimes) {
  constexpr double kUnit = 1e-6;
  const LevelSpec level{.bounds = {{0, 0}, Vec2{24, 12} * kUnit},
                        .obstacles = {block(8 * kUnit, 0, 9 * kUnit, 12 * kUnit),
                                      block(12 * kUnit, 0, 13 * kUnit, 9 * kUnit)}};
  for (const double cost : {1e8, 1e9, 1e10, 1e11, 1e12}) {
    const Link vent{
        .id = "vent", .from = Vec2{7, 1} * kUnit, .to = Vec2{10, 1} * kUnit, .cost = cost};
    PathQuery query = along_hallway();
    query.start = query.start * kUnit;
    query.goal = query.goal * kUnit;
    query.radius *= kUnit;
    query.timing->speed *= kUnit;
    const Path path = snapshot_of(level, {}, {.links = {vent}})->plan(query);
    ASSERT_EQ(path.status, PathStatus::kFound);
    EXPECT_THAT(path.times, testing::Each(testing::Lt(cost / kUnit))) << cost;
    EXPECT_NEAR(path.times.back() * query.timing->speed / cost, 1, 1e-6);
  }
}

TEST(TimedPaths, OtherOutcomesAreThoseOfPlainQueries) {
  const LevelSpec level{.bounds = {{0, 0}, {24, 2}}, .obstacles = {block(18, 0, 19, 2)}};
  const SnapshotPtr world = snapshot_of(level, {looking_away({12, 1.9}, 9)});
  PathQuery query = along_hallway();
  EXPECT_EQ(world->plan(query).status, PathStatus::kUnreachable);
  query.allow_partial = true;
  const Path partial = world->plan(query);
  EXPECT_EQ(partial.status, PathStatus::kPartial);
  EXPECT_EQ(partial.exposure, 0);
  query.timing->latest_arrival = 1;
  EXPECT_EQ(world->plan(query).status, PathStatus::kPartial);
  query.timing->latest_arrival = kInfinity;

  query.other_goals = {{16, 1}};
  EXPECT_EQ(world->plan(query).goal_index, 1);
  query.budget.max_expansions = 3;
  const Path rushed = world->plan(query);
  EXPECT_TRUE(rushed.cut_short);
  EXPECT_EQ(rushed.times.size(), rushed.points.size());

  query = along_hallway();
  query.goal = query.start;
  EXPECT_EQ(world->plan(query).times, std::vector<double>{0});
}

TEST(TimedPaths, APreviousRouteIsKeptAndTimedAnew) {
  const SnapshotPtr world = snapshot_of(hallway(), {looking_away({12, 1.9}, 9)});
  PathQuery query = along_hallway();
  query.previous = {.points = {{1, 1}, {12, 0.5}, {23, 1}}};
  const Path path = world->plan(query);
  EXPECT_TRUE(path.kept_previous);
  EXPECT_EQ(path.exposure, 0);
  EXPECT_EQ(std::ranges::min(path.points, {}, &Vec2::y).y, 0.5);
}

TEST(TimedPaths, ItDodgesAGuardOnTheWayToAGoalInStillLight) {
  const LevelSpec level{.bounds = {{0, 0}, {24, 7}},
                        .obstacles = {block(0, 2, 6, 7), block(8, 2, 24, 7)}};
  PathQuery query = along_hallway();
  query.stealth_weight = 1e5;
  const Observer lamp{"lamp", {23.5, 1}, 0, 360, 1};
  const Path path =
      snapshot_of(level, {pacing("guard", {22, 1}, {-3, 1}, 14, 2.5), lamp})->plan(query);
  ASSERT_EQ(path.sightings.size(), 1);
  EXPECT_EQ(path.sightings[0].observer_id, "lamp");
}

TEST(TimedPaths, ACameraFarOutsideCountsFromWhereItsEyeIsPut) {
  const Path path = snapshot_of(hallway(), {looking_away({12, 30}, 9)})->plan(along_hallway());
  EXPECT_EQ(path.exposure, 0);
  EXPECT_GT(seconds_waited(path), 3);
}

TEST(TimedPaths, ExtremeSpeedsAndPricesGetAnAnswer) {
  const Features features{.links = {{.id = "slow", .from = {2, 1}, .to = {22, 1}, .cost = 1e12}}};
  const SnapshotPtr world =
      snapshot_of(hallway(), {turning("camera", {12, 1}, 0, 8, 200, 30)}, features);
  for (const double speed : {1e-6, 1e6}) {
    PathQuery query = along_hallway({speed});
    query.goal = query.start + Vec2{0.001, 0};
    EXPECT_EQ(world->plan(query).status, PathStatus::kFound) << speed;
  }
  PathQuery query = along_hallway();
  query.previous = {.points = {{1, 1}, {2, 1}, {22, 1}, {23, 1}}, .links = {{"slow", 1}}};
  EXPECT_TRUE(world->plan(query).links.empty());
}

TEST(TimedPaths, AForecastLastsUntilAMoverOrTheLevelChanges) {
  const auto environment = environment_of(room(), {turning("camera", {5, 5}, 0, 8, 60, 4)});
  const auto forecast = [&] { return environment->snapshot()->prediction({}, 0).moving; };
  const auto first = forecast();
  environment->update({.set = {{"lamp", {1, 1}}}, .time = 3});
  EXPECT_EQ(forecast(), first);
  environment->update({.set = {turning("camera", {5, 5}, 0, 9, 60, 4)}});
  const auto second = forecast();
  EXPECT_NE(second, first);
  environment->update(LevelChanges{.set_doors = {{.id = "door", .from = {3, 0}, .to = {3, 10}}}},
                      {});
  EXPECT_NE(forecast(), second);
}

TEST(TimedPaths, AnUnseenOneKeepsItsMarginEvenWhereAGlimpseWouldCostLess) {
  const LevelSpec street{.bounds = {{0, 0}, {20, 2}}};
  const Observer camera = turning("camera", {10, 1.9}, 0, 12, 30, 4);
  const SnapshotPtr snapshot = snapshot_of(street, {camera});
  const oracle::BruteSight sight(street, {}, Stance::kStanding);
  int unseen = 0;
  for (int tenths = 10; tenths < 130; ++tenths) {
    SCOPED_TRACE(tenths);
    const Path path = snapshot->plan({.start = {4, 0.5},
                                      .goal = {16, 0.5},
                                      .radius = 0.3,
                                      .stealth_weight = 0.2,
                                      .timing = Timing{4, tenths / 10.0}});
    if (path.exposure > 0) continue;
    ++unseen;
    for (const double late : {-0.2, 0.2}) {
      Path walk = path;
      for (double& time : walk.times) time += late;
      EXPECT_EQ(oracle::exposures_in_time(sight, {camera}, walk, 0.299, 4, 0.02)["camera"], 0);
    }
  }
  EXPECT_GT(unseen, 30);
}

TEST(TimedPaths, OneThatPassesBehindACameraKeepsOffItsEye) {
  Random random(3);
  for (int i = 0; i < 12; ++i) {
    SCOPED_TRACE(i);
    const Vec2 eye{10, 6 + random.between(-0.3, 0.3)};
    const SnapshotPtr snapshot =
        snapshot_of({.bounds = {{0, 0}, {200, 12}}},
                    {turning("camera", eye, random.between(0, 360), 60, 40, 8)});
    const Path path = snapshot->plan({.start = {1, 6},
                                      .goal = {19, 6},
                                      .radius = 0.4,
                                      .stealth_weight = 50,
                                      .timing = Timing{4}});
    EXPECT_EQ(path.exposure, 0);
  }
}

}  // namespace
}  // namespace skulk::test
