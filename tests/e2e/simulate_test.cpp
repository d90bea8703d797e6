#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <vector>

#include "client/levels/file.hpp"
#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/scenario.pb.h"
#include "tests/e2e/drawing.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

/// The guard sees the disc of radius 2 round (5, 2), which `bold` walks straight through. `shy`
/// would go round it, and `boxed` is walled in.
const std::string kYard = R"({
  "environment": {"id": "yard", "bounds": {"max": {"x": 10, "y": 10}}, "cell_size": 0.05,
    "obstacles": [{"box": {"min": {"x": 8, "y": 8}, "max": {"x": 10, "y": 10}},
                   "holes": [{"points": [{"x": 8.2, "y": 8.2}, {"x": 9.8, "y": 8.2},
                                         {"x": 9.8, "y": 9.8}, {"x": 8.2, "y": 9.8}]}]}]},
  "observers": [{"id": "guard", "position": {"x": 5, "y": 2}, "range": 2, "intensity": 0.5}],
  "agents": [
    {"id": "bold", "position": {"x": 1, "y": 2}, "goal": {"x": 9, "y": 2}, "radius": 0.3,
     "max_speed": 2, "stealth_weight": 0, "team": "blue", "handle": 9},
    {"id": "shy", "position": {"x": 1, "y": 3.5}, "goal": {"x": 9, "y": 3.5}, "radius": 0.3,
     "max_speed": 2, "team": "red", "handle": 14},
    {"id": "boxed", "position": {"x": 9, "y": 9}, "goal": {"x": 5, "y": 9}, "radius": 0.3,
     "max_speed": 2, "team": "blue", "handle": 4}],
  "bodies": [{"id": "cart", "size": {"x": 2, "y": 0.4}, "team": "red", "patrol": {"keyframes": [
    {"position": {"x": 1, "y": 8}}, {"time": 2, "position": {"x": 4, "y": 8}, "heading_degrees": 90}]}}],
  "fields": [{"id": "exit", "goals": [{"x": 9, "y": 6}], "cell_size": 0.1,
              "attack_ring": {"teams": ["red"], "range": 1.5}}]})";

/// Wanderers in a flock, so that the seed matters and threads have work to share.
std::string flock_of(int count) {
  json scenario = json::parse(kYard);
  for (int i = 0; i < count; ++i) {
    json agent = json::parse(R"({"radius": 0.05, "max_speed": 1,
                                 "steering": [{"wander": {}}, {"flock": {}}]})");
    agent["id"] = std::to_string(i);
    agent["position"] = {{"x", 2 + 0.2 * (i % 30)}, {"y", 4 + 0.2 * std::floor(i / 30.0)}};
    scenario["agents"].push_back(agent);
  }
  return scenario.dump();
}

std::vector<json> lines_of(const std::string& text) {
  std::vector<json> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(json::parse(line));
  return lines;
}

class Simulate : public Drawing {
 protected:
  Simulate() { scratch.write("room.json", kYard); }

  Outcome simulate(Words flags) const {
    flags.insert(flags.begin(), {"simulate", room, "--backend", "cpu"});
    return skulk(flags);
  }

  [[nodiscard]] json summary(Words flags) const {
    flags.emplace_back("--json");
    const Outcome outcome = simulate(flags);
    EXPECT_THAT(outcome, prints(""));
    return json::parse(outcome.out);
  }

  [[nodiscard]] Words files() const {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(scratch.path())) {
      names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
  }

  const std::string trace = scratch.path("trace.jsonl");
};

