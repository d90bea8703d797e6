#include <csignal>

#include "client/levels/scenario_file.hpp"
#include "skulk/v1/visibility.pb.h"
#include "tests/client/dead_port.hpp"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;

const std::string kQuery = R"({"start": {"x": 1, "y": 1}, "goal": {"x": 9, "y": 1}})"
                           "\n";

/// A skulkd that holds kRoom.
class Served : public WithRoom {
 protected:
  void SetUp() override { ASSERT_THAT(daemon.skulk({"env", "create", room}), prints("room")); }

  [[nodiscard]] int environments() const {
    return reply<v1::ListEnvironmentsResponse>(daemon.skulk({"env", "list", "--json"}))
        .summaries_size();
  }

  [[nodiscard]] Outcome observers(Words arguments, std::string_view input = "") const {
    arguments.insert(arguments.begin(), "observers");
    arguments.insert(arguments.end(), {"--env", "room"});
    return daemon.skulk(arguments, input);
  }

  [[nodiscard]] Words observer_ids() const {
    const auto response = reply<v1::ListObserversResponse>(observers({"list", "--json"}));
    Words ids;
    for (const v1::Observer& observer : response.observers()) ids.push_back(observer.id());
    return ids;
  }

  [[nodiscard]] double visibility_at(const std::string& point) const {
    const Outcome outcome = daemon.skulk({"visibility", "--env", "room", "--at", point, "--json"});
    return reply<v1::GetVisibilityResponse>(outcome).points().at(0).visibility();
  }

  Daemon daemon;
};

TEST_F(Served, ManagesEnvironments) {
  EXPECT_THAT(daemon.skulk({"env", "create", room}), fails(2, "room"));
  EXPECT_THAT(daemon.skulk({"env", "create", room, "--id", "copy"}), prints("copy"));
  EXPECT_THAT(daemon.skulk({"env", "list"}).out,
              ContainsRegex("\ncopy +0,0 to 10,10 +96 .*\nroom "));
  EXPECT_THAT(daemon.skulk({"env", "get", "copy", "--json"}), prints("\"observer_count\":1"));

  EXPECT_THAT(daemon.skulk({"env", "delete", "copy"}), prints("deleted copy"));

  EXPECT_THAT(daemon.skulk({"env", "get", "copy"}), fails(2, "copy"));
  EXPECT_THAT(daemon.skulk({"env", "delete", "copy"}), fails(2, "copy"));
  EXPECT_EQ(environments(), 1);
}

TEST_F(Served, SavesAnEnvironmentAsAScenario) {
  ASSERT_THAT(daemon.skulk({"env", "get", "room", "--out", scratch.path("saved.json")}),
              prints("room"));

  const auto planned = [](const std::string& file) {
    return skulk({"plan", file, "--from", "1,1", "--to", "9,6", "--json"});
  };
  EXPECT_THAT(planned(scratch.path("saved.json")), prints(planned(room).out));
  EXPECT_EQ(read_scenario(scratch.path("saved.json")).observers_size(), 1);
}

TEST_F(Served, PlansOnAnEnvironmentFromFlagsOrAPipe) {
  const auto response = reply<v1::PlanPathsResponse>(daemon.skulk(
      {"plan", "--env", "room", "--from", "7,5", "--to", "9,5", "--radius", "0.4", "--json"}));

  EXPECT_EQ(response.revision().change(), 1);
  EXPECT_NEAR(response.paths().at(0).length(), 2, 1e-3);
  EXPECT_EQ(reply<v1::Path>(daemon.skulk({"plan", "--env", "room"}, kQuery)).status(),
            v1::PATH_STATUS_FOUND);
  EXPECT_THAT(daemon.skulk({"plan", "--env", "attic"}, kQuery), fails(2, "attic"));
}

