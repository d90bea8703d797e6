#include <gmock/gmock.h>

#include "tests/support/minds.hpp"

namespace skulk::test {
namespace {

using enum EventKind;
using testing::ElementsAre;
using testing::IsEmpty;

double seconds_to_alert(const AgentSpec& guard, Vec2 place) {
  Rehearsal crowd(yard(30, 20), {.set_agents = {guard}, .set_bodies = {player(place)}});
  return crowd.run_until(20, [&] { return crowd.count(kAlert) > 0; }) ? crowd.time() : kInfinity;
}

TEST(Detection, BuildsWithVisibilityAndTime) {
  AgentSpec guard = sentry("g", {5, 10});
  EXPECT_NEAR(seconds_to_alert(guard, {13, 10}), 1, 0.11);
  EXPECT_EQ(seconds_to_alert(guard, {15.5, 10}), kInfinity);
  EXPECT_EQ(seconds_to_alert(guard, {5, 14}), kInfinity);
  guard.eyes->falloff = Falloff::kLinear;
  EXPECT_NEAR(seconds_to_alert(guard, {12.9, 10}), 4, 0.11);  // Its near side is at V = 1/4.
  guard.team = "";
  EXPECT_EQ(seconds_to_alert(guard, {8, 10}), kInfinity);
}

TEST(Detection, EachChangeIsOneEvent) {
  Rehearsal crowd(yard(30, 20),
                  {.set_agents = {sentry("g", {5, 10})}, .set_bodies = {player({9, 10})}});
  crowd.run(2);
  EXPECT_TRUE(mind_of(crowd, "player").detected);
  put(crowd, "player", {25, 10});
  crowd.run(1.8);
  EXPECT_EQ(mind_of(crowd, "g").alertness, Alertness::kAlert);
  EXPECT_EQ(mind_of(crowd, "g").contacts.at(0).last_seen, (Vec2{9, 10}));
  crowd.run(15);
  EXPECT_EQ(mind_of(crowd, "g").alertness, Alertness::kSearching);
  crowd.run(1);
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious, kAlert, kSearching, kCalm));
  EXPECT_THAT(story_of(crowd, "player"), ElementsAre(kDetected, kLost));
  EXPECT_THAT(mind_of(crowd, "g").contacts, IsEmpty());
}

TEST(Detection, OneWhoBobsInAndOutOfSightCausesNoFlicker) {
  Rehearsal crowd(yard(30, 20),
                  {.set_agents = {sentry("g", {5, 10})}, .set_bodies = {player({9, 10})}});
  for (int i = 0; i < 60; ++i) {
    put(crowd, "player", {i % 3 == 0 ? 14.0 : 16.0, 10});
    crowd.run(0.2);
  }
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious, kAlert));
}

TEST(Detection, AGlimpseFades) {
  Rehearsal crowd(yard(30, 20),
                  {.set_agents = {sentry("g", {5, 10})}, .set_bodies = {player({9, 10})}});
  crowd.run(0.5);
  put(crowd, "player", {25, 10});
  crowd.run(4.7);
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious));
  crowd.run(0.6);
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious, kCalm));
}

TEST(Detection, WallsHideAndLowOnesHideTheCrouched) {
  const auto detects = [](ObstacleKind kind, Stance stance) {
    BodySpec body = player({11, 10});
    body.stance = stance;
    Rehearsal crowd(yard(30, 20, {block(9, 8, 10, 12, kind)}),
                    {.set_agents = {sentry("g", {5, 10})}, .set_bodies = {body}});
    crowd.run(2);
    return crowd.count(kDetected) == 1;
  };
  EXPECT_FALSE(detects(ObstacleKind::kWall, Stance::kStanding));
  EXPECT_TRUE(detects(ObstacleKind::kLow, Stance::kStanding));
  EXPECT_FALSE(detects(ObstacleKind::kLow, Stance::kCrouched));
  EXPECT_TRUE(detects(ObstacleKind::kGlass, Stance::kCrouched));
}