TEST_F(Simulate, GoesOnFromASaveWithTheTraceOfAnUnbrokenRun) {
  scratch.write("room.json", flock_of(20));
  const std::string saved = scratch.path("yard.sav");
  ASSERT_THAT(simulate({"--seconds", "3", "--seed", "7", "--trace", trace}), prints(""));
  const std::string unbroken = read_file(trace);

  ASSERT_THAT(simulate({"--seconds", "1", "--seed", "7", "--save", saved}), prints(""));
  const Words resume{"simulate", "--load",  saved, "--seconds", "1",  "--save",
                     saved,      "--trace", trace, "--backend", "cpu"};
  ASSERT_THAT(skulk(resume), prints(""));
  ASSERT_THAT(skulk(resume), prints(""));

  // A loaded world lists its members in order of handle.
  const auto by_id = [](json line) {
    std::sort(line["agents"].begin(), line["agents"].end());
    return line;
  };
  const std::vector<json> resumed = lines_of(read_file(trace));
  ASSERT_EQ(resumed.size(), 31);
  EXPECT_EQ(by_id(resumed.back()), by_id(lines_of(unbroken).back()));
  EXPECT_THAT(skulk({"simulate", "--load", saved, "--seconds", "1", "--trace", saved}),
              fails(2, "would overwrite"));
}

TEST_F(Simulate, WritesALineForEachStepFromTimeZero) {
  const std::string odd_id = R"(a \"b\" \\ \n é {})";
  scratch.write("room.json",
                replaced(replaced(kYard, "shy", odd_id), R"("x": 1, "y": 8)", R"("y": 8)"));

  ASSERT_THAT(simulate({"--seconds", "1", "--trace", trace}), prints("AGENTS"));

  const std::vector<json> lines = lines_of(read_file(trace));
  ASSERT_EQ(lines.size(), 31);
  EXPECT_EQ(lines[0], json::parse(R"({"time": 0, "agents": [
      {"id": "bold", "position": {"x": 1, "y": 2}},
      {"id": ")" + odd_id + R"(", "position": {"x": 1, "y": 3.5}},
      {"id": "boxed", "position": {"x": 9, "y": 9}}],
      "bodies": [{"id": "cart", "position": {"x": 0, "y": 8}}]})"));
  for (std::size_t i = 0; i < lines.size(); ++i) EXPECT_EQ(lines[i]["time"], i / 30.0);
  EXPECT_GT(lines[30]["agents"][0]["position"]["x"], 2);
  EXPECT_NEAR(lines[30]["bodies"][0]["position"]["x"], 2, 1e-6);
}

TEST_F(Simulate, GivesOneTraceForOneSeedOnAnyThreadsAndOnAServer) {
  scratch.write("room.json", flock_of(300));
  const auto trace_with = [&](Words flags) {
    flags.insert(flags.begin(), {"simulate", room, "--seconds", "0.5", "--trace", trace});
    EXPECT_THAT(skulk(flags), prints("303"));
    return read_file(trace);
  };
  const Daemon daemon;
  const std::string first = trace_with({"--seed", "7", "--backend", "cpu", "--threads", "1"});

  EXPECT_TRUE(trace_with({"--seed", "7", "--backend", "cpu", "--threads", "2"}) == first);
  EXPECT_TRUE(trace_with({"--seed", "7", "--server", daemon.address()}) == first);
  EXPECT_FALSE(trace_with({"--seed", "8", "--backend", "cpu"}) == first);
  EXPECT_THAT(daemon.skulk({"env", "list", "--json"}), prints(R"("summaries":[])"));
}

TEST_F(Simulate, SumsUpArrivalsDistanceAndExposure) {
  constexpr double kReach = 2 + 0.3;  // The guard's range, and an agent's radius.
  const json careful = summary({"--seconds", "10"});
  EXPECT_EQ(careful["agents"], 3);
  EXPECT_EQ(careful["arrived"], 2);
  EXPECT_EQ(careful["stuck"], 0);
  EXPECT_EQ(careful["unreachable"], 1);
  EXPECT_EQ(careful["seen"], 1);
  EXPECT_NEAR(careful["exposure"]["max"], 2 * kReach * 0.5, 0.05);
  EXPECT_NEAR(careful["exposure"]["mean"], 2 * kReach * 0.5 / 3, 0.02);
  EXPECT_NEAR(careful["distance"]["median"], 8, 0.1);
  EXPECT_NEAR(careful["arrival_seconds"]["mean"], 4.6, 0.6);

  const json careless = summary({"--seconds", "10", "--stealth-weight", "0"});
  EXPECT_EQ(careless["seen"], 2);
  EXPECT_NEAR(careless["exposure"]["median"], 2 * std::sqrt(kReach * kReach - 1.5 * 1.5) * 0.5,
              0.05);

  EXPECT_FALSE(summary({"--seconds", "0"}).contains("arrival_seconds"));
  EXPECT_THAT(simulate({"--seconds", "10"}).out, ContainsRegex("10 +3 +2 +0 +1 +1 \\(33.3%\\)"));
}

