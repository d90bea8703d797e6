#include "skulk/v1/environment.pb.h"
#include "skulk/v1/status.pb.h"
#include "tests/e2e/outcomes.hpp"
#include "tests/e2e/restartable.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Admin : public WithRoom {
 protected:
  void SetUp() override { ASSERT_THAT(daemon.skulk({"env", "create", room}), prints("durable")); }

  [[nodiscard]] v1::ListEnvironmentsResponse list() const {
    return reply<v1::ListEnvironmentsResponse>(daemon.skulk({"env", "list", "--json"}));
  }

  RestartableDaemon daemon{{"--max-environments", "17"}};
};

TEST_F(Admin, ShowsTheServersStatus) {
  const auto status = reply<v1::GetStatusResponse>(daemon.skulk({"status", "--json"}));
  EXPECT_TRUE(status.ready());
  EXPECT_EQ(status.store(), "sqlite");
  EXPECT_THAT(daemon.skulk({"status"}).out, ContainsRegex("yes +cpu.*\nenvironments +1 +17\n"));

  daemon.crash();

  EXPECT_THAT(daemon.skulk({"status"}), fails(1, daemon.address()));
}

TEST_F(Admin, KeepsEachEnvironmentAsItWasAskedTo) {
  EXPECT_THAT(daemon.skulk({"env", "create", room, "--id", "a", "--ephemeral"}),
              prints("ephemeral"));
  EXPECT_THAT(daemon.skulk({"env", "clone", "room", "b", "--ephemeral"}), prints("ephemeral"));
  EXPECT_THAT(daemon.skulk({"env", "clone", "room", "e"}), prints("checkpointed"));
  EXPECT_THAT(daemon.skulk({"env", "delete", "e"}), prints("deleted"));
  EXPECT_THAT(daemon.skulk({"env", "clone", "room", "c", "--durable", "--idle-seconds", "600"}),
              prints("durable, 600 s idle  yes"));
  EXPECT_THAT(daemon.skulk({"env", "create", room, "--id", "d", "--durable", "--ephemeral"}),
              fails(2, "excludes"));
  EXPECT_THAT(daemon.skulk({"env", "clone", "attic", "d"}), fails(2, "attic"));
  EXPECT_THAT(daemon.skulk({"env", "clone", "room", "d", "--idle-seconds", "nan"}),
              fails(2, "--idle-seconds"));

  daemon.crash_and_start();

  EXPECT_THAT(daemon.skulk({"env", "list"}).out,
              ContainsRegex("LOADED\nc .* idle +no\nroom .* durable +no\n$"));
}

TEST_F(Admin, SavesAnEnvironmentAndLoadsItUnderAnotherId) {
  const std::string file = scratch.path("room.sav");
  ASSERT_THAT(daemon.skulk({"env", "clock", "room", "--set", "7"}), prints("7.00"));
  EXPECT_THAT(daemon.skulk({"env", "save", "room", file}), prints("saved room at 7.00 s"));

  EXPECT_THAT(daemon.skulk({"env", "load", file}),
              fails(2, "'room' already exists; choose another with --id"));
  EXPECT_THAT(daemon.skulk({"env", "load", room}), fails(2, "is not a saved Skulk world"));
  EXPECT_THAT(daemon.skulk({"env", "load", file, "--id", "copy"}), prints("durable"));
  daemon.crash_and_start();
  EXPECT_THAT(daemon.skulk({"env", "clock", "copy"}), prints("at 7.00 s"));
}

TEST_F(Admin, DeletesAnEnvironmentThatCannotBeLoaded) {
  RestartableDaemon full{{"--max-environments", "1"}};
  ASSERT_THAT(full.skulk({"env", "create", room}), prints("room"));
  full.crash_and_start();
  ASSERT_THAT(full.skulk({"env", "create", room, "--id", "other"}), prints("other"));
  ASSERT_NE(full.skulk({"env", "get", "room"}).status, 0);

  EXPECT_THAT(full.skulk({"env", "delete", "room"}), prints("deleted room"));
}

TEST_F(Admin, ChangesALevelOnlyAtTheExpectedChange) {
  const std::string door =
      R"({"set_doors": [{"id": "d", "from": {"x": 5}, "to": {"x": 5, "y": 4}}]})";
  const auto change = [&](const char* expected) {
    return daemon.skulk({"env", "change", "room", "-", "--expect-level-change", expected}, door);
  };
  const auto shut = [&](const char* expected) {
    return daemon.skulk({"doors", "shut", "d", "--env", "room", "--expect-level-change", expected});
  };

  EXPECT_THAT(change("2"), fails(1, "expected_level_change"));
  EXPECT_THAT(change("0"), fails(2, "--expect-level-change"));
  EXPECT_THAT(change("1"), prints("room is at change"));
  EXPECT_THAT(shut("1"), fails(1, "expected_level_change"));
  EXPECT_THAT(shut("2"), prints("1 door shut"));
}

TEST_F(Admin, WarnsOfDoubtfulObserversUntilTheyAreConfirmed) {
  ASSERT_THAT(daemon.skulk({"observers", "set", "dog", "--at", "2,2", "--env", "room"}),
              prints("set"));
  daemon.crash_and_start();
  const std::vector<Words> commands{{"visibility", "--env", "room", "--at", "9,5"},
                                    {"plan", "--env", "room", "--from", "1,1", "--to", "2,2"},
                                    {"probe", "--env", "room", "--watchers", "1,1", "--json"},
                                    {"observers", "list", "--env", "room"},
                                    {"observers", "set", "cat", "--at", "3,3", "--env", "room"},
                                    {"doors", "list", "--env", "room"},
                                    {"env", "get", "room"},
                                    {"env", "list"}};
  for (const Words& command : commands) {
    EXPECT_THAT(daemon.skulk(command), testing::FieldsAre(0, testing::_, HasSubstr("in doubt")));
  }

  EXPECT_THAT(daemon.skulk({"observers", "confirm", "--env", "room"}), prints("confirmed"));

  for (const Words& command : commands) EXPECT_EQ(daemon.skulk(command).err, "");
}

TEST_F(Admin, RunsAScenarioInAnEnvironmentThatExpiresAndOutlastsACrash) {
  const std::string query = R"({"start": {"x": 1, "y": 1}, "goal": {"x": 9, "y": 1}})"
                            "\n";
  Process plan(
      {SKULK, "--server", daemon.address(), "--retry-for", "60", "plan", room, "--queries", "-"});
  plan.write(query);
  const std::string answer = plan.read_line();
  ASSERT_THAT(answer, HasSubstr("guard"));
  const v1::Retention retention = list().summaries().at(1).retention();
  EXPECT_EQ(retention.durability(), v1::DURABILITY_EPHEMERAL);
  EXPECT_GT(retention.idle_seconds(), 0);

  daemon.crash_and_start();
  plan.write(query);

  EXPECT_THAT(plan.finish(), testing::FieldsAre(0, answer, testing::_));
  EXPECT_EQ(list().summaries_size(), 1);
}

TEST_F(Admin, NamesAnIdThatCannotBeOne) {
  for (const char* id : {"Zoë", "a\nb", "\xff"}) {
    EXPECT_THAT(daemon.skulk({"env", "create", room, "--id", id}),
                testing::FieldsAre(2, "", testing::_));
    EXPECT_THAT(daemon.skulk({"env", "get", id}), testing::FieldsAre(2, "", testing::_));
  }
}

}  // namespace
}  // namespace skulk::test
