#include <future>
#include <optional>
#include <random>
#include <thread>

#include "tests/client/recovery.hpp"
#include "tests/client/scratch.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;

/// A server in this process that stops cleanly, and starts again on its port and data directory.
class Restore : public testing::Test {
 protected:
  void stop() { server_.reset(); }

  void restart() {
    stop();
    start();
  }

  void start() {
    ServerOptions options{.listen = address_, .backend = Backend::kCpu};
    options.store.data_dir = data_.path();
    address_ = "127.0.0.1:" + std::to_string(server_.emplace(options).port());
  }

  [[nodiscard]] sdk::Client connect(const sdk::ClientOptions& options = kPatient) const {
    return sdk::Client(address_, options);
  }

  [[nodiscard]] sdk::Environment create(v1::Durability durability = v1::DURABILITY_EPHEMERAL,
                                        const sdk::ClientOptions& options = kPatient) const {
    return connect(options).create_environment(room_with(durability)).environment;
  }

  void SetUp() override { start(); }

 private:
  Scratch data_;
  std::string address_ = "127.0.0.1:0";
  std::optional<Server> server_;
};

/// Any of the changes that a game makes. Some name what is not there, and are refused.
v1::TickRequest random_frame(std::mt19937& random) {
  const auto fill = [&](std::string json) {
    for (std::size_t at = 0; (at = json.find('#')) != std::string::npos;) {
      json.replace(at, 1, std::to_string(1 + random() % 3));
    }
    return json;
  };
  const std::vector<std::string> observers{
      R"("set": [{"id": "o#", "position": {"x": #, "y": #}, "range": #}])",
      R"("set": [{"id": "o#", "position": {"x": #}, "range": -1}, {"id": "p#", "position": {"y": #}}])",
      R"("set": [{"id": "o#", "patrol": {"keyframes": [{"position": {"x": #, "y": 9},
                                                        "heading_degrees": #0}]}}])",
      R"("move": [{"id": "o#", "position": {"x": #, "y": 7}}, {"id": "o#", "heading_degrees": #}])",
      R"("move": [{"id": "o#", "heading_degrees": #1}])",
      R"("move": [{"id": "o#", "position": {"x": #, "y": 8}, "heading_degrees": #2}])",
      R"("move": [{"id": "o#", "velocity": {"x": #}}])",
      R"("time": -#, "set": [{"id": "o#", "patrol": {"speed": 1, "start_time": -4,
          "waypoints": [{"position": {"x": 1, "y": 2}}, {"position": {"x": 9, "y": 2}}]}}])",
      R"("time": #)",
      R"("time": #e10)",
      R"("remove": ["o#", "p#"])",
      R"("clear": true, "set": [{"id": "o#", "position": {"x": 9, "y": #}}])"};
  const std::vector<std::string> levels{
      "",
      R"("switch_doors": [{"id": "gate", "state": #}, {"id": "ghost", "state": 1}])",
      R"("move_obstacles": [{"id": "crate", "position": {"x": 7.#, "y": 8}}])",
      R"("move_obstacles": [{"id": "c#", "heading_degrees": #}])",
      R"("set_obstacles": [{"id": "c#", "position": {"x": 8, "y": #},
                            "outline": [{}, {"x": 0.#}, {"y": 0.5}]}, {"id": "shapeless"}])",
      R"("remove_obstacles": ["c#"])",
      R"("remove_doors": ["gate"], "expected_level_change": 9999)"};
  const std::string& observer = observers[random() % observers.size()];
  const std::string& level = levels[random() % levels.size()];
  return from_json<v1::TickRequest>(
      fill(R"({"observer_changes": {)" + observer + R"(}, "level_changes": {)" + level + "}}"));
}

TEST_F(Restore, BringsBackAnEphemeralEnvironmentJustAsTheServerHadIt) {
  v1::CreateEnvironmentRequest request = room_with(v1::DURABILITY_EPHEMERAL);
  request.mutable_retention()->set_idle_seconds(600);
  const sdk::Environment room = connect().create_environment(request).environment;
  sdk::TickStream ticks = room.open_ticks();
  std::mt19937 random(1);
  int refused = 0;
  for (std::uint64_t round = 1; round <= 12; ++round) {
    for (int i = 0; i < 15; ++i) refused += ticks.tick(random_frame(random)).errors_size();
    const std::string before = contents_of(room);

    restart();

    ASSERT_EQ(contents_of(room), before) << "round " << round;
    ASSERT_EQ(room.restores(), round);
  }
  EXPECT_GT(refused, 0);
}

TEST_F(Restore, BringsBackACloneWhoseSourceIsGone) {
  const sdk::Environment source = create();
  const auto [match, reply] = connect().clone_environment("room", "match");
  match.update_level(from_json<v1::LevelChanges>(R"({"remove_obstacles": ["crate"]})"));
  const std::string before = contents_of(match);

  restart();

  EXPECT_EQ(contents_of(match), before);
  EXPECT_THAT(roster_of(match), ElementsAre("guard@1"));
  EXPECT_FALSE(reply.has_environment()) << "it was not asked for";
}

TEST_F(Restore, HappensOnceForAllThreads) {
  const sdk::Environment room = create();
  restart();

  std::vector<std::future<std::vector<std::string>>> rosters(8);
  for (auto& roster : rosters) roster = std::async(std::launch::async, roster_of, room);

  for (auto& roster : rosters) EXPECT_THAT(roster.get(), ElementsAre("guard@1"));
  EXPECT_EQ(room.restores(), 1);
}

TEST_F(Restore, KeepsChangesInTheOrderOfTheirRevisionsAndNotOfTheirReplies) {
  const sdk::Environment room = create();
  const auto frame = [](double x, const std::string& level) {
    auto request = from_json<v1::TickRequest>(R"({"level_changes": )" + level + "}");
    *request.mutable_observer_changes() = move_to("guard", x);
    return request;
  };
  sdk::TickStream slow = room.open_ticks();
  slow.send(frame(2, R"({"set_zones": [{"id": "mud", "outline": [{}, {"x": 1}, {"y": 1}]}]})"));
  ASSERT_TRUE(eventually([&] { return room.get().summary().zone_count() == 1; }));
  ASSERT_EQ(room.open_ticks().tick(frame(3, R"({"remove_zones": ["mud"]})")).errors_size(), 0);
  ASSERT_EQ(slow.receive().errors_size(), 0);

  restart();

  EXPECT_THAT(roster_of(room), ElementsAre("guard@3"));
  EXPECT_EQ(room.get().summary().zone_count(), 0);
}

TEST_F(Restore, LosesNoChangeOfThreadsThatGoOnThroughRestarts) {
  constexpr int kWriters = 4;
  const sdk::Environment room = create();
  std::atomic<int> written = 0;
  std::atomic<bool> enough = false;
  const auto write = [&](int writer) {
    sdk::TickStream ticks = room.open_ticks();
    std::vector<v1::Revision> replies;
    for (; !enough; ++written) {
      v1::TickRequest frame;
      v1::Link& link = *frame.mutable_level_changes()->add_set_links();
      link.set_id(std::to_string(writer) + '-' + std::to_string(replies.size()));
      link.mutable_from()->set_x(1);
      link.mutable_to()->set_x(2);
      if (writer % 2 == 0) {
        replies.push_back(room.update_level(frame.level_changes()).revision());
      } else {
        const v1::TickResponse reply = ticks.tick(frame);
        EXPECT_EQ(reply.errors_size(), 0);
        replies.push_back(reply.revision());
      }
    }
    return replies;
  };
  std::vector<std::future<std::vector<v1::Revision>>> writers(kWriters);
  for (int i = 0; i < kWriters; ++i) writers[i] = std::async(std::launch::async, write, i);
  const auto let_them_write = [&] {
    const int goal = written + 20;
    while (written < goal && writers[0].wait_for(1ms) != std::future_status::ready) {
    }
  };

  for (int round = 0; round < 4; ++round) {
    let_them_write();
    restart();
  }
  let_them_write();
  enough = true;

  std::vector<v1::Revision> acknowledged;
  for (auto& writer : writers) std::ranges::move(writer.get(), std::back_inserter(acknowledged));
  EXPECT_EQ(room.get().summary().link_count(), acknowledged.size());

  // A dying server may lose the reply to one change and deliver that to the next. The first is then
  // sent again, and its old number stays used, since `level_change` never goes back.
  std::ranges::sort(acknowledged, {}, &v1::Revision::level_change);
  std::uint64_t lost_replies = 0;
  for (std::size_t i = 1; i < acknowledged.size(); ++i) {
    const v1::Revision& before = acknowledged[i - 1];
    if (acknowledged[i].epoch() != before.epoch() || before.epoch() == room.epoch()) continue;
    lost_replies += acknowledged[i].level_change() - before.level_change() - 1;
  }
  EXPECT_EQ(room.get().summary().revision().level_change(), 1 + acknowledged.size() + lost_replies);
}

TEST_F(Restore, MakesAFrameActOnceWhoseReplyWasOvertakenByARestore) {
  for (const v1::Durability durability : {v1::DURABILITY_EPHEMERAL, v1::DURABILITY_DURABLE}) {
    const sdk::Environment room = create(durability);
    sdk::TickStream ticks = room.open_ticks();
    ticks.send(from_json<v1::TickRequest>(R"({
        "observer_changes": {"move": [{"id": "guard", "position": {"x": 2, "y": 1}}]},
        "level_changes": {"remove_doors": ["gate"], "expected_level_change": 1}})"));
    ASSERT_TRUE(eventually([&] { return room.get().summary().door_count() == 0; }));
    restart();
    ASSERT_EQ(roster_of(room).size(), 1);
    ASSERT_EQ(room.restores(), 1);

    const v1::TickResponse reply = ticks.receive();

    EXPECT_EQ(reply.errors_size(), 0);
    EXPECT_EQ(reply.revision().epoch(), room.epoch());
    EXPECT_EQ(reply.revision().level_change(), 2);
    EXPECT_EQ(room.get().summary().door_count(), 0);
    EXPECT_THAT(roster_of(room), ElementsAre("guard@2"));
    room.destroy();
  }
}

TEST_F(Restore, KeepsARemovalThatWasRefusedBecauseItHeldAlready) {
  const sdk::Environment room = create();
  v1::TickRequest frame;
  frame.mutable_observer_changes()->add_remove("guard");
  connect().open_environment("room").update_observers(frame.observer_changes());
  ASSERT_EQ(room.open_ticks().tick(frame).errors_size(), 1);

  restart();

  EXPECT_THAT(roster_of(room), ElementsAre());
}

TEST_F(Restore, UndoesNoOtherClientsChangeAfterACleanStop) {
  const sdk::Environment room = create(v1::DURABILITY_DURABLE);
  connect().open_environment("room").update_observers(move_to("guard", 7));

  restart();

  EXPECT_THAT(roster_of(room), ElementsAre("guard@7"));
}

TEST_F(Restore, KeepsThePoseInWhichAnObserverLeftItsPatrol) {
  const sdk::Environment room = create();
  room.update_observers(observer_changes(R"({"set": [{"id": "guard", "patrol": {"speed": 1,
      "waypoints": [{"position": {"x": 1, "y": 1}}, {"position": {"x": 9, "y": 1}}]}}]})"));
  std::ignore = room.open_ticks().tick(from_json<v1::TickRequest>(R"({"step_seconds": 3,
      "observer_changes": {"time": 2, "move": [{"id": "guard", "heading_degrees": 90}]}})"));

  restart();

  EXPECT_THAT(roster_of(room), ElementsAre("guard@3"));
  EXPECT_EQ(room.get().summary().revision().time(), 5);
}