TEST_F(Simulate, MissesNoSightingInLargeBounds) {
  scratch.write("room.json", R"({
    "environment": {"id": "plain", "bounds": {"max": {"x": 20000, "y": 20000}}},
    "observers": [{"id": "guard", "position": {"x": 5, "y": 2}, "range": 2}],
    "agents": [{"id": "bold", "position": {"x": 1, "y": 2}, "goal": {"x": 9, "y": 2},
                "radius": 0.3, "max_speed": 2, "stealth_weight": 0}]})");

  EXPECT_NEAR(summary({"--seconds", "6"})["exposure"]["max"], 2 * (2 + 0.3), 0.4);
}

TEST_F(Simulate, CountsNoExposureInALink) {
  const std::string duct = R"({
    "environment": {"id": "duct", "bounds": {"max": {"x": 20, "y": 2}},
                    "links": [{"id": "duct", "from": {"x": 4, "y": 1}, "to": {"x": 16, "y": 1}}]},
    "observers": [{"id": "guard", "position": {"x": 10, "y": 1.9}, "range": 4}],
    "agents": [{"id": "thief", "position": {"x": 1, "y": 1}, "goal": {"x": 19, "y": 1},
                "radius": 0.3, "max_speed": 2}]})";
  scratch.write("room.json", duct);
  const json hidden = summary({"--seconds", "12"});
  EXPECT_EQ(hidden["arrived"], 1);
  EXPECT_EQ(hidden["seen"], 0);
  EXPECT_EQ(hidden["exposure"]["max"], 0);

  // The guard now sees the last 2 units before the link, and the first 2 after it.
  scratch.write("room.json", replaced(duct, R"("range": 4)", R"("range": 7.75)"));
  EXPECT_NEAR(summary({"--seconds", "12"})["exposure"]["max"], 4, 0.7);
}

TEST_F(Simulate, CountsOnlyTheSightThatAnAgentHidesFrom) {
  scratch.write("room.json", replaced(kYard, R"("handle": 9)", R"("hide_from": {})"));

  EXPECT_EQ(summary({"--seconds", "6"})["seen"], 0);
}

TEST_F(Simulate, RefusesBadInputAndKeepsTheOldTrace) {
  scratch.write("trace.jsonl", "old");
  const auto with = [&](const std::string& from, const std::string& to) {
    scratch.write("room.json", replaced(kYard, from, to));
    return simulate({"--seconds", "1", "--trace", trace});
  };
  EXPECT_THAT(with(R"("handle": 14)", R"("steering": [{"wander": {}}, {"evade": {"id": "Cart"}}])"),
              fails(2, R"(room.json: agents[1].steering[1].evade.id: no agent or body is named)"));
  EXPECT_THAT(with(R"("handle": 14)", R"("steering": [{"follow_field": "door"}])"),
              fails(2, "room.json: agents[1]."));
  EXPECT_THAT(with(R"("max_speed": 2, "team": "red")", R"("team": "red")"),
              fails(2, "room.json: agents[1].max_speed"));
  EXPECT_THAT(with(kYard, kRoom), fails(2, "room.json: agents: there are none"));

  scratch.write("room.json", kYard);
  const std::string image = scratch.path("a.png");
  for (const auto& [flags, words] : std::vector<std::pair<Words, std::string>>{
           {{}, "--seconds is required"},
           {{"--seconds", "nan"}, "--seconds"},
           {{"--seconds", "1", "--seed", "-1"}, "--seed"},
           {{"--seconds", "1", "--stealth-weight", "-1"}, "--stealth-weight"},
           {{"--seconds", "1", "--field", "exit"}, "--image"},
           {{"--seconds", "1", "--field", "door", "--image", image}, R"(has no field "door")"},
           {{"--seconds", "1", "--trace", room}, "would overwrite the input"},
           {{"--seconds", "1", "--trace", image, "--image", image}, "two outputs"}}) {
    EXPECT_THAT(simulate(flags), fails(2, words));
  }
  EXPECT_THAT(simulate({"--seconds", "1e6", "--trace", trace, "--image", scratch.path("no/a.png")}),
              fails(1, "cannot write"));
  EXPECT_EQ(read_file(trace), "old");
  EXPECT_THAT(files(), ElementsAre("room.json", "trace.jsonl"));
}

