#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <map>
#include <random>
#include <set>

#include "tests/operations/caller.hpp"
#include "tests/service/frames.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;

/// A skulkd with the hall in its store.
class Crashes : public testing::Test {
 protected:
  Crashes() {
    start();
    hall().call(&Stub::CreateEnvironment, kHall);
  }

  /// Kills the one that runs.
  void start() {
    daemon.reset();
    daemon.emplace("cpu", Words{"--data-dir", folder.path()});
  }

  [[nodiscard]] Caller hall() const { return {daemon->address(), "hall"}; }

  /// At 0, every write to a file fails, as on a disk that has broken.
  void limit_files(rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    ASSERT_EQ(prlimit(daemon->process().id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  }

  /// Through SQLite's own shell.
  std::string sql(const std::string& statement) {
    return Process({"sqlite3", "-cmd", ".timeout 5000", file, statement}).finish().out;
  }

  /// What a server says that refuses the store, which it must leave as it was.
  std::string refusal() {
    const auto contents = [&] {
      std::ostringstream bytes;
      bytes << std::ifstream(file).rdbuf();
      return bytes.str();
    };
    const std::string before = contents();
    const Outcome outcome = Process({SKULKD, "--listen", "127.0.0.1:0", "--backend", "cpu",
                                     "--data-dir", folder.path()})
                                .finish();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(contents() == before);
    return outcome.err;
  }

  void stop() {
    daemon->process().signal(SIGTERM);
    EXPECT_EQ(daemon->process().wait().status, 0);
  }

  Scratch folder;
  std::string file = folder.path("skulk.sqlite");
  std::optional<Daemon> daemon;
};

TEST_F(Crashes, AHundredKillsDuringWritesLoseNothingAcknowledged) {
  std::mt19937 random(1);
  int doors = 0;  // Acknowledged. They are numbered from 0.
  std::map<std::string, bool> should_exist;
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE("round " + std::to_string(round));
    const Caller editor = hall();
    const auto add_door = [&] {
      // The one that a kill cut off is sent again, and must count once.
      const std::string request = "request_id: 'r" + std::to_string(doors) + "' changes {" +
                                  "expected_level_change: " + std::to_string(doors + 1) + " " +
                                  adding_door(doors) + "}";
      const bool added = editor.attempt(&Stub::UpdateLevel, request).ok();
      doors += added ? 1 : 0;
      return added;
    };
    ASSERT_GE(editor.summary().door_count(), doors);
    ASSERT_TRUE(add_door());
    ASSERT_EQ(editor.summary().door_count(), doors);
    ASSERT_EQ(editor.summary().revision().level_change(), doors + 1);

    const std::string id = "e" + std::to_string(round);
    const Caller maker(daemon->address(), id);
    const std::jthread edits([&] {
      while (add_door()) {
      }
    });
    const std::jthread moves([&] {
      for (int x = 0; editor.attempt(&Stub::UpdateObservers, as_changes(moving_guard(x % 9))).ok();)
        ++x;
    });
    const std::jthread lives([&, keep = round % 2 == 0] {
      if (!maker.attempt(&Stub::CreateEnvironment, kHall).ok()) return;
      if (keep || maker.attempt(&Stub::DeleteEnvironment).ok()) should_exist[id] = keep;
    });
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 40'000));
    daemon->process().signal(SIGKILL);
    daemon->process().wait();
    start();
  }

  ASSERT_GT(should_exist.size(), 0);
  for (const auto& [id, exists] : should_exist) {
    EXPECT_THAT(Caller(daemon->address(), id).attempt(&Stub::GetEnvironment),
                fails(exists ? grpc::OK : grpc::NOT_FOUND))
        << id;
  }
  const auto level = hall().call(&Stub::GetEnvironment, "include_environment: true").environment();
  for (int door = 0; door < doors; ++door)
    ASSERT_EQ(level.doors().at(door).id(), std::to_string(door));
}

TEST_F(Crashes, ObserversAreStoredBehindTheCallAndStayInDoubtUntilConfirmed) {
  const Caller before = hall();
  before.call(&Stub::UpdateObservers, as_changes(moving_guard(2)));
  const std::string first = sql("SELECT hex(body) FROM skulk_observers");
  const v1::Revision last =
      before.call(&Stub::UpdateObservers, as_changes(moving_guard(3))).revision();
  ASSERT_TRUE(eventually([&] { return sql("SELECT hex(body) FROM skulk_observers") != first; }));
  start();
  EXPECT_THAT(hall().attempt(&Stub::ListObservers, "epoch: " + std::to_string(last.epoch())),
              fails(grpc::FAILED_PRECONDITION));
  EXPECT_EQ(hall().guard_x(), 3);
  EXPECT_TRUE(hall().call(&Stub::GetVisibility).revision().observers_in_doubt());
  EXPECT_TRUE(Caller(daemon->address(), "copy")
                  .call(&Stub::CloneEnvironment, "source_id: 'hall'")
                  .summary()
                  .revision()
                  .observers_in_doubt());

  hall().call(&Stub::UpdateObservers, as_changes(moving_guard(4)));
  stop();
  start();
  EXPECT_TRUE(hall().summary().revision().observers_in_doubt());
  EXPECT_FALSE(hall()
                   .call(&Stub::UpdateObservers, "changes {confirm: true}")
                   .revision()
                   .observers_in_doubt());
  stop();
  start();
  EXPECT_FALSE(hall().summary().revision().observers_in_doubt());
}

TEST_F(Crashes, ObserversThatHaveBeenStillForAWhileAreBeyondDoubt) {
  hall().call(&Stub::UpdateObservers, as_changes(moving_guard(2)));
  hall().call(&Stub::UpdateObservers, as_changes(moving_guard(3)));
  ASSERT_TRUE(eventually([&] { return sql("SELECT mark FROM skulk_observers") == "0\n"; }));
  start();
  EXPECT_EQ(hall().guard_x(), 3);
  EXPECT_FALSE(hall().summary().revision().observers_in_doubt());
}

TEST_F(Crashes, AClockThatNoPatrolGoesByIsStoredBehindAndRaisesNoDoubt) {
  const std::string first = sql("SELECT hex(body) FROM skulk_observers");
  hall().call(&Stub::StepCrowd, "seconds: 4");
  ASSERT_TRUE(eventually([&] { return sql("SELECT hex(body) FROM skulk_observers") != first; }));
  start();
  const v1::Revision revision = hall().summary().revision();
  EXPECT_EQ(revision.time(), 4);
  EXPECT_FALSE(revision.observers_in_doubt());
}

TEST_F(Crashes, OnlyAClockThatPatrolsGoByNeedsTheStore) {
  const Caller patrolled(daemon->address(), "patrolled");
  patrolled.call(&Stub::CreateEnvironment,
                 kHall + " observers {id: 'dog' patrol {keyframes {position {x: 1 y: 1}}}}");
  limit_files(0);

  EXPECT_EQ(hall().call(&Stub::StepCrowd, "seconds: 1").revision().time(), 1);
  EXPECT_EQ(hall().call(&Stub::UpdateObservers, "changes {time: 5}").revision().time(), 5);
  const v1::TickResponse reply =
      Frames(patrolled.stub()).exchange("environment_id: 'patrolled' step_seconds: 1");
  EXPECT_THAT(reply.errors(),
              testing::ElementsAre(item_error("", "step_seconds: the store has failed")));
  EXPECT_EQ(reply.revision().time(), 0);
  EXPECT_EQ(reply.crowd_state().step(), 0);
}

TEST_F(Crashes, AStoreThatCannotBeWrittenFailsTheCallAndQueriesGoOn) {
  const Caller stored(daemon->address(), "stored");
  stored.call(&Stub::CreateEnvironment, kHall);
  start();
  const Caller caller = hall();
  caller.call(&Stub::UpdateObservers, as_changes(moving_guard(2)));
  limit_files(0);

  const auto store_failed = fails(grpc::UNAVAILABLE, "the store has failed: ");
  EXPECT_THAT(caller.attempt(&Stub::UpdateLevel, as_changes(adding_door(1))), store_failed);
  EXPECT_THAT(caller.attempt(&Stub::DeleteEnvironment), store_failed);
  const Caller fresh(daemon->address(), "fresh");
  EXPECT_THAT(fresh.attempt(&Stub::CreateEnvironment, kHall), store_failed);
  EXPECT_THAT(caller.call(&Stub::GetStatus).store_error(), HasSubstr("the store has failed"));
  fresh.call(&Stub::CloneEnvironment, "source_id: 'stored'");
  fresh.call(&Stub::UpdateLevel, as_changes(adding_door(1)));

  const v1::TickResponse reply =
      Frames(caller.stub())
          .exchange("environment_id: 'hall' visibility_points {x: 7 y: 1} level_changes {" +
                    adding_door(2) + "} observer_changes {" + moving_guard(7) + "}");
  EXPECT_THAT(reply.errors(),
              testing::ElementsAre(item_error("", "level_changes: the store has failed")));
  EXPECT_EQ(reply.visibility().at(0).visibility(), 1);
  EXPECT_EQ(caller.summary().door_count(), 0);

  limit_files(RLIM_INFINITY);
  caller.call(&Stub::UpdateLevel, as_changes(adding_door(3)));
  EXPECT_EQ(caller.call(&Stub::GetStatus).store_error(), "");
  stop();
  start();
  EXPECT_EQ(hall().summary().door_count(), 1);
  EXPECT_EQ(hall().guard_x(), 7);
}

TEST_F(Crashes, ASecondServerIsKeptOutOfTheDirectory) {
  EXPECT_THAT(refusal(), HasSubstr("another skulkd is using it"));
}

TEST_F(Crashes, ANewerStoreIsRefused) {
  stop();
  sql("UPDATE skulk_format SET version = 3");
  EXPECT_THAT(
      refusal(),
      HasSubstr("skulk.sqlite: the store has format 3, and this release reads up to format 2"));
}

TEST_F(Crashes, ADamagedStoreIsRefused) {
  stop();
  const auto is_damaged = HasSubstr("skulk.sqlite: the store is damaged: ");
  std::fstream(file).seekp(5 * 4096L) << std::string(64, 'x');
  EXPECT_THAT(refusal(), is_damaged);
  std::filesystem::resize_file(file, 6000);
  EXPECT_THAT(refusal(), is_damaged);
  folder.write("skulk.sqlite", std::string(8192, 'x'));
  EXPECT_THAT(refusal(), is_damaged);
  folder.write("skulk.sqlite", "");
  EXPECT_THAT(refusal(), is_damaged);
  sql("CREATE TABLE recipes (name)");
  EXPECT_THAT(refusal(), is_damaged);
}

TEST_F(Crashes, ADamagedEnvironmentIsNeverServedAndCanBeDeleted) {
  const Caller other(daemon->address(), "other");
  other.call(&Stub::CreateEnvironment, kHall);
  for (const int door : {1, 2}) other.call(&Stub::UpdateLevel, as_changes(adding_door(door)));
  stop();
  sql("UPDATE skulk_levels SET body = CAST(replace(body, 'hall', 'hell') AS BLOB) WHERE "
      "environment = 'hall';"
      "DELETE FROM skulk_changes WHERE level_change = 2");
  start();
  EXPECT_THAT(
      hall().attempt(&Stub::GetEnvironment),
      fails(grpc::DATA_LOSS, "the store is damaged: environment 'hall' fails its checksum"));
  EXPECT_THAT(Caller(daemon->address(), "other").attempt(&Stub::GetEnvironment),
              fails(grpc::DATA_LOSS, "the store is damaged: environment 'other' lacks change 2"));
  hall().call(&Stub::DeleteEnvironment);
  hall().call(&Stub::CreateEnvironment, kHall);
}

TEST_F(Crashes, TheDocumentedBackupOfABusyServerEndsAndOpensWhole) {
  std::ifstream manual(DOCS "operating/running.md");
  std::string command;
  while (std::getline(manual, command) && command.find("sqlite3 ") == std::string::npos) {
  }
  const Scratch copy;
  command = replaced(replaced(command, "/var/lib/skulk/", folder.path()), "/backups/", copy.path());
  // Large enough for many writes to fall within the backup.
  sql("CREATE TABLE ballast AS SELECT zeroblob(1000000) FROM generate_series(1, 50)");
  std::atomic<int> doors = 0;
  std::jthread edits([&](const std::stop_token& stop) {
    for (const Caller editor = hall(); !stop.stop_requested(); ++doors)
      editor.call(&Stub::UpdateLevel, as_changes(adding_door(doors)));
  });
  ASSERT_TRUE(eventually([&] { return doors > 0; }));
  const int before = doors;

  const Outcome backup = Process({"timeout", "30", "sh", "-c", command}).finish();

  edits = {};
  ASSERT_EQ(backup.status, 0) << backup.err;
  const Daemon restored("cpu", {"--data-dir", copy.path()});
  const v1::EnvironmentSummary summary = Caller(restored.address(), "hall").summary();
  EXPECT_GE(summary.door_count(), before);
  EXPECT_EQ(summary.revision().level_change(), summary.door_count() + 1);
}

}  // namespace
}  // namespace skulk::test