TEST(Detection, ACameraOfASetTeamCallsTheGuardsNearIt) {
  const Observer camera{.id = "camera", .position = {25, 10}, .range = 3, .team = "watch"};
  Rehearsal crowd(yard(30, 20),
                  {.set_agents = {sentry("near", {12, 2}, "guard"), sentry("far", {1, 19})},
                   .set_bodies = {player({26, 10})}},
                  {camera});
  crowd.run(1.2);
  EXPECT_THAT(story_of(crowd, "camera"), IsEmpty());
  crowd.change({.set_teams = {{"watch", {}, {.call_range = 16}}}});
  EXPECT_TRUE(crowd.run_until(20, [&] { return crowd.count(kCaught) > 0; }));
  EXPECT_THAT(story_of(crowd, "camera"), ElementsAre(kSuspicious, kAlert));
  EXPECT_THAT(story_of(crowd, "near"), ElementsAre(kSearching, kAlert));
  EXPECT_THAT(story_of(crowd, "far"), IsEmpty());
}

TEST(Detection, ARemovedEnemyIsForgottenAndARemovedWatcherLosesIt) {
  Rehearsal crowd(yard(30, 20), {.set_agents = {sentry("g", {5, 10}), sentry("h", {5, 15})},
                                 .set_bodies = {player({9, 8}), {"other", {9, 17}, 0.4}}});
  crowd.run(2);
  crowd.change({.remove = {"player", "h"}});
  crowd.run(0.2);
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious, kAlert, kCalm));
  EXPECT_THAT(story_of(crowd, "h"), ElementsAre(kSuspicious, kAlert, kCalm));
  EXPECT_THAT(story_of(crowd, "other"), ElementsAre(kDetected, kLost));
}

TEST(Detection, AFriendWhoGetsAnEnemysHandleIsNotDetected) {
  Rehearsal crowd(yard(30, 20),
                  {.set_agents = {sentry("g", {5, 10})}, .set_bodies = {player({9, 10})}});
  crowd.run(2);
  const BodySpec ally{.id = "ally",
                      .position = {9, 10},
                      .team = "watch",
                      .handle = crowd.population().handle_of("player")};
  crowd.change({.remove = {"player"}, .set_bodies = {ally}});
  crowd.run(0.2);
  EXPECT_FALSE(mind_of(crowd, "ally").detected);
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious, kAlert, kCalm));
}

TEST(Guards, OneCatchesAgainAfterARespawnAndTakesANewRouteFromItsNearestPlace) {
  AgentSpec guard = sentry("g", {5, 10}, "guard");
  guard.route = {{{5, 10}, 60}, {{5, 2}}};
  Rehearsal crowd(yard(30, 20), {.set_agents = {guard}, .set_bodies = {player({9, 10})}});
  crowd.run(4);
  put(crowd, "player", {14, 10});
  crowd.run(5);
  EXPECT_EQ(crowd.count(kCaught), 2);
  guard.position.reset();
  guard.route = {{{2, 2}}, {{14, 14}, 60}};
  crowd.change({.remove = {"player"}, .set_agents = {guard}});
  crowd.run(6);
  EXPECT_LT(distance(crowd["g"].position, {14, 14}), 0.05);
}

TEST(Eyes, AreAnObserverThatComesAndGoesWithTheAgent) {
  AgentSpec guard = sentry("g", {5, 3});
  guard.goal = {5, 12};
  guard.stealth_weight = 0;
  AgentSpec spy = sentry("spy", {25, 3});
  spy.eyes->covert = true;
  Rehearsal crowd(yard(30, 20), {.set_agents = {guard, spy}});
  ASSERT_TRUE(crowd.settles_within(10));
  const SnapshotPtr seen = crowd.environment().snapshot();
  ASSERT_EQ(seen->observer_count(), 1);
  EXPECT_EQ(seen->observer("g").observer.position, crowd["g"].position);
  EXPECT_NEAR(seen->observer("g").observer.heading_degrees, 90, 1);
  EXPECT_EQ(seen->watchers({5, 18}).size(), 1);
  crowd.run(1);
  EXPECT_EQ(crowd.environment().snapshot()->revision().change, seen->revision().change);
  crowd.change({.remove = {"g"}});
  crowd.run(Rehearsal::kStep);
  EXPECT_EQ(crowd.environment().snapshot()->observer_count(), 0);
}