TEST_F(Simulate, LeavesNothingBehindWhenItIsInterrupted) {
  scratch.write("trace.jsonl", "old");
  Process run({SKULK, "simulate", room, "--backend", "cpu", "--seconds", "1e6", "--trace", trace});
  ASSERT_TRUE(eventually([&] {
    const Words names = files();
    return names.size() == 3 && std::filesystem::file_size(scratch.path(names[0])) > 0;
  }));

  run.signal(SIGINT);

  EXPECT_EQ(run.wait().status, 128 + SIGINT);
  EXPECT_EQ(read_file(trace), "old");
  EXPECT_THAT(files(), ElementsAre("room.json", "trace.jsonl"));
}

TEST_F(Simulate, DrawsTrailsAgentsBodiesAndRingsWhereTheyAre) {
  ASSERT_NO_FATAL_FAILURE(draw("simulate", {"--seconds", "10", "--backend", "cpu"}));

  EXPECT_GT(at(2, 2).blue - at(2, 2).red, 60) << "the first team's trail is blue";
  EXPECT_GT(at(8.75, 2).blue - at(8.75, 2).red, 150) << "and so is its agent";
  EXPECT_GT(at(8.65, 2.1).red, 230) << "which is no larger than it is";
  EXPECT_GT(at(9.12, 2).red, 230) << "and faces east";
  EXPECT_GT(at(8.8, 3.5).red - at(8.8, 3.5).blue, 150) << "the second team is red";
  EXPECT_GT(at(4, 8.8).red - at(4, 8.8).blue, 40) << "the cart has turned to the north";
  EXPECT_LT(at(4.8, 8).red - at(4.8, 8).blue, 5);
  int on_ring = 0;
  for (int i = -10; i <= 10; ++i) on_ring += at(5.495, 8 + 0.01 * i).blue < 200 ? 1 : 0;
  EXPECT_GT(on_ring, 3) << "the ring round an enemy";
}

TEST_F(Simulate, DrawsOnlyTheEndsOfTrailsOnRequest) {
  ASSERT_NO_FATAL_FAILURE(
      draw("simulate", {"--seconds", "4", "--trail-seconds", "1", "--backend", "cpu"}));

  EXPECT_GT(at(2, 2).red, 230);
  EXPECT_LT(at(7.8, 2).red, 200);
}

class FieldPicture : public Simulate {
 protected:
  /// How many pixels along a line through the open are purple.
  [[nodiscard]] int purple() const {
    int count = 0;
    for (int i = 0; i < 500; ++i) {
      const Rgb pixel = at(1 + 0.01 * i, 5.8);
      if (pixel.blue - pixel.green > 15) ++count;
    }
    return count;
  }
};

TEST_F(FieldPicture, IsDrawnOnRequestWithoutAnyStep) {
  ASSERT_NO_FATAL_FAILURE(draw("simulate", {"--seconds", "0", "--backend", "cpu"}));
  EXPECT_EQ(purple(), 0);

  ASSERT_NO_FATAL_FAILURE(
      draw("simulate", {"--seconds", "0", "--field", "exit", "--backend", "cpu"}));
  EXPECT_GT(purple(), 5);
}

/// kYard on a server.
class CrowdCommand : public FieldPicture {
 protected:
  void SetUp() override { ASSERT_THAT(daemon.skulk({"env", "create", room}), prints("yard")); }

  Outcome crowd(Words words, std::string_view input = "") const {
    words.insert(words.begin(), {"crowd", "--env", "yard"});
    return daemon.skulk(words, input);
  }

  const Daemon daemon;
};

