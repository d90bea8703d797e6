// How the SDK brings a crowd back after its server has crashed.

#include <gmock/gmock.h>

#include <chrono>
#include <cmath>
#include <random>

#include "tests/client/sdk_crowd.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each as "id#handle".
Words members_of(const sdk::Environment& environment) {
  const v1::CrowdChanges crowd = environment.get_crowd().crowd();
  Words members;
  const auto add = [&](const auto& list) {
    for (const auto& one : list) members.push_back(one.id() + '#' + std::to_string(one.handle()));
  };
  add(crowd.set_agents());
  add(crowd.set_bodies());
  return members;
}

/// Any of the changes that a game makes. Some name what is not there, and are refused.
v1::TickRequest random_crowd_frame(std::mt19937& random) {
  const Words changes{
      R"("set_agents": [{"id": "a#", "position": {"x": #, "y": #}, "goal": {"x": #, "y": 2},
                         "radius": 0.#, "max_speed": #, "handle": 1#}])",
      R"("set_agents": [{"id": "slow"}, {"id": "a#", "position": {"x": 8, "y": #}, "max_speed": 2,
                         "velocity": {"x": 0.5}, "steering": [{"follow_field": "f#"}]}])",
      R"("set_agents": [{"id": "a#", "goal": {"x": #, "y": 2}, "max_speed": 3, "team": "t#",
                         "timed": true}])",
      R"("set_bodies": [{"id": "b#", "position": {"x": #, "y": 8}, "size": {"x": 1, "y": 0.#},
                         "handle": 2#}])",
      R"("set_bodies": [{"id": "b#", "radius": 0.#, "handle": 2#, "patrol": {"loop": true,
          "keyframes": [{"position": {"x": 1, "y": 8}}, {"time": #, "position": {"x": 3, "y": 8}}]}}])",
      R"("set_goals": [{"id": "ghost"}, {"id": "a#", "goal": {"x": #, "y": 2}}])",
      R"("set_goals": [{"id": "a#"}])",
      R"("place": {"handles": [999, 1#, 2#], "positions": [0, 0, 1.#, 3, 8, 8.#],
                   "headings_degrees": [0, 0, #0]})",
      R"("place": {"handles": [1#], "positions": [2.#, 1], "velocities": [0.25, 0]})",
      R"("set_fields": [{"id": "f#", "goals": [{"x": 9, "y": #}], "cell_size": 0.5}, {"id": "bad"}])",
      R"("remove_fields": ["f#"], "remove": ["b#"])",
      R"("remove": ["a#"])",
      R"("settings": {"seed": #})",
      R"("settings": {"steps_per_second": 1000})"};
  std::string json = changes[random() % changes.size()];
  for (std::size_t at = 0; (at = json.find('#')) != std::string::npos;) {
    json.replace(at, 1, std::to_string(1 + random() % 3));
  }
  auto frame = from_json<v1::TickRequest>(R"({"crowd_changes": {)" + json + "}}");
  if (random() % 8 == 0) frame.mutable_observer_changes()->set_time(random() % 3 - 1.0);
  if (random() % 2 == 0) frame.set_step_seconds(0.5);
  return frame;
}

/// All that a server holds of a crowd, with velocities as a state has them.
std::string crowd_text(const sdk::Environment& environment) {
  const v1::GetCrowdResponse reply = environment.get_crowd();
  v1::CrowdChanges crowd = reply.crowd();
  for (v1::Agent& agent : *crowd.mutable_set_agents()) {
    v1::Point& velocity = *agent.mutable_velocity();
    velocity.set_x(std::round(velocity.x() * 1e3) + 0.0);
    velocity.set_y(std::round(velocity.y() * 1e3) + 0.0);
  }
  return crowd.DebugString() + std::to_string(reply.state().time());
}

TEST_F(SdkCrowd, ComesBackAfterACrashJustAsTheServerHadIt) {
  const sdk::Environment match = create("match", v1::DURABILITY_EPHEMERAL);
  sdk::TickStream ticks = match.open_ticks();
  std::mt19937 random(1);
  int refused = 0;
  std::string all;
  for (std::uint64_t round = 1; round <= 8; ++round) {
    for (int i = 0; i < 30; ++i) refused += ticks.tick(random_crowd_frame(random)).errors_size();
    const std::string before = crowd_text(client_of(daemon.address()).open_environment("match"));
    all += before;

    daemon.crash_and_start();

    ASSERT_EQ(crowd_text(match), before) << "round " << round;
    ASSERT_EQ(match.restores(), round);
  }
  EXPECT_GT(refused, 0);
  for (const char* part :
       {"arrived: true", "follow_field", "patrol", "heading_degrees", "seed", "timed"}) {
    EXPECT_THAT(all, HasSubstr(part));
  }
}

TEST_F(SdkCrowd, ComesBackWithItsTreesTeamsAndEyes) {
  room.update_crowd(crowd_changes(R"({
      "set_trees": [{"id": "z", "root": {"move": {"point": {"x": 1, "y": 9}}}},
                    {"id": "a", "root": {"sequence": {"children": [
                      {"move": {}}, {"timeout": {"seconds": 99, "child": {"subtree": "z"}}}]}}},
                    {"id": "unused", "root": {"wait": 1}}],
      "set_teams": [{"id": "red", "probability_map": {"cell_size": 1}}, {"id": "unused"}],
      "set_agents": [
        {"id": "sentry", "team": "red", "tree": "a", "position": {"x": 1, "y": 1}, "max_speed": 1,
         "goal": {"x": 1, "y": 1.5}, "stealth_weight": 0, "eyes": {"range": 1}},
        {"id": "sacked", "position": {"x": 9, "y": 9}, "max_speed": 1, "eyes": {"range": 1}}]})"));
  ASSERT_THAT(arrivals_in(room.step_crowd(4)), ElementsAre("sentry"));
  room.update_crowd(crowd_changes(
      R"({"remove": ["sacked"], "remove_trees": ["unused"], "remove_teams": ["unused"]})"));
  const v1::Observer before = room.list_observers().observers().at(0);

  daemon.crash_and_start();

  const v1::CrowdChanges crowd = room.get_crowd().crowd();
  EXPECT_EQ(crowd.set_trees_size(), 2);
  EXPECT_EQ(crowd.set_teams_size(), 1);
  EXPECT_TRUE(crowd.set_agents().at(0).arrived());
  const v1::ListObserversResponse list = room.list_observers();
  EXPECT_FALSE(list.revision().observers_in_doubt());
  ASSERT_EQ(list.observers_size(), 1);
  EXPECT_NEAR(list.observers(0).position().y(), before.position().y(), 1e-6);
  EXPECT_NEAR(list.observers(0).heading_degrees(), 90, 1);
  EXPECT_EQ(room.get_minds().minds().at(0).id(), "sentry");
  EXPECT_EQ(room.get_probability_map("red").probabilities_size(), 100);
}

TEST_F(SdkCrowd, ReportsEachArrivalOnceAcrossACrash) {
  room.update_crowd(crowd_changes(kWalkers));
  sdk::TickStream ticks = room.open_ticks();
  ASSERT_THAT(arrivals_in(ticks.tick(stepping(3))), ElementsAre("near"));
  daemon.crash_and_start();

  const v1::TickResponse reply = ticks.tick(stepping(8));

  EXPECT_THAT(arrivals_in(reply), ElementsAre("far"));
  EXPECT_NEAR(reply.crowd_state().time(), 11, 1e-6);
}

TEST_F(SdkCrowd, GoesOnCountingEventsInANewEpoch) {
  room.update_crowd(crowd_changes(kWalkers));
  v1::StepCrowdRequest request;
  request.set_seconds(8);
  request.set_after_event(room.step_crowd(3).state().last_event());
  daemon.crash_and_start();

  EXPECT_THAT(arrivals_in(room.step_crowd(request)), ElementsAre("far"));
}

TEST_F(SdkCrowd, HasTheChangesOfTwoWritersOnceBothAreBack) {
  const sdk::Environment other = open();
  room.update_crowd(crowd_changes(kWalkers));
  other.update_crowd(crowd_changes(R"({"set_bodies": [{"id": "player", "radius": 1,
                                                       "position": {"x": 8, "y": 3}}]})"));
  room.step_crowd(0.1);
  other.update_crowd(crowd_changes(R"({"remove": ["near"]})"));
  room.step_crowd(0.1);
  daemon.crash_and_start();

  EXPECT_EQ(room.get_crowd().state().step(), 2);
  EXPECT_THAT(members_of(other), ElementsAre("far#2", "player#3"));
}