TEST_F(Restore, AdvancesTheClockOnceForAStepWhoseReplyWasLost) {
  const sdk::Environment room = create(v1::DURABILITY_DURABLE);
  const sdk::Environment reader = connect().open_environment("room");
  const auto frame = from_json<v1::TickRequest>(R"({"step_seconds": 2})");
  sdk::TickStream ticks = room.open_ticks();
  ticks.send(frame);
  ASSERT_TRUE(eventually([&] { return reader.get().summary().revision().time() == 2; }));
  restart();
  ASSERT_EQ(roster_of(room).size(), 1);

  EXPECT_EQ(ticks.receive().revision().time(), 2);
}

TEST_F(Restore, LeavesAClockThatAnotherClientHasMovedOn) {
  const sdk::Environment room = create(v1::DURABILITY_DURABLE);
  room.step_crowd(1);
  connect().open_environment("room").step_crowd(2);

  restart();

  EXPECT_EQ(room.get().summary().revision().time(), 3);
}

TEST_F(Restore, QueuesFramesWhileTheServerIsAwayAndAnswersThemInOrder) {
  const sdk::Environment room = create();
  sdk::TickStream ticks = room.open_ticks();
  stop();
  for (int i = 0; i < 200; ++i) {
    v1::TickRequest frame;
    frame.set_frame(i);
    *frame.mutable_observer_changes() = move_to("guard", (i + 1) / 100.0);
    ticks.send(frame);
    ASSERT_FALSE(ticks.try_receive());
  }

  start();

  for (int i = 0; i < 200; ++i) ASSERT_EQ(ticks.receive().frame(), i);
  EXPECT_THAT(roster_of(room), ElementsAre("guard@2"));
}

