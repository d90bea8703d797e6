#include <algorithm>
#include <nlohmann/json.hpp>

#include "client/sdk/waits.hpp"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/revision.pb.h"
#include "tests/e2e/drawing.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;
using testing::FieldsAre;

/// A passage runs from west to east. The guard stands in it at (5, 5) until time 6, and sees right
/// across it. Then it leaves by a side passage, for (5, 9) at time 8.
const std::string kPassage = R"({
  "environment": {"id": "passage", "bounds": {"max": {"x": 10, "y": 10}}, "cell_size": 0.05,
    "obstacles": [{"box": {"max": {"x": 10, "y": 4}}},
                  {"box": {"min": {"y": 6}, "max": {"x": 4.5, "y": 10}}},
                  {"box": {"min": {"x": 5.5, "y": 6}, "max": {"x": 10, "y": 10}}}]},
  "observers": [{"id": "guard", "range": 1.5, "patrol": {"speed": 2, "waypoints": [
    {"position": {"x": 5, "y": 5}, "pause_seconds": 6}, {"position": {"x": 5, "y": 9}}]}}],
  "agents": [{"id": "thief", "position": {"x": 1, "y": 5}, "goal": {"x": 9, "y": 5},
              "radius": 0.3, "max_speed": 2}]})";

class InTime : public Drawing {
 protected:
  InTime() { scratch.write("room.json", kPassage); }

  Outcome run(const std::string& command, Words flags) const {
    flags.insert(flags.begin(), {command, room, "--backend", "cpu"});
    return skulk(flags);
  }
};

TEST_F(InTime, AScenarioIsLookedAtAtAnyTime) {
  EXPECT_THAT(run("visibility", {"--at", "5,4.5"}), prints("guard"));
  EXPECT_THAT(run("visibility", {"--at", "5,4.5", "--time", "8"}), prints("no one"));
  EXPECT_THAT(run("probe", {"--watchers", "5,9.5", "--time", "8"}), prints("guard"));
  EXPECT_THAT(run("visibility", {"--time", "nan"}), fails(2, "--time"));
  EXPECT_THAT(run("plan", {"--from", "1,5", "--to", "9,5", "--depart-time", "1"}),
              fails(2, "--speed"));
}

TEST_F(InTime, APathWaitsForTheGuardAndTheTableAndThePictureSaySo) {
  const auto crossing = [](Words flags) {
    flags.insert(flags.end(), {"--from", "1,5", "--to", "9,5", "--speed", "2"});
    return flags;
  };
  const v1::Path path = reply<v1::PlanPathsResponse>(run("plan", crossing({"--json"}))).paths(0);
  const std::vector<sdk::Wait> waits = sdk::waits_of(path);
  ASSERT_FALSE(waits.empty());
  EXPECT_LT(path.exposure(), 0.01);

  EXPECT_THAT(run("plan", crossing({})).out,
              ContainsRegex("ARRIVAL +WAITS .* [89]\\.[0-9]+ +[45]\\.[0-9]+ "));
  EXPECT_THAT(run("plan", crossing({"--depart-time", "20"})).out,
              ContainsRegex(" 24.00 +0.00 +no one"));
  EXPECT_THAT(run("plan", crossing({"--latest-arrival", "3"})), prints("too late"));

  ASSERT_NO_FATAL_FAILURE(draw("plan", crossing({"--backend", "cpu"})));
  const v1::Point& place =
      path.points(std::ranges::max(waits, {}, &sdk::Wait::seconds).point_index);
  for (const double side : {-0.088, 0.088}) {
    const Rgb ring = at(place.x(), place.y() + side);
    EXPECT_GT(ring.blue - ring.red, 100);
  }
}

TEST(Waits, JoinStopsAtOnePlaceAndKnowWhetherTheyAreSeen) {
  const std::vector<sdk::Wait> waits = sdk::waits_of(from_json<v1::Path>(R"({
      "points": [{}, {}, {}, {"x": 1}, {"x": 1}, {"x": 2}, {"x": 2}],
      "times": [5, 6, 8, 9, 9, 10, 12], "sightings": [{"from_time": 8, "to_time": 10.5}]})"));

  EXPECT_THAT(waits, testing::ElementsAre(FieldsAre(0, 5, 8, false), FieldsAre(5, 10, 12, true)));
}

TEST_F(InTime, AServersClockIsShownSetAndAdvanced) {
  const Daemon daemon;
  ASSERT_THAT(daemon.skulk({"env", "create", room}), prints("passage"));

  EXPECT_THAT(daemon.skulk({"env", "clock", "passage", "--set", "-3"}), prints("at -3.00 s"));
  EXPECT_THAT(daemon.skulk({"env", "clock", "passage", "--advance", "10"}), prints("at 7.00 s"));
  const Outcome clock = daemon.skulk({"env", "clock", "passage", "--json"});
  EXPECT_EQ(reply<v1::UpdateObserversResponse>(clock).revision().time(), 7);
  ASSERT_THAT(daemon.skulk({"observers", "set", "--env", "passage", "dog", "--at", "1,5",
                            "--velocity", "0.5,0"}),
              prints("set 1"));
  EXPECT_THAT(daemon.skulk({"observers", "list", "--env", "passage"}).out,
              ContainsRegex("^at 7.00 s\n.*dog .* 0.5,0\nguard +5,7 "));
}

TEST_F(InTime, TimedAgentsWaitForTheGuardAndSaySo) {
  const auto summary_with = [&](Words flags) {
    flags.insert(flags.end(), {"--seconds", "12", "--json"});
    return nlohmann::json::parse(run("simulate", flags).out);
  };
  const nlohmann::json patient = summary_with({"--timed"});
  EXPECT_EQ(patient["arrived"], 1);
  EXPECT_LT(patient["exposure"]["max"], 0.1);
  EXPECT_GT(summary_with({})["exposure"]["max"], 2);

  const Daemon daemon;
  scratch.write("room.json", replaced(kPassage, R"("max_speed")", R"("timed": true, "max_speed")"));
  ASSERT_THAT(daemon.skulk({"env", "create", room}), prints("passage"));
  std::string statuses;
  for (int second = 0; second < 5; ++second) {
    statuses += daemon.skulk({"crowd", "step", "--env", "passage", "--seconds", "1"}).out;
  }
  EXPECT_THAT(statuses, ContainsRegex("waiting +1"));
}

TEST_F(InTime, ASimulationMovesGuardsAndMeasuresWhatTheySeeAtEachStep) {
  const auto summary = nlohmann::json::parse(
      run("simulate", {"--seconds", "10", "--stealth-weight", "0", "--json"}).out);
  EXPECT_NEAR(summary["exposure"]["max"], 2 * (1.5 + 0.3), 0.1);

  ASSERT_NO_FATAL_FAILURE(draw("simulate", {"--seconds", "10", "--backend", "cpu"}));
  EXPECT_GT(at(5.3, 8.2).red - at(5.3, 8.2).blue, 60) << "the guard's sight is where it ends";
  EXPECT_LT(at(5.5, 4.3).red - at(5.5, 4.3).blue, 5);
}

}  // namespace
}  // namespace skulk::test
