#include "tests/service/frames.hpp"
#include "tests/service/house.hpp"

namespace skulk::test {
namespace {

class Tactics : public House {
 protected:
  /// From (6, 2), in the guard's sight.
  v1::TacticalResult ask(const std::string& fields) {
    return call(&Stub::RunTactics, "tactics {start {x: 6 y: 2} radius: 0.25 " + fields + "}")
        .results()
        .at(0);
  }
};

TEST_F(Tactics, HidingSpotsCarryTheirScoresAndATimedPath) {
  const v1::TacticalResult result = ask(R"(
    id: "duck" speed: 2 depart_time: 5 max_options: 2 min_separation: 3
    hide {stay_seconds: 4 threats {position {x: 1 y: 9} speed: 1}})");

  EXPECT_EQ(result.id(), "duck");
  EXPECT_EQ(result.status(), v1::TACTICAL_STATUS_FOUND);
  ASSERT_EQ(result.options_size(), 2);
  const v1::TacticalOption& best = result.options(0);
  EXPECT_THAT(best.path(), passes("south"));
  EXPECT_NEAR(*best.path().times().rbegin(), 5 + best.path().length() / 2, 1e-6);
  EXPECT_EQ(best.unseen_seconds(), 14);
  EXPECT_NEAR(best.lead(), 2 * best.threat_distance() - best.path().length(), 1e-6);
  EXPECT_FALSE(best.has_score());
  const std::string place = best.place().ShortDebugString();
  EXPECT_EQ(probe("radius: 0.25 watchers {" + place + "}").watchers().visibility(), 0);

  EXPECT_EQ(ask("hide {max_length: 2}").status(), v1::TACTICAL_STATUS_NONE);
  EXPECT_THAT(ask(R"(hide {} hide_from {teams: "blue"})").options().at(0).place(), is_at(6, 2));
  EXPECT_GT(ask(R"(hide {} filter {exclude_tags: "main"})").options().at(0).place().y(), 7)
      << "the north doorway";
}

TEST_F(Tactics, StopAtTheirOwnTimeLimitOrAtThatOfTheirFrame) {
  EXPECT_EQ(ask("hide {} max_seconds: 1e-9").status(), v1::TACTICAL_STATUS_OUT_OF_BUDGET);
  EXPECT_EQ(ask("hide {} max_seconds: 600").status(), v1::TACTICAL_STATUS_FOUND);
  EXPECT_EQ(ask("hide {} max_seconds: 0").error_field(), "tactics[0].max_seconds");

  Frames frames(*stub);
  const std::string questions =
      "environment_id: 'house' probes {clearance {x: 6 y: 2}} tactics {start {x: 6 y: 2} hide {}} ";
  const v1::TickResponse late = frames.exchange(questions + "budget {max_seconds: 1e-9}");
  EXPECT_EQ(late.probe_results(0).error_field(), "budget.max_seconds");
  EXPECT_EQ(late.tactical_results(0).status(), v1::TACTICAL_STATUS_OUT_OF_BUDGET);
  const v1::TickResponse in_time = frames.exchange(questions + "budget {max_seconds: 1e13}");
  EXPECT_TRUE(in_time.probe_results(0).has_clearance());
  EXPECT_EQ(in_time.tactical_results(0).status(), v1::TACTICAL_STATUS_FOUND);
}

TEST_F(Tactics, AnswersTheOtherQuestions) {
  const v1::TacticalOption flight =
      ask("flee {threats {position {x: 2 y: 2}} max_length: 8}").options().at(0);
  EXPECT_GT(flight.place().x(), 11);
  EXPECT_GT(flight.onward_distance(), 3);
  EXPECT_GT(flight.score(), 0.5);

  const v1::TacticalOption post =
      ask("vantage {target {x: 19 y: 9} min_range: 2 max_range: 4}").options().at(0);
  EXPECT_NEAR(post.target_distance(), 3, 1);

  const v1::TacticalResult routes = ask("alternatives {goal {x: 16 y: 5}} stealth_weight: 0");
  ASSERT_EQ(routes.options_size(), 2);
  EXPECT_THAT(routes.options(0).path(), passes("south"));
  EXPECT_THAT(routes.options(1).path(), passes("north"));
  EXPECT_GT(routes.options(1).overlap(), 0);
  EXPECT_EQ(ask("alternatives {goal {x: 10 y: 5}}").status(), v1::TACTICAL_STATUS_GOAL_BLOCKED);
}

TEST_F(Tactics, AFrameAnswersThemAfterItsChanges) {
  const v1::TickResponse reply = Frames(*stub).exchange(R"(
    environment_id: "house"
    level_changes {switch_doors {id: "south" state: DOOR_STATE_SHUT}}
    tactics {id: "bad"}
    tactics {start {x: 6 y: 2} hide {}})");

  ASSERT_EQ(reply.tactical_results_size(), 2);
  EXPECT_EQ(reply.tactical_results(0).error(), "tactics[0].start: is required");
  EXPECT_GT(reply.tactical_results(1).options().at(0).place().y(), 6.9);
}

TEST_F(Tactics, ABadQueryGetsItsOwnError) {
  for (const auto& [fields, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "question: is required"},
           {"hide {} depart_time: 1", "depart_time: needs a speed"},
           {"hide {max_length: inf}", "hide.max_length: must be finite"},
           {"flee {threats {}}", "flee.threats[0].position: is required"},
           {"vantage {}", "vantage.target: is required"},
           {"vantage {target {} target_stance: 9}", "vantage.target_stance:"},
           {"alternatives {}", "alternatives.goal: is required"},
           {"hide {} max_options: 0", "max_options:"}}) {
    const v1::TacticalResult result = ask(fields);
    EXPECT_EQ(result.status(), v1::TACTICAL_STATUS_INVALID_QUERY);
    EXPECT_THAT(result.error(), testing::StartsWith("tactics[0]." + error));
  }
}

}  // namespace
}  // namespace skulk::test