TEST_F(Restore, AsksAgainForDeferrableQueriesThatWereStillOwed) {
  sdk::TickStream ticks = create().open_ticks();
  const auto asking = [](const std::string& id) {
    return from_json<v1::TickRequest>(
        R"({"deferrable_queries": [{"id": ")" + id +
        R"(", "start": {"x": 1, "y": 1}, "goal": {"x": 9, "y": 1}}]})");
  };
  std::vector<std::string> answered;
  const auto tick = [&](const v1::TickRequest& frame) {
    const v1::TickResponse reply = ticks.tick(frame);
    for (const v1::DeferredPath& path : reply.deferred_paths())
      answered.push_back(path.path().id());
  };
  for (tick(asking("done")); answered.empty();) tick({});
  tick(asking("owed"));

  restart();

  for (tick(asking("new")); answered.back() != "new";) tick({});
  EXPECT_THAT(answered, ElementsAre("done", "owed", "new"));
}

TEST_F(Restore, GoesOnWithADurableEnvironmentThatItOnlyOpened) {
  std::ignore = create(v1::DURABILITY_DURABLE);
  const sdk::Environment reader = connect().open_environment("room");
  const std::uint64_t epoch = reader.epoch();

  restart();

  EXPECT_FALSE(reader.get_visibility_map().cells().values().empty());
  EXPECT_GT(reader.epoch(), epoch);
}