TEST_F(SdkCrowd, LeavesACrowdThatAnotherClientHasRestored) {
  room.update_crowd(crowd_changes(kWalkers));
  const v1::CrowdChanges saved = room.get_crowd().crowd();
  const sdk::Environment heir = crash_and_open();
  heir.update_crowd(saved);
  heir.update_crowd(crowd_changes(R"({"remove": ["near"]})"));
  heir.step_crowd(2);
  const std::string theirs = crowd_text(heir);

  EXPECT_EQ(crowd_text(room), theirs);
  EXPECT_EQ(room.restores(), 1);
}

TEST_F(SdkCrowd, DoesNotGoOnWhenItsHandlesStandForStrangers) {
  const sdk::Environment usurper = create("match", v1::DURABILITY_EPHEMERAL);
  const sdk::Environment game =
      sdk::Client(daemon.address(), {.retry_for = 200ms}).open_environment("match");
  game.update_crowd(crowd_changes(kWalkers));
  daemon.crash_and_start();
  usurper.update_crowd(crowd_changes(replaced(kWalkers, "near", "stranger")));

  std::string message;
  ASSERT_TRUE(eventually([&] {  // It takes a while to connect again.
    try {
      game.step_crowd(1);
      return true;
    } catch (const sdk::Error& error) {
      message = error.what();
      return error.code() == grpc::FAILED_PRECONDITION;
    }
  }));
  EXPECT_THAT(message, HasSubstr("handle: 1 is taken"));
  EXPECT_EQ(usurper.get_crowd().state().step(), 0);
}

