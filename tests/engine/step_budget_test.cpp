// Work that does not fit in a step goes on over later steps.

#include <gmock/gmock.h>

#include <future>

#include "server/engine/core/sliced_job.hpp"
#include "server/engine/crowd/agent/neighbours.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/path/timed/forecast_reader.hpp"
#include "server/engine/path/timed/timed_planner.hpp"
#include "tests/support/minds.hpp"
#include "tests/support/patrols.hpp"

namespace skulk::test {
namespace {

CrowdSettings budget_of(std::uint32_t work) { return {.work_per_plan = work}; }

/// A wall and a guard between the left of the yard and its right.
CrowdHarness crossing(const CrowdChanges& crowd) {
  return {yard(40, 30, {block(18, 0, 22, 20)}),
          crowd,
          {{.id = "guard", .position = {20, 28}, .range = 6}}};
}

int steps_while(CrowdHarness& crowd, const std::string& id, AgentStatus status) {
  int steps = 0;
  EXPECT_TRUE(crowd.run_until(20, [&] { return ++steps > 1 && crowd[id].status != status; }));
  return steps;
}

TEST(SlicedJobs, EndWithTheGrantThatCoversTheirWorkOnAnyThread) {
  std::atomic<int> done = 0;
  const auto ten_units = [&](WorkMeter& meter, const CancelCheck& /*dropped*/) {
    for (int unit = 0; unit < 10; ++unit, ++done) meter.spend(1);
  };
  SlicedJob job(ten_units, 3);
  for (const int granted : {3, 6, 9}) {
    EXPECT_FALSE(job.finishes({}));
    EXPECT_EQ(done, granted);
    job.grant(3);
  }
  EXPECT_TRUE(job.finishes({}));

  done = 0;
  EXPECT_FALSE(SlicedJob(ten_units, 4).finishes({}));
  EXPECT_EQ(done, 4);
}

TEST(SlicedJobs, RunAgainFromTheStartAfterAFailure) {
  int runs = 0;
  SlicedJob job(
      [&](WorkMeter& meter, const CancelCheck& /*dropped*/) {
        meter.spend(2);
        if (++runs == 1) throw OutOfMemory("full");
        meter.spend(2);
      },
      3);
  EXPECT_THROW(std::ignore = job.finishes({}), OutOfMemory);
  EXPECT_FALSE(job.finishes({}));
  job.grant(1);
  EXPECT_TRUE(job.finishes({}));
  EXPECT_EQ(runs, 2);
}

TEST(LongPlans, KeepAnAgentWaitingForLongerTheSmallerTheBudgetIs) {
  const auto steps_with = [](std::uint32_t work) {
    CrowdHarness crowd =
        crossing({.settings = budget_of(work), .set_agents = {walker("a", {2, 2}, Vec2{38, 2})}});
    const int steps = steps_while(crowd, "a", AgentStatus::kPlanning);
    EXPECT_LT(crowd["a"].length, 0.1);
    EXPECT_TRUE(crowd.settles_within(60));
    return steps;
  };
  const int usual = steps_with(0);
  const int small = steps_with(30);
  EXPECT_LE(usual, 2);
  EXPECT_GT(small, usual + 1);
  EXPECT_GT(steps_with(5), 3 * small);
}

TEST(LongPlans, ServeEveryAgentOnAThreadOfTheirOwnAlsoIfSomeLeaveOrGetNewGoals) {
  CrowdHarness crowd =
      crossing({.settings = budget_of(30),
                .set_agents = walkers(formation({2, 2}, 3, 2), formation({33, 2}, 3, 2))});
  crowd.run(0.1);
  crowd.change({.remove = {"a0"}, .set_goals = {{"a1", Vec2{30, 12}}}});
  EXPECT_TRUE(crowd.settles_within(80));
  EXPECT_EQ(crowd.count(EventKind::kArrived), 5);
}

TEST(LongPlans, LetAnAgentWalkOnAlongItsOldPath) {
  CrowdHarness crowd(yard(60, 30, {block(38, 8, 42, 20)}),
                     {.set_agents = {walker("a", {2, 4}, Vec2{58, 4})}});
  crowd.run(1);
  crowd.change({.settings = budget_of(5)});
  crowd.environment().update({.set = {{.id = "guard", .position = {40, 4}, .range = 8}}});

  EXPECT_TRUE(crowd.run_until(60, [&] {
    EXPECT_THAT(crowd.environment().snapshot()->watchers(crowd["a"].position), testing::IsEmpty());
    if (crowd["a"].position.x < 50) {
      EXPECT_GT(length(crowd["a"].velocity), kWalkerSpeed / 3) << crowd.time();
    }
    return crowd["a"].status == AgentStatus::kArrived;
  }));
}

TEST(LongPlans, TakeAnAgentToAGoalThatMovesInEveryStep) {
  for (const bool has_tree : {false, true}) {
    CrowdChanges changes{.settings = budget_of(30),
                         .set_agents = {walker("a", {2, 2}, Vec2{38, 2})}};
    if (has_tree) {
      changes.set_trees = {{"go", {node::Move{}}}};
      changes.set_agents[0].tree = "go";
    }
    CrowdHarness crowd = crossing(changes);
    Vec2 goal{38, 2};
    const double seconds = 70 / kWalkerSpeed;  // The way is about 55 long.
    EXPECT_TRUE(crowd.run_until(seconds, [&] {
      goal.y += 0.002;
      crowd.change({.set_goals = {{"a", goal}}});
      return distance(crowd["a"].position, goal) < 2;
    })) << has_tree;
    EXPECT_EQ(crowd.count(EventKind::kArrived), 0);
    EXPECT_TRUE(crowd.settles_within(10));
    EXPECT_LT(distance(crowd["a"].position, goal), kWalkerRadius);
  }
}

TEST(LongPlans, ReportAGoalThatMovesInEveryStepOnlyWhileItIsUnreachable) {
  for (const bool leaves_the_pen : {false, true}) {
    Vec2 goal{38, 2};
    CrowdHarness crowd(
        yard(40, 30, {block(18, 0, 22, 20), block(35, 0, 36, 6), block(35, 5, 40, 6)}),
        {.settings = budget_of(30), .set_agents = {walker("a", {2, 2}, goal)}},
        {{.id = "guard", .position = {20, 28}, .range = 6}});
    crowd.run(1.0 / 30);
    ASSERT_EQ(crowd["a"].status, AgentStatus::kPlanning);
    if (leaves_the_pen) goal.x = 34;

    const bool reported = crowd.run_until(10, [&] {
      if (crowd["a"].status == AgentStatus::kUnreachable) return true;
      goal.y += 0.002;
      crowd.change({.set_goals = {{"a", goal}}});
      return false;
    });

    EXPECT_EQ(reported, !leaves_the_pen);
    EXPECT_EQ(crowd.count(EventKind::kUnreachable), leaves_the_pen ? 0 : 1);
  }
}

TEST(LongPlans, GiveATimedAgentAPathThatIsHiddenWhenItSetsOut) {
  for (const std::uint32_t work : {10, 30, 100}) {
    AgentSpec agent = walker("a", {1, 1}, Vec2{23, 1});
    agent.stealth_weight = 100;
    agent.timed = true;
    CrowdHarness crowd(yard(24, 2), {.settings = budget_of(work), .set_agents = {agent}},
                       {turning("camera", {12, 1.9}, 0, 12, 60, 4)});
    EXPECT_GT(steps_while(crowd, "a", AgentStatus::kPlanning), 4);
    EXPECT_TRUE(crowd.run_until(60, [&] {
      EXPECT_THAT(crowd.environment().snapshot()->watchers(crowd["a"].position), testing::IsEmpty())
          << work;
      return crowd["a"].status == AgentStatus::kArrived;
    }));
  }
}

TEST(StepBudgets, SpreadFieldsOverStepsWithTheSameResult) {
  const auto solved = [](std::uint32_t work, int least_steps, int most_steps) {
    const FieldSpec field{.id = "way",
                          .goals = {{38, 2}},
                          .radius = kWalkerRadius,
                          .wall_repulsion = WallRepulsion{1, 0.5}};
    CrowdHarness crowd =
        crossing({.settings = budget_of(work),
                  .set_fields = {field},
                  .set_agents = {steered("a", {2, 2}, {{steer::FollowField{"way"}}})}});
    EXPECT_THAT(steps_while(crowd, "a", AgentStatus::kPlanning),
                testing::AllOf(testing::Ge(least_steps), testing::Le(most_steps)));
    return crowd.crowd_system().field_map(crowd.environment().snapshot(), "way");
  };
  // 80 x 60 cells are meshed, and the free ones solved, at 4 * 200 units a step.
  const FieldMap at_once = solved(0, 1, 2);
  const FieldMap spread = solved(200, 11, 15);
  EXPECT_EQ(spread.costs, at_once.costs);
  EXPECT_EQ(spread.flows, at_once.flows);
}

TEST(StepBudgets, LetTeamsTakeTurnsWithTheirProbabilityMaps) {
  const auto teams_that_looked = [](std::uint32_t work, double seconds) {
    CrowdChanges changes{.settings = budget_of(work)};
    for (const char* team : {"p", "q", "r"}) {
      changes.set_teams.push_back({.id = team, .probability_map = ProbabilityMapSpec{1}});
      changes.set_agents.push_back(sentry(team, {2, 2 + 5.0 * (*team - 'p')}));
      changes.set_agents.back().team = team;
    }
    CrowdHarness crowd(yard(20, 20), changes);
    crowd.run(seconds);
    return std::ranges::count_if(changes.set_teams, [&](const TeamSpec& team) {
      const ProbabilityMap map =
          crowd.crowd_system().probability_map(crowd.environment().snapshot(), team.id, "");
      return std::ranges::count(map.probabilities, 0.0F) > 0;
    });
  };
  EXPECT_EQ(teams_that_looked(0, 0.15), 3);
  EXPECT_EQ(teams_that_looked(1, 0.15), 1);
  EXPECT_EQ(teams_that_looked(1, 0.35), 3);
}

TEST(StepBudgets, MakeAFlockSampleItsMatesEvenly) {
  Random random(1);
  std::vector<AgentProxy> everyone(4000);
  for (AgentProxy& member : everyone) {
    member = {.position = random.within({{0, 0}, {100, 100}}), .radius = 0.2};
    member.slot = &member - everyone.data();
  }
  Neighbours neighbours;
  neighbours.fill(everyone);
  std::size_t visits = 0;
  double members = 0;
  Vec2 sum;
  neighbours.sample_within({20, 20}, 300, 200, 7, [&](const AgentProxy& other, double count) {
    ++visits;
    members += count;
    sum = sum + other.position * count;
  });
  EXPECT_LE(visits, 200);
  EXPECT_NEAR(members, 4000, 25);
  EXPECT_LT(distance(sum / members, {50, 50}), 6);
}

TEST(StepBudgets, MakeAnAgentFleeLessFarInsteadOfNotAtAll) {
  const auto first_flight = [](std::uint32_t work) {
    AgentSpec guard = sentry("g", {4, 20});
    guard.eyes->intensity = 20;
    AgentSpec thief = infiltrator({8, 20}, {8, 21}, 0);
    thief.max_speed = 10;
    CrowdHarness crowd(yard(60, 40), {.settings = budget_of(work), .set_agents = {guard, thief}});
    crowd.run(0.3);
    double fled = 0;
    crowd.run(4, [&] { fled = std::max(fled, distance(crowd["thief"].position, {8, 20})); });
    return fled;
  };
  const double near = first_flight(60);
  EXPECT_GT(near, 1);
  EXPECT_LT(near, first_flight(0));
}

TEST(TimedWork, GrowsLittleAsTheWalkerGetsSlowerThanThePatrols) {
  Random random(3);
  std::vector<Observer> cameras(10);
  for (Observer& camera : cameras) {
    camera = turning(std::to_string(&camera - cameras.data()), random.within({{0, 0}, {30, 12}}),
                     random.between(0, 360), random.between(4, 12), 90, 12);
  }
  LevelSpec level = yard(30, 12);
  level.graph_spacing = 1;
  const SnapshotPtr snapshot = snapshot_of(level, cameras);
  const PredictedVisibility visibility =
      snapshot->prediction({.sight_radius = 0}, kDefaultTimeMargin);
  const Profile profile;
  const NavQuery nav(*snapshot->level().nav_data(Layer::kGround)->corridors, snapshot->overlay(),
                     profile);
  const auto work_at = [&](double speed) {
    WorkLimit meter(std::numeric_limits<WorkUnits>::max());
    QueryContext context = visibility.still->context(Layer::kGround, nav, {});
    context.meter = &meter;
    const PathQuery query{
        .start = {-14, 0}, .goal = {14, 0}, .radius = 0.2, .timing = Timing{speed, 0}};
    EXPECT_EQ(plan_timed(context, visibility.moving.get(), query, {}).status, PathStatus::kFound);
    return meter.spent();
  };
  EXPECT_LT(work_at(0.003), 3 * work_at(0.3));
}

TEST(TimedWork, LeavesALargeForecastToAnotherThreadToFree) {
  const SnapshotPtr snapshot = snapshot_of(yard(10, 10));
  const auto freed_on = std::make_shared<std::promise<std::thread::id>>();
  std::future<std::thread::id> thread = freed_on->get_future();
  // The first view reports the thread that frees it.
  auto cast = [&, is_first = true](Observer observer) mutable {
    auto view = snapshot->level_state().view_of(std::move(observer), Stance::kStanding);
    if (!std::exchange(is_first, false)) return view;
    return std::shared_ptr<const View>(view.get(), [view, freed_on](const View* /*view*/) {
      freed_on->set_value(std::this_thread::get_id());
    });
  };
  const Observer guard = pacing("guard", {5, 1}, {5, 9}, 1000, 20);
  const Forecast forecast(std::vector<Mover>(250, {{.range = 20}, *guard.patrol}),
                          {{}, 1, &snapshot->overlay(), std::identity(), cast});
  {
    ForecastReader reader(forecast, 0, 1000);
    for (std::size_t chunk = 0; chunk < 4; ++chunk)
      std::ignore = reader.visibility_on_time({1, 1}, chunk * ForecastChunk::kFrames, {});
  }
  ASSERT_EQ(thread.wait_for(std::chrono::minutes(1)), std::future_status::ready);
  EXPECT_NE(thread.get(), std::this_thread::get_id());
}

TEST(TimedWork, IsGivenUpOnceItsSecondsHavePassed) {
  const SnapshotPtr snapshot =
      snapshot_of(yard(24, 2), {turning("camera", {12, 1.9}, 0, 12, 60, 4)});
  const PathQuery query{
      .start = {1, 1}, .goal = {23, 1}, .budget = {.max_seconds = 0.001}, .timing = Timing{2}};
  const CancelCheck slow = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return false;
  };
  const Path path = snapshot->plan(query, slow);
  EXPECT_EQ(path.status, PathStatus::kOutOfBudget);
  EXPECT_TRUE(path.cut_short);
  EXPECT_TRUE(path.points.empty());
}

}  // namespace
}  // namespace skulk::test
