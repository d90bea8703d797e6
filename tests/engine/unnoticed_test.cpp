// Detection goes by the same rule as paths, so an agent on an unseen path is never noticed.

#include <gtest/gtest.h>

#include <numeric>

#include "tests/support/minds.hpp"
#include "tests/support/observed_level.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/patrols.hpp"

namespace skulk::test {
namespace {

/// One look is enough for it.
const TeamSpec kKeenWatch{.id = "watch", .detection = {.detect_seconds = 1e-6}};

std::vector<Observer> on_watch(std::vector<Observer> observers) {
  for (Observer& observer : observers) observer.team = kKeenWatch.id;
  return observers;
}

/// Whether the agent gets to its goal with no part of it in view at any step, and no one stirs.
testing::AssertionResult arrives_unnoticed(const LevelSpec& level,
                                           const std::vector<Observer>& observers,
                                           const AgentSpec& agent) {
  CrowdHarness crowd(level, {.set_teams = {kKeenWatch}, .set_agents = {agent}},
                     on_watch(observers));
  const ObserverFilter body{
      .sight_radius =
          std::min(agent.radius, agent.profile.observer_filter.sight_radius.value_or(kInfinity))};
  bool seen = false;
  const bool ended = crowd.run_until(200, [&] {
    seen = !crowd.environment().snapshot()->watchers(crowd[agent.id].position, body).empty();
    return seen || crowd[agent.id].status == AgentStatus::kArrived;
  });
  if (ended && !seen && crowd.count(EventKind::kDetected) == 0) return testing::AssertionSuccess();
  const Vec2 place = crowd[agent.id].position;
  return testing::AssertionFailure() << (ended ? "seen" : "still") << " at " << place.x << ", "
                                     << place.y << " after " << crowd.time() << " s";
}

/// Whether a query's path is unseen, while the shortest path is seen.
bool is_unseen_by_stealth(const Snapshot& snapshot, PathQuery query) {
  const Path path = snapshot.plan(query);
  query.stealth_weight = 0;
  return path.status == PathStatus::kFound && path.sightings.empty() &&
         !snapshot.plan(query).sightings.empty();
}

std::vector<std::uint32_t> seeds_and(std::uint32_t count, std::vector<std::uint32_t> hard) {
  std::vector<std::uint32_t> all(seeds(count));
  std::iota(all.begin(), all.end(), 0);
  all.insert(all.end(), hard.begin(), hard.end());
  return all;
}

TEST(Unnoticed, IsAnAgentOnAnUnseenPathAmongStillObservers) {
  int detours = 0;
  // With 635, a small, fast agent must round the eye of a narrow view.
  for (const std::uint32_t seed : seeds_and(60, {635})) {
    Random random(seed);
    const LevelSpec level = any_level(random);
    std::vector<Observer> observers = random_observers(random, level, 6);
    for (Observer& observer : observers) observer.range = random.between(2, 8);
    const SnapshotPtr snapshot = snapshot_of(level, observers);
    for (int i = 0; i < 4; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", agent " << i);
      AgentSpec agent =
          walker("thief", free_point(random, level, 0.45), free_point(random, level, 0.45));
      agent.radius = random.between(0.1, 0.45);
      agent.max_speed = random.between(1, 8);
      agent.stealth_weight = 100;
      if (i == 3) agent.profile.observer_filter.sight_radius = random.between(0.05, 0.6);
      const PathQuery query{.start = *agent.position,
                            .goal = *agent.goal,
                            .radius = agent.radius,
                            .stealth_weight = 100,
                            .profile = agent.profile};
      if (!is_unseen_by_stealth(*snapshot, query)) continue;
      ++detours;
      EXPECT_TRUE(arrives_unnoticed(level, observers, agent));
    }
  }
  EXPECT_GT(detours, 20);
}

TEST(Unnoticed, IsAnAgentThatIsASpeckInItsLevel) {
  AgentSpec agent = walker("thief", {-10, 9}, Vec2{10, -2});
  agent.stealth_weight = 100;
  EXPECT_TRUE(arrives_unnoticed({.bounds = {{-1e5, -1e5}, {1e5, 1e5}}},
                                {{"n", {0, 4.4}, 90, 90}, {"s", {0, 1.6}, 270, 90}}, agent));
}

TEST(Unnoticed, IsATimedAgentAmongPatrols) {
  int waits = 0;
  // With 97, the agent has no step to lose at its start. With 340, the first search overlooks a
  // glimpse.
  for (const std::uint32_t seed : seeds_and(40, {97, 340})) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const auto camera = [&](const std::string& id) {
      return turning(id, free_point(random, level, 0.2), random.between(0, 360),
                     random.between(10, 20), 70, 10);
    };
    const std::vector<Observer> observers{
        camera("a"), camera("b"), camera("c"), {"post", free_point(random, level, 0.2), 0, 120, 5}};
    AgentSpec agent =
        walker("thief", free_point(random, level, 0.45), free_point(random, level, 0.45));
    agent.max_speed = random.between(2, 5);
    agent.stealth_weight = 100;
    agent.timed = true;
    const PathQuery query{.start = *agent.position,
                          .goal = *agent.goal,
                          .radius = agent.radius,
                          .stealth_weight = 100,
                          .timing = Timing{0.9 * agent.max_speed}};
    const SnapshotPtr snapshot = snapshot_of(level, observers);
    if (!is_unseen_by_stealth(*snapshot, query)) continue;
    // A query's path leaves at full speed, while an agent needs 0.1 s to get going.
    const ObserverFilter body{.sight_radius = agent.radius};
    if (!environment_of(level, observers)
             ->update({.time = 0.1})
             ->watchers(query.start, body)
             .empty())
      continue;
    ++waits;
    EXPECT_TRUE(arrives_unnoticed(level, observers, agent));
  }
  EXPECT_GT(waits, 8);
}

