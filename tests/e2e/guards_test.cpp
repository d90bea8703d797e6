#include <csignal>
#include <nlohmann/json.hpp>

#include "client/levels/file.hpp"
#include "skulk/v1/mind.pb.h"
#include "skulk/v1/scenario.pb.h"
#include "tests/e2e/drawing.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

/// The warden stands at (5, 3) and sees 2 units all round. The thief's shortest way passes it by 1
/// unit, and its tree takes it round. The pacer walks from (1, 9) to (4, 9), and sees 0.8 units.
const std::string kGallery = R"({
  "environment": {"id": "gallery", "bounds": {"max": {"x": 10, "y": 10}}, "cell_size": 0.1,
                  "graph_spacing": 1},
  "trees": [{"id": "pace", "root": {"name": "round", "patrol": {}}},
            {"id": "infiltrator", "root": {"sequence": {"children": [
              {"move": {"point": {"x": 5, "y": 7}}}, {"move": {}}]}}},
            {"id": "pounce", "root": {"reactive_selector": {"children": [
              {"chase": {}}, {"name": "stand", "wait": 100}]}}}],
  "teams": [{"id": "guards", "detection": {"detect_seconds": 0.1},
             "probability_map": {"cell_size": 0.5}}],
  "agents": [
    {"id": "warden", "team": "guards", "tree": "pounce", "position": {"x": 5, "y": 3},
     "radius": 0.2, "max_speed": 8, "eyes": {"range": 2}},
    {"id": "pacer", "team": "guards", "tree": "pace", "position": {"x": 1, "y": 9}, "radius": 0.2,
     "max_speed": 3, "stealth_weight": 0, "eyes": {"range": 0.8},
     "route": [{"position": {"x": 1, "y": 9}}, {"position": {"x": 4, "y": 9}}]},
    {"id": "thief", "team": "thieves", "tree": "infiltrator", "position": {"x": 2, "y": 4},
     "goal": {"x": 8, "y": 4}, "radius": 0.2, "max_speed": 3}]})";

/// The thief walks straight on.
std::string careless_gallery() {
  return replaced(kGallery, R"("tree": "infiltrator")", R"("stealth_weight": 0)");
}

class Guards : public Drawing {
 protected:
  Guards() { scratch.write("room.json", kGallery); }

  Outcome run(const std::string& command, Words flags) const {
    flags.insert(flags.begin(), {command, room, "--backend", "cpu"});
    return skulk(flags);
  }
};

TEST_F(Guards, ASimulationTellsOfDetectionsAndCatches) {
  scratch.write("room.json", careless_gallery());

  const Outcome table = run("simulate", {"--seconds", "2", "--events"});
  const json summary = json::parse(run("simulate", {"--seconds", "2", "--events", "--json"}).out);

  EXPECT_THAT(table, prints("DETECTIONS  CATCHES"));
  EXPECT_THAT(table.out, ContainsRegex("thief +caught +warden"));
  EXPECT_EQ(summary["arrived"], 0) << "a waypoint is no goal";
  EXPECT_EQ(summary["detections"], 1);
  EXPECT_GE(summary["catches"], 1);
  EXPECT_EQ(summary["events"][0]["number"], "1");
  EXPECT_EQ(summary["seen"], 1) << "no guard is seen by its own eyes";
  EXPECT_GT(summary["exposure"]["max"], 0.5);
}

TEST_F(Guards, APictureShowsTheirSightAndTheirProbabilityMap) {
  draw("simulate", {"--backend", "cpu", "--seconds", "0.2", "--probability", "guards"});

  EXPECT_GT(at(5, 2).red, at(5, 2).blue + 100) << "the warden's sight";
  EXPECT_GT(at(8, 7).blue, at(8, 7).green + 20) << "the thief may be anywhere else";
  const Words drawing{"--seconds", "0", "--image", scratch.path("no.png"), "--probability"};
  const auto drawn = [&](const Words& more) {
    Words flags = drawing;
    flags.insert(flags.end(), more.begin(), more.end());
    return run("simulate", flags);
  };
  EXPECT_THAT(drawn({"thieves"}), fails(2, "--probability: "));
  EXPECT_THAT(drawn({"guards", "--enemy", "ghost"}), fails(2, "ghost"));
}

TEST_F(Guards, AnAnalysisRepeatsOnAnyThreadsAndOnAServer) {
  const Words flags{"--attempts", "2", "--risk-loving", "0.1", "--head-start", "1",
                    "--seconds",  "8", "--seed",        "5",   "--json"};
  const auto with = [&](Words more) {
    more.insert(more.end(), flags.begin(), flags.end());
    return more;
  };
  const Outcome alone = run("analyze", with({"--jobs", "1"}));
  const Daemon daemon;

  EXPECT_EQ(daemon.skulk(with({"analyze", room, "--jobs", "3"})).out, alone.out);
  EXPECT_THAT(daemon.skulk({"env", "list", "--json"}), prints(R"("summaries":[])"));
  const json rows = json::parse(alone.out)["rows"];
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["name"], "shortest");
  EXPECT_EQ(rows[0]["detected"], 1);
  EXPECT_EQ(rows[0]["caught"], 1);
  EXPECT_EQ(rows[1]["risk_loving"], 0.1);
  EXPECT_EQ(rows[1]["success"], 1);
  EXPECT_GT(rows[1]["seconds"]["mean"], 2);
  const json& second = rows[0]["attempts"][1];
  EXPECT_EQ(second["seed"], 6);
  EXPECT_EQ(second["head_start"], rows[1]["attempts"][1]["head_start"]);
  EXPECT_NE(second["head_start"], rows[0]["attempts"][0]["head_start"]);

  const Outcome again = run("analyze", {"--attempts", "1", "--seed", "6", "--risk-loving", "0.1",
                                        "--head-start", "1", "--seconds", "2", "--json"});
  const json repeated = json::parse(again.out)["rows"];
  EXPECT_EQ(repeated[0]["attempts"][0], second);
  EXPECT_EQ(repeated[1]["timed_out"], 1);
}