TEST_F(Served, SeesThroughAnObserverFromWhenItIsSetUntilItIsRemoved) {
  ASSERT_THAT(observers({"set", "Zoë", "--at", "7,5", "--heading", "10", "--fov", "90", "--range",
                         "4", "--intensity", "3", "--falloff", "Linear"}),
              prints("set 1 observer"));
  EXPECT_THAT(observers({"list"}).out, ContainsRegex("Zoë +7,5 +10 +90 +4 +3 +linear\n"));
  EXPECT_NEAR(visibility_at("9,5"), 1.5, 1e-6);

  ASSERT_THAT(observers({"remove", "Zoë"}), prints("removed 1 observer"));
  EXPECT_EQ(visibility_at("9,5"), 0);

  ASSERT_THAT(observers({"remove", "--all"}), prints("removed every observer"));
  EXPECT_EQ(observer_ids(), Words());
}

TEST_F(Served, ChangesObserversWholeOrNotAtAll) {
  const std::string two = R"({"id": "a", "position": {"x": 2, "y": 2}})"
                          "\r\n"
                          R"({"id": "b", "position": {"x": 3, "y": 3}})";

  EXPECT_THAT(observers({"set", "--file", "-"}, two + "\n{"), fails(2, "line 3"));
  EXPECT_THAT(observers({"set", "--file", "-"}, two + "\n{\"id\": \"c\"}"), fails(2, "position"));
  EXPECT_THAT(observers({"remove", "guard", "ghost"}), fails(2, "ghost"));
  EXPECT_EQ(observer_ids(), Words{"guard"});

  EXPECT_THAT(observers({"set", "--replace", "--file", "-"}, two), prints("set 2 observers"));
  EXPECT_EQ(observer_ids(), (Words{"a", "b"}));
}

TEST_F(Served, WarnsOfAnEyeInAWall) {
  EXPECT_THAT(observers({"set", "mole", "--at", "4.2,5"}).err,
              ContainsRegex("\"mole\" is at a wall.* sees from [34]"));
}

TEST_F(Served, RunsAScenarioBesideTheEnvironmentOfTheSameName) {
  ASSERT_THAT(observers({"remove", "--all"}), prints("removed"));

  EXPECT_THAT(daemon.skulk({"plan", room}), prints("guard"));

  EXPECT_EQ(environments(), 1);
  EXPECT_EQ(observer_ids(), Words());
}

TEST_F(Served, RemovesTheTemporaryEnvironmentWhenInterrupted) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process process({"SKULK_SERVER=" + daemon.address(), SKULK, "plan", room, "--queries", "-"});
    process.write(kQuery);
    ASSERT_NE(process.read_line(), "");
    ASSERT_EQ(environments(), 2);

    process.signal(signal);

    EXPECT_EQ(process.wait().status, 128 + signal);
    EXPECT_EQ(environments(), 1);
  }
}

TEST_F(Served, RemovesTheTemporaryEnvironmentWhenNoOneReads) {
  Process process({SKULK, "--server", daemon.address(), "plan", room, "--queries", "-"});
  process.stop_reading();
  process.write(kQuery);

  EXPECT_THAT(process.wait(), fails(1, "standard output"));
  EXPECT_EQ(environments(), 1);
}

TEST_F(Served, RefusesFlagsThatAServerWouldIgnore) {
  EXPECT_THAT(daemon.skulk({"plan", room, "--backend", "gl"}), fails(2, "--backend"));
}

TEST_F(Served, KeepsItsPortFromASecondServer) {
  EXPECT_THAT(Process({SKULKD, "--store", "memory", "--listen", daemon.address()}).finish(),
              fails(1, daemon.address()));
  EXPECT_EQ(environments(), 1);
}

TEST_F(Served, StopsCleanlyOnSigterm) {
  daemon.process().signal(SIGTERM);
  EXPECT_THAT(daemon.process().wait(), testing::FieldsAre(0, "", testing::_));
}

TEST(NoServer, IsAFailureThatNamesTheCause) {
  const DeadPort shut(DeadPort::Kind::kRefuses);
  const DeadPort silent(DeadPort::Kind::kStaysSilent);

  EXPECT_THAT(skulk({"env", "list", "--server", shut.address()}), fails(1, shut.address()));
  EXPECT_THAT(skulk({"env", "list", "--server", silent.address(), "--timeout", "0.05"}),
              fails(1, "--timeout"));
}

}  // namespace
}  // namespace skulk::test