TEST(Guards, OnePatrolsItsRouteAndPausesAsTold) {
  AgentSpec guard = sentry("g", {6, 5}, "guard");
  guard.route = {{{15, 15}}, {{5, 5}}, {{15, 5}, 2, -90}};
  Rehearsal crowd(yard(20, 20, {block(9, 3, 11, 8)}), {.set_agents = {guard}});
  for (const std::size_t next : {1, 2, 0, 1, 2}) {
    ASSERT_TRUE(crowd.run_until(
        20, [&] { return distance(crowd["g"].position, guard.route[next].position) < 0.05; }));
  }
  crowd.run(2);
  EXPECT_LT(distance(crowd["g"].position, {15, 5}), 0.05);
  EXPECT_NEAR(crowd.population().state().members[0].heading_degrees, -90, 1e-6);
  EXPECT_THAT(mind_of(crowd, "g").branch, ElementsAre("Guard", "Calm", "patrol"));
  EXPECT_THAT(story_of(crowd, "g"), IsEmpty());
}

TEST(Guards, OneWithoutARouteWandersOverItsTerritory) {
  AgentSpec guard = sentry("g", {5, 5}, "guard");
  guard.territory = {{2, 2}, {14, 2}, {14, 12}, {2, 12}};
  Rehearsal crowd(yard(30, 20), {.set_agents = {guard}});
  Box covered;
  crowd.run(90, [&] { covered.add(crowd["g"].position); });
  EXPECT_TRUE(Box({{1.9, 1.9}, {14.1, 12.1}}).contains(covered.min));
  EXPECT_TRUE(Box({{1.9, 1.9}, {14.1, 12.1}}).contains(covered.max));
  EXPECT_GT(covered.size().x * covered.size().y, 40);
}

TEST(Guards, OneRunsDownASlowerAgentRoundACornerAndCatchesItOnce) {
  AgentSpec prey = walker("prey", {7, 5}, Vec2{18, 28});
  prey.max_speed = 1.2;
  prey.stealth_weight = 0;
  Rehearsal crowd(yard(30, 30, {block(0, 8, 14, 26)}),
                  {.set_agents = {sentry("g", {2, 5}, "guard"), prey}});
  ASSERT_TRUE(crowd.run_until(20, [&] { return crowd.count(kCaught) > 0; }));
  EXPECT_LT(distance(crowd["g"].position, crowd["prey"].position), 1.6);
  crowd.run(5);
  EXPECT_EQ(crowd.count(kCaught), 1);
}

TEST(Guards, OneThatPausesWithoutAHeadingFacesTheWayThatItGoesOn) {
  AgentSpec guard = sentry("g", {3, 3}, "guard");
  guard.route = {{{3, 3}}, {{7, 3}, 30}, {{7, 12}}};
  Rehearsal crowd(yard(30, 20), {.set_agents = {guard}});
  crowd.run(10);
  EXPECT_LT(distance(crowd["g"].position, {7, 3}), 0.5);
  EXPECT_NEAR(
      crowd.environment().snapshot()->observer("g", Stance::kStanding).observer.heading_degrees, 90,
      0.01);
}

TEST(Guards, OneLooksIntoWhatItGlimpsedAndGoesBackToItsPost) {
  AgentSpec guard = sentry("g", {5, 10}, "guard");
  guard.route = {{{5, 10}, 60, 0}};
  Rehearsal crowd(yard(40, 20), {.set_agents = {guard}, .set_bodies = {player({10, 13})}});
  crowd.run(0.8);
  put(crowd, "player", {38, 2});
  crowd.run(1);
  EXPECT_THAT(mind_of(crowd, "g").branch, ElementsAre("Guard", "Suspicious", "investigate"));
  EXPECT_TRUE(crowd.run_until(7, [&] { return distance(crowd["g"].position, {10, 13}) < 0.5; }));
  crowd.run(12);
  EXPECT_LT(distance(crowd["g"].position, {5, 10}), 0.05);
  EXPECT_THAT(story_of(crowd, "g"), ElementsAre(kSuspicious, kCalm));
}

}  // namespace
}  // namespace skulk::test