TEST_F(SdkCrowd, TellsAClientWithoutAnEpochThatACrashMayHaveUndoneChanges) {
  const std::uint64_t epoch = room.update_crowd(crowd_changes(kWalkers)).revision().epoch();
  daemon.crash_and_start();

  const v1::GetCrowdResponse found = client_of(daemon.address()).environment("room", 0).get_crowd();

  EXPECT_EQ(found.state().handles_size(), 2);
  EXPECT_GT(found.revision().intact_since_epoch(), epoch);
}

TEST_F(SdkCrowd, KeepsTheLevelChangesOfADurableEnvironmentThatAreNewerThanItsCheckpoint) {
  const auto change = [&](const std::string& json) {
    return room.update_level(from_json<v1::LevelChanges>(json)).revision();
  };
  const auto door = [](const std::string& id) {
    return R"({"set_doors": [{"id": ")" + id + R"(", "from": {}, "to": {"x": 1}}]})";
  };
  change(door("a"));
  change(door("b"));
  room.update_crowd(crowd_changes(kWalkers));
  change(R"({"remove_doors": ["a"]})");
  const v1::Revision last = change(door("a"));
  daemon.crash_and_start();

  const v1::EnvironmentSummary found = open().get().summary();

  EXPECT_EQ(found.revision().level_change(), last.level_change());
  EXPECT_EQ(found.door_count(), 2);
  EXPECT_THAT(members_of(room), ElementsAre("near#1", "far#2"));
}

const std::string kSentry = R"({"set": [{"id": "sentry", "patrol": {"speed": 1, "waypoints": [
    {"position": {"x": 1, "y": 1}}, {"position": {"x": 9, "y": 1}}]}}]})";

TEST_F(SdkCrowd, SetsTheClockRightAfterACrashAndVouchesForPatrols) {
  room.update_observers(from_json<v1::ObserverChanges>(kSentry));
  const sdk::Environment stepper = open();
  sdk::TickStream ticks = stepper.open_ticks();
  for (int i = 0; i < 6; ++i) ASSERT_THAT(ticks.tick(stepping(0.5)).errors(), IsEmpty());
  daemon.crash_and_start();
  EXPECT_TRUE(open().get().summary().revision().observers_in_doubt());

  const v1::ListObserversResponse list = stepper.list_observers();

  EXPECT_EQ(list.revision().time(), 3);
  EXPECT_FALSE(list.revision().observers_in_doubt());
  EXPECT_EQ(list.observers(0).position().x(), 4);
}

TEST_F(SdkCrowd, DoesNotVouchForPatrolsThatAnotherClientMoves) {
  room.update_observers(from_json<v1::ObserverChanges>(kSentry));
  open().step_crowd(1);
  ASSERT_EQ(room.list_observers().revision().time(), 1);
  daemon.crash_and_start();

  EXPECT_TRUE(room.list_observers().revision().observers_in_doubt());
}

TEST_F(SdkCrowd, GoesOnWatchingACrowdThatTheServerStepsAfterACrash) {
  v1::CrowdChanges changes = crowd_changes(replaced(kWalkers, "1.5", "9"));
  changes.mutable_settings()->set_steps_per_second(60);
  room.update_crowd(changes);
  const std::uint64_t first_epoch = room.epoch();
  double crashed_at = 0;
  v1::CrowdState last;

  const auto watcher = [&](const v1::WatchCrowdResponse& message) {
    last = message.state();
    if (crashed_at == 0 && last.step() >= 20) {
      crashed_at = last.time();
      daemon.crash_and_start();
    }
    return message.revision().epoch() == first_epoch || last.time() <= crashed_at;
  };
  room.watch_crowd(watcher, {}, {.timeout = 120s});

  EXPECT_THAT(last.handles(), ElementsAre(1, 2));
  EXPECT_GT(last.positions(0), 1);
  EXPECT_EQ(room.restores(), 1);
}

}  // namespace
}  // namespace skulk::test