TEST_F(CrowdCommand, StepsSavesAndRestoresTheCrowdOfAScenario) {
  EXPECT_THAT(crowd({"step", "--seconds", "8"}).out,
              ContainsRegex("at 8.00 s\n.*arrived +2\n.*body +1\n.* bold +arrived"));
  const std::string saved = scratch.path("saved.json");
  EXPECT_THAT(crowd({"get", "--out", saved}), prints("saved 3 agents, 1 body and 1 field"));

  EXPECT_THAT(crowd({"remove", "shy", "cart", "--field", "exit"}), prints("2 members and 1 field"));
  EXPECT_EQ(reply<v1::CrowdChanges>(crowd({"get"})).set_agents_size(), 2);
  EXPECT_THAT(crowd({"remove", "--all"}), prints("removed every"));
  EXPECT_EQ(reply<v1::CrowdChanges>(crowd({"get"})).set_agents_size(), 0);

  EXPECT_THAT(crowd({"change", "-"}, kByteOrderMark + read_file(saved)), prints("set 3 agents"));
  EXPECT_EQ(crowd({"get"}).out, read_file(saved));
}

TEST_F(CrowdCommand, WatchesACrowdThatTheServerSteps) {
  ASSERT_THAT(crowd({"set", room, "--rate", "120"}), prints("set 3 agents, 1 body and 1 field"));

  const std::vector<json> lines = lines_of(crowd({"watch", "--count", "3"}).out);

  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0]["members"].size(), 4);
  EXPECT_GT(lines[2]["state"]["time"], lines[0]["state"]["time"]);
}

TEST_F(CrowdCommand, DrawsAField) {
  const std::string image = scratch.path("field.png");
  ASSERT_THAT(crowd({"field", "exit", "--image", image, "--size", "1000"}), prints(""));
  ASSERT_NO_FATAL_FAILURE(look_at(image));

  EXPECT_GT(purple(), 5);
  EXPECT_THAT(crowd({"field", "door", "--image", image}), fails(2, "door"));
}

TEST_F(CrowdCommand, ChangesNothingForBadInput) {
  const std::string before = crowd({"get"}).out;
  const std::string bad = scratch.write("bad.json", replaced(kYard, "0.4", "-1"));

  EXPECT_THAT(crowd({"set", bad}), fails(2, "bad.json: bodies[0].size"));
  EXPECT_THAT(crowd({"set", scratch.write("empty.json", kRoom)}), fails(2, "has no agents"));
  EXPECT_THAT(crowd({"change", bad}), fails(2, R"(bad.json: unknown field "environment")"));
  EXPECT_THAT(crowd({"remove", "shy", "ghost"}), fails(2, "ghost"));
  EXPECT_THAT(crowd({"remove"}), fails(2, "give an ID"));
  EXPECT_EQ(crowd({"get"}).out, before);

  EXPECT_THAT(daemon.skulk({"env", "create", bad, "--id", "b"}), fails(2, "bodies[0].size"));
  EXPECT_THAT(daemon.skulk({"env", "get", "b"}), fails(2, "'b'"));
  EXPECT_THAT(skulk({"import", bad, "--out", scratch.path("out.json")}), fails(2, "bodies[0]"));
}

TEST_F(CrowdCommand, WarnsOfAnAimAtAMemberThatIsYetToCome) {
  scratch.write("room.json",
                replaced(kYard, R"("handle": 14)", R"("steering": [{"flee": {"id": "player"}}])"));

  EXPECT_THAT(crowd({"set", room}), testing::FieldsAre(0, HasSubstr("set 3"), HasSubstr("player")));
}

TEST_F(CrowdCommand, IsSavedWithItsEnvironmentAndCountedInTheStatus) {
  const std::string saved = scratch.path("saved.json");
  ASSERT_THAT(daemon.skulk({"env", "get", "yard", "--out", saved}), prints("yard"));

  const auto scenario = from_json<v1::Scenario>(read_file(saved));
  EXPECT_EQ(scenario.agents_size(), 3);
  EXPECT_EQ(scenario.bodies_size(), 1);
  EXPECT_EQ(scenario.fields_size(), 1);
  EXPECT_THAT(daemon.skulk({"status"}).out, ContainsRegex("agents of a level +[1-9]"));
}

}  // namespace
}  // namespace skulk::test