TEST(Unnoticed, IsATimedAgentThatBendsAndBrakesBesideWideCameras) {
  int passes = 0;
  // With the last three, the path has no room to cut a bend or to stop late.
  for (const std::uint32_t seed : seeds_and(60, {103, 357, 651})) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    std::vector<Observer> cameras;
    for (const char* id : {"a", "b", "c"}) {
      cameras.push_back(turning(id, free_point(random, level, 0.2), random.between(0, 360),
                                random.between(4, 8), random.between(180, 300), 6));
    }
    AgentSpec agent =
        walker("thief", free_point(random, level, 0.35), free_point(random, level, 0.35));
    agent.radius = 0.3;
    agent.max_speed = 4;
    agent.stealth_weight = 200;
    agent.timed = true;
    const PathQuery query{.start = *agent.position,
                          .goal = *agent.goal,
                          .radius = agent.radius,
                          .stealth_weight = 200,
                          .timing = Timing{.speed = 3.6, .margin = 0.35}};
    // The ends are out of range, so that only the way between them counts.
    const auto is_near_an_end = [&](const Observer& camera) {
      const Vec2 eye = camera.patrol->keyframes[0].position;
      return std::min(distance(eye, query.start), distance(eye, query.goal)) < 6.5;
    };
    if (std::ranges::any_of(cameras, is_near_an_end) ||
        !is_unseen_by_stealth(*snapshot_of(level, cameras), query))
      continue;
    ++passes;
    EXPECT_TRUE(arrives_unnoticed(level, cameras, agent));
  }
  EXPECT_GT(passes, 3);
}

TEST(Unnoticed, IsATimedAgentThatRoundsTheEyeOfItsOnlyObserverATurningCamera) {
  int passes = 0;
  // With 74, the view passes the agent's place one step after the agent has left it.
  for (const std::uint32_t seed : seeds_and(30, {74})) {
    SCOPED_TRACE(seed);
    Random random(seed);
    // The camera stands just off the corner that the shortest path turns at.
    const double off = random.between(0, 0.3);
    const LevelSpec level{Box{{}, {}}.grown(20), {block(-30, -30, -off, -off)}};
    const std::vector<Observer> camera{turning("camera", {}, random.between(0, 360), 12, 40, 12)};
    AgentSpec agent =
        walker("thief", {random.between(0.5, 3), -15}, Vec2{-15, random.between(0.5, 3)});
    agent.radius = 0.3;
    agent.max_speed = 3;
    agent.stealth_weight = 10;
    agent.timed = true;
    const PathQuery query{.start = *agent.position,
                          .goal = *agent.goal,
                          .radius = agent.radius,
                          .timing = Timing{0.9 * agent.max_speed}};
    if (!is_unseen_by_stealth(*snapshot_of(level, camera), query)) continue;
    ++passes;
    EXPECT_TRUE(arrives_unnoticed(level, camera, agent));
  }
  EXPECT_GT(passes, 15);
}

TEST(Unnoticed, DetectionAndProbesAgreeOnWhoSeesABody) {
  int detected = 0;
  for (std::uint32_t seed = 0; seed < seeds(15); ++seed) {
    Random random(seed);
    const ObservedLevel world = observed_level(random, 5);
    CrowdChanges crowd{.set_teams = {kKeenWatch}};
    for (int i = 0; i < 60; ++i) {
      BodySpec& body = crowd.set_bodies.emplace_back(
          BodySpec{std::to_string(i), random.within(world.level.bounds), random.between(0.1, 2)});
      if (i % 3 == 0) body.sight_radius = random.between(0, 3);
      body.stance = static_cast<Stance>(i % 2);
    }
    CrowdHarness context(world.level, crowd, on_watch(world.observers), world.features);
    context.run(0.3);
    for (const BodySpec& body : crowd.set_bodies) {
      const ObserverFilter observer_filter{
          body.stance, {}, std::min(body.radius, body.sight_radius.value_or(kInfinity))};
      const bool seen =
          !context.environment().snapshot()->watchers(body.position, observer_filter).empty();
      EXPECT_EQ(mind_of(context, body.id).detected, seen)
          << "seed " << seed << ", body " << body.id;
      detected += seen ? 1 : 0;
    }
  }
  EXPECT_GT(detected, 100);
}

}  // namespace
}  // namespace skulk::test