TEST_F(Guards, AnAnalysisShadesWhatIsNeverSeen) {
  draw("analyze", {"--backend", "cpu", "--attempts", "1", "--risk-loving", "1", "--seconds", "2"});

  EXPECT_GT(at(8, 7).blue, at(8, 7).red + 40);
  EXPECT_LT(at(3, 8.6).blue, at(3, 8.6).red + 10) << "the pacer sees it later on";
}

TEST_F(Guards, AnAnalysisSaysWhatItLacks) {
  const auto analyze = [&](const std::string& from, const std::string& to) {
    scratch.write("room.json", replaced(kGallery, from, to));
    return run("analyze", {});
  };
  EXPECT_THAT(run("analyze", {"--agent", "ghost"}), fails(2, "--agent: there is no agent"));
  EXPECT_THAT(run("analyze", {"--agent", "pacer"}), fails(2, "agents[1].goal: "));
  EXPECT_THAT(run("analyze", {"--risk-loving", "0.5,2"}), fails(2, "--risk-loving"));
  EXPECT_THAT(analyze(R"("tree": "infiltrator")", R"("tree": "pace")"),
              fails(2, "room.json: agents: none has the tree"));
  EXPECT_THAT(analyze("thieves", "guards"), fails(2, "agents[2].team: no watcher"));
  EXPECT_THAT(analyze(R"("detection")", R"("enemies": ["spies"], "detection")"),
              fails(2, "no watcher"));
  EXPECT_THAT(analyze(R"("wait": 100)", R"("wait": -1)"),
              fails(2, "room.json: trees[2].root.reactive_selector.children[1].wait: "));
}

TEST_F(Guards, AnInterruptedAnalysisLeavesNothingOnTheServer) {
  const Daemon daemon;
  const auto listed = [&] {
    return reply<v1::ListEnvironmentsResponse>(daemon.skulk({"env", "list", "--json"}))
        .summaries_size();
  };
  Process analysis(
      {SKULK, "analyze", room, "--server", daemon.address(), "--attempts", "10000", "--jobs", "2"});
  ASSERT_TRUE(eventually([&] { return listed() > 2; }));

  analysis.signal(SIGINT);

  EXPECT_THAT(analysis.wait(), fails(128 + SIGINT, ""));
  EXPECT_EQ(listed(), 0);
}

TEST_F(Guards, AServersCrowdShowsItsMindsAndIsSavedWithTreesAndTeams) {
  const Daemon daemon;
  const auto crowd = [&](Words words) {
    words.insert(words.begin(), {"crowd", "--env", "gallery"});
    return daemon.skulk(words);
  };
  const auto created =
      reply<v1::CreateEnvironmentResponse>(daemon.skulk({"env", "create", room, "--json"}));
  EXPECT_EQ(created.summary().observer_count(), 2) << "those that agents carry count";
  // The warden only watches, since a catch would calm it.
  const std::string careless =
      scratch.write("careless.json", replaced(careless_gallery(), R"({"chase": {}}, )", ""));
  EXPECT_THAT(crowd({"set", careless}), prints("0 fields, 3 trees and 1 team"));
  ASSERT_THAT(crowd({"step", "--seconds", "1"}), prints("detected"));

  EXPECT_THAT(crowd({"minds"}).out, ContainsRegex("warden +alert +no +thief .alert, 100%"));
  EXPECT_THAT(
      reply<v1::GetMindsResponse>(crowd({"minds", "pacer", "--json"})).minds().at(0).branch(),
      testing::ElementsAre("round"));
  EXPECT_THAT(crowd({"minds", "ghost"}), fails(2, "ghost"));
  const std::string image = scratch.path("map.png");
  EXPECT_THAT(crowd({"probability", "guards", "--enemy", "thief", "--image", image}), prints(""));
  EXPECT_THAT(crowd({"probability", "thieves", "--image", image}), fails(2, "team: "));

  const std::string file = scratch.path("saved.json");
  ASSERT_THAT(daemon.skulk({"env", "get", "gallery", "--out", file}), prints(""));
  const auto saved = from_json<v1::Scenario>(read_file(file));
  EXPECT_EQ(saved.trees_size(), 3);
  EXPECT_EQ(saved.teams_size(), 1);
  EXPECT_EQ(saved.observers_size(), 0);
  EXPECT_THAT(crowd({"remove", "pacer", "--tree", "pace", "--team", "guards"}).out,
              HasSubstr("1 tree and 1 team"));
}

}  // namespace
}  // namespace skulk::test