TEST_F(Restore, BringsBackNothingThatIsNotItsOwnOrWasDeleted) {
  const sdk::Environment maker = create();
  const sdk::Environment reader = connect().open_environment("room");
  restart();
  EXPECT_EQ(code_of([&] { return reader.get(); }), grpc::NOT_FOUND);

  connect().environment("room", maker.get().summary().revision().epoch()).destroy();

  EXPECT_EQ(code_of([&] { return maker.get(); }), grpc::NOT_FOUND);
  EXPECT_EQ(connect().list_environments().summaries_size(), 0);
}

TEST_F(Restore, LeavesAloneAnotherEnvironmentUnderTheSameId) {
  const sdk::Environment old = create();
  old.update_observers(move_to("guard", 2));
  restart();
  const sdk::Environment anew = create();

  EXPECT_EQ(code_of([&] { return old.get(); }), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(code_of([&] { return old.open_ticks().tick({}); }), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(code_of([&] { return old.destroy(); }), grpc::FAILED_PRECONDITION);
  EXPECT_THAT(roster_of(anew), ElementsAre("guard@1"));
}

TEST_F(Restore, DeletesAfterARestartWithoutRestoring) {
  for (const v1::Durability durability : {v1::DURABILITY_EPHEMERAL, v1::DURABILITY_DURABLE}) {
    const sdk::Environment room = create(durability);
    restart();

    room.destroy();

    EXPECT_NE(code_of([&] { return room.get(); }), grpc::OK);
    EXPECT_EQ(room.restores(), 0);
    EXPECT_EQ(connect().list_environments().summaries_size(), 0);
  }
}

TEST_F(Restore, CanBeSwitchedOff) {
  const sdk::Environment room =
      create(v1::DURABILITY_DURABLE, {.retry_for = 60s, .restore = false});
  restart();

  EXPECT_EQ(code_of([&] { return room.get(); }), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(code_of([&] { return room.open_ticks().tick({}); }), grpc::FAILED_PRECONDITION);
}

TEST_F(Restore, RetriesUntilTheRetryTimeTheTimeoutOrAStopRequest) {
  const sdk::Environment hasty = create(v1::DURABILITY_EPHEMERAL, {.retry_for = 50ms});
  const sdk::Environment patient =
      connect({.timeout = sdk::kNoTimeout, .retry_for = sdk::kNoTimeout}).open_environment("room");
  stop();
  const auto codes_of = [](const sdk::Environment& room, const sdk::CallOptions& options) {
    return std::vector{code_of([&] { return room.get({}, options); }),
                       code_of([&] { return room.open_ticks(options).tick({}); })};
  };

  EXPECT_THAT(codes_of(hasty, {}), testing::Each(grpc::UNAVAILABLE));
  EXPECT_THAT(codes_of(patient, {.timeout = 50ms}), testing::Each(grpc::DEADLINE_EXCEEDED));
  std::stop_source source;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(50ms);
    source.request_stop();
  });
  EXPECT_THAT(codes_of(patient, {.stop = source.get_token()}), testing::Each(grpc::CANCELLED));
}

}  // namespace
}  // namespace skulk::test
