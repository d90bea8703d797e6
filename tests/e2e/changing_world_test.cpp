#include "skulk/v1/probe.pb.h"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string kManor = SCENARIOS "manor.json";

/// A skulkd that holds scenarios/manor.json.
class Manor : public testing::Test {
 protected:
  void SetUp() override { ASSERT_THAT(daemon.skulk({"env", "create", kManor}), prints("DOORS")); }

  [[nodiscard]] Outcome run(Words arguments, std::string_view input = "") const {
    arguments.insert(arguments.end(), {"--env", "manor"});
    return daemon.skulk(arguments, input);
  }

  /// From the porch to the study, by the shortest way.
  [[nodiscard]] std::string to_study(Words flags) const {
    flags.insert(flags.begin(),
                 {"plan", "--from", "26,19", "--to", "52,27", "--stealth-weight", "0"});
    const Outcome outcome = run(flags);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  Scratch scratch;
  Daemon daemon;
};

TEST_F(Manor, WarnsOfAMisspeltTeamAndHidesTheSightRadius) {
  const Words trip{"plan", "--from", "26,19", "--to", "27,19", "--hide-from"};
  const auto warnings_for = [&](const std::string& team) {
    Words arguments = trip;
    arguments.push_back(team);
    return run(arguments).err;
  };
  EXPECT_THAT(warnings_for("huose"), HasSubstr("no observer is in the team 'huose'"));
  EXPECT_EQ(warnings_for("house"), "");

  EXPECT_THAT(run({"visibility", "--at", "1,1"}), prints("no one"));
  EXPECT_THAT(run({"visibility", "--at", "1,1", "--sight-radius", "100"}).out,
              Not(HasSubstr("no one")));
}

TEST(ManorScenario, ListsEachPathsDoorsAndLinks) {
  const std::string table = skulk({"plan", kManor}).out;

  EXPECT_THAT(table, ContainsRegex("\nburglar +found .* back +duct +no one\n"));
  EXPECT_THAT(table, ContainsRegex("\nheir +found .* study +skylight "));
  EXPECT_THAT(table, ContainsRegex("\nbutler +found .* front, study +groom, maid\n"));
}

TEST(ManorScenario, AnswersItsProbes) {
  EXPECT_THAT(skulk({"probe", kManor}).out,
              ContainsRegex("\nstanding +watchers +groom \\(0.5\\)\n"
                            "crouched +watchers +no one\n"
                            "peek +sight_ray +blocked by door kitchen at 41.50,12.50, after 3.50\n"
                            "no-key +reachable +no\n"));
}

TEST_F(Manor, DescribesTheAgentByFlags) {
  EXPECT_THAT(to_study({}), HasSubstr("duct"));
  EXPECT_THAT(to_study({"--exclude", "vent"}), HasSubstr("unreachable"));
  EXPECT_THAT(to_study({"--key", "iron", "--key", "brass"}), HasSubstr("front, study"));
  EXPECT_THAT(to_study({"--key", "brass", "--hide-from", "grounds"}), Not(HasSubstr("maid")));
  EXPECT_THAT(to_study({"--key", "brass", "--hide-from-id", "maid"}), HasSubstr("maid"));
  EXPECT_THAT(to_study({"--agent-layer", "air"}), HasSubstr("start blocked"));
  EXPECT_THAT(to_study({"--or", "1,1", "--or", "22,19"}), HasSubstr("found, other goal 2"));
}

TEST_F(Manor, RepricesByTag) {
  const auto cost = [&](const std::string& price) {
    const Words duct{"plan", "--from", "55,9", "--to", "55,24", "--json", "--price", price};
    return reply<v1::PlanPathsResponse>(run(duct)).paths().at(0).cost();
  };

  EXPECT_NEAR(cost("vent=0.5"), 20 * 0.5, 1e-3);
  EXPECT_NEAR(cost("vent=2,5"), 20 * 2 + 5, 1e-3);
  EXPECT_THAT(run({"plan", "--from", "1,1", "--to", "2,2", "--price", "vent"}),
              fails(2, "--price: needs TAG=FACTOR"));
}

TEST_F(Manor, ShowsVisibilityForAStanceAndATeam) {
  EXPECT_THAT(run({"visibility", "--at", "14,7"}), prints("groom"));
  EXPECT_THAT(run({"visibility", "--at", "14,7", "--stance", "crouched"}), prints("no one"));
  EXPECT_THAT(run({"visibility", "--at", "14,7", "--hide-from", "house"}), prints("no one"));
  EXPECT_THAT(run({"visibility", "--hide-from", "nobody"}).out, ContainsRegex(" 0 +0\n"));
  EXPECT_THAT(run({"observers", "list"}).out, ContainsRegex("grounds +5 keyframes, loops\n"));
  EXPECT_THAT(run({"observers", "set", "cat", "--at", "14,6", "--team", "pets"}), prints("set 1"));
  EXPECT_THAT(run({"visibility", "--at", "14,7", "--hide-from", "pets"}), prints("  cat (1)\n"));
}

TEST_F(Manor, OpensShutsAndLocksDoors) {
  EXPECT_THAT(run({"doors", "open", "study", "kitchen"}), prints("2 doors open at change 2"));
  EXPECT_THAT(to_study({}), HasSubstr("front, study"));
  EXPECT_THAT(run({"doors", "shut", "front"}), prints("1 door shut at change 3"));
  EXPECT_THAT(run({"doors", "lock", "back"}), prints("1 door locked at change 4"));
  EXPECT_THAT(run({"doors", "open", "front", "attic"}), fails(2, "attic"));

  EXPECT_THAT(to_study({"--exclude", "climb"}), HasSubstr("unreachable"));
  const std::string table = run({"doors", "list"}).out;
  EXPECT_THAT(table, ContainsRegex("\nfront +shut "));
  EXPECT_THAT(table, ContainsRegex("\nback +locked "));
  EXPECT_THAT(table, ContainsRegex("\nstudy +open .* 3 +brass\n"));
  EXPECT_THAT(run({"doors", "list", "--json"}), prints(R"("state":"DOOR_STATE_LOCKED")"));
}

TEST_F(Manor, TakesChangesFromAFileOrAPipe) {
  const auto change = [&](const std::string& file, std::string_view input = "") {
    return daemon.skulk({"env", "change", "manor", file}, input);
  };
  const std::string move = R"({"move_obstacles": [{"id": "cart", "position": {"x": 5, "y": 3}}]})";

  EXPECT_THAT(change(scratch.write("move.json", move)), prints("manor is at change 2"));
  EXPECT_THAT(run({"probe", "--clearance", "5,3"}), prints("in a wall"));
  EXPECT_THAT(change("-", R"({"remove_obstacles": ["cart"]})"), prints("at change 3"));
  EXPECT_THAT(run({"probe", "--clearance", "5,3"}), prints("3.00, to 5.00,0.00"));

  EXPECT_THAT(change("-", move), fails(2, "move_obstacles[0].id: no obstacle"));
  EXPECT_THAT(change("-", "{\n\"remove\": 1}"), fails(2, "standard input: unknown field"));
  EXPECT_THAT(change("-", ""), fails(2, "standard input: line 1"));
  EXPECT_THAT(change(scratch.path("none.json")), fails(2, "none.json"));
}

TEST_F(Manor, SavesAChangedLevelThatPlansAlike) {
  ASSERT_THAT(run({"doors", "open", "kitchen"}), prints("open"));
  const std::string saved = scratch.path("saved.json");
  ASSERT_THAT(daemon.skulk({"env", "get", "manor", "--out", saved}), prints("manor"));

  EXPECT_THAT(skulk({"plan", saved, "--from", "26,19", "--to", "52,27", "--stealth-weight", "0"}),
              prints(to_study({})));
}

TEST_F(Manor, AsksOneProbeByFlags) {
  EXPECT_THAT(run({"probe", "--nearest-free", "-3,4", "--radius", "1"}), prints("1.00,4.00"));
  EXPECT_THAT(run({"probe", "--move-ray", "12,4", "12,11"}), prints("blocked at 12.00,8.00"));
  EXPECT_THAT(run({"probe", "--sight-ray", "12,4", "12,11"}), prints("clear"));
  EXPECT_THAT(run({"probe", "--reachable", "3,3", "52,27"}), prints("yes"));
  EXPECT_THAT(run({"probe", "--watchers", "14,7", "--stance", "crouched"}), prints("no one"));
  EXPECT_NE(run({"probe", "--random-point", "3,3", "--seed", "1"}).out,
            run({"probe", "--random-point", "3,3", "--seed", "2"}).out);

  EXPECT_THAT(run({"probe", "--random-point", "3,3", "--seed", "-1"}), fails(2, "--seed"));
  EXPECT_THAT(run({"probe", "--radius", "1"}), fails(2, "need a question"));
  EXPECT_THAT(run({"probe", "--clearance", "1,1", "--watchers", "1,1"}), fails(2, "only one"));
  EXPECT_THAT(run({"probe", "--queries", "-", "--key", "brass"}), fails(2, "excludes"));
  EXPECT_THAT(run({"probe", "--clearance", "1,1", "--radius", "-1"}), fails(2, "radius"));
}

TEST_F(Manor, AnswersEachLineOfProbesAsItArrives) {
  Process probes({SKULK, "--server", daemon.address(), "probe", "--env", "manor"});
  const auto ask = [&](const std::string& line) {
    probes.write(line + "\n");
    return from_json<v1::ProbeResult>(probes.read_line());
  };
  const std::string peek =
      R"({"sight_ray": {"from": {"x": 41.5, "y": 9}, "to": {"x": 41.5, "y": 18}}})";

  EXPECT_EQ(ask(peek).ray().door_id(), "kitchen");
  EXPECT_THAT(ask("{").error(), HasSubstr("standard input: line 2: not valid JSON"));
  EXPECT_EQ(ask(R"({"id": "mute"})").id(), "mute");
  ASSERT_THAT(run({"doors", "open", "kitchen"}), prints("open"));
  EXPECT_NEAR(ask(peek).ray().distance(), 9, 1e-6);
  EXPECT_THAT(probes.finish(), fails(2, "refused 2 lines"));
}

}  // namespace
}  // namespace skulk::test
