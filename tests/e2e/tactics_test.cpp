#include "skulk/v1/tactics.pb.h"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;

const std::string kMarket = SCENARIOS "market.json";

TEST(MarketScenario, ListsAndDrawsTheOptionsOfEachQuestion) {
  const Scratch scratch;
  const std::string image = scratch.path("market.png");
  const Outcome outcome = skulk({"tactics", kMarket, "--image", image});

  EXPECT_THAT(outcome.out, ContainsRegex("\nhide +hide +2 .*\nflee +flee +2 .*\nwatch +vantage +1 "
                                         ".*\ncross +alternatives +3 "))
      << outcome;
  EXPECT_GT(std::filesystem::file_size(image), 10'000U);
}

TEST(TacticsCommand, AsksByFlagsOrByLines) {
  const Daemon daemon;
  ASSERT_THAT(daemon.skulk({"env", "create", kMarket}), prints("market"));
  const auto run = [&](Words flags) {
    flags.insert(flags.begin(), {"tactics", "--env", "market", "--from", "41,9"});
    return daemon.skulk(flags);
  };
  const auto result = [&](Words flags) {
    flags.emplace_back("--json");
    return reply<v1::RunTacticsResponse>(run(flags)).results().at(0);
  };

  const v1::TacticalResult spots =
      result({"--stay", "30", "--hide", "--speed", "3", "--threat", "55,2@4", "--count", "1"});
  ASSERT_EQ(spots.options_size(), 1);
  EXPECT_GT(spots.options(0).unseen_seconds(), 30);
  EXPECT_GT(spots.options(0).lead(), 0);
  EXPECT_LE(result({"--flee", "--threat", "45,9", "--within", "5"}).options().at(0).path().length(),
            5);
  EXPECT_GE(result({"--vantage", "41,12", "--min-range", "9"}).options().at(0).target_distance(),
            9);
  EXPECT_THAT(run({"--to", "33,8"}), prints("goal blocked"));

  EXPECT_THAT(run({}), fails(2, "one of --hide"));
  EXPECT_THAT(run({"--hide", "--flee", "--threat", "45,9"}), fails(2, "excludes"));
  EXPECT_THAT(run({"--flee", "--threat", "45,9", "--stay", "3"}),
              fails(2, "--stay requires --hide or --vantage"));
  EXPECT_THAT(run({"--hide", "--threat", "1,1@fast"}), fails(2, "X,Y[@SPEED]"));
  EXPECT_THAT(run({"--flee"}), fails(2, "--flee requires --threat"));

  const Outcome lines = daemon.skulk({"tactics", "--env", "market"},
                                     R"({"id": "a", "start": {"x": 41, "y": 9}, "hide": {}})"
                                     "\n{\"id\": \"b\"}\n");
  EXPECT_EQ(lines.status, 2);
  EXPECT_THAT(lines.out, ContainsRegex("TACTICAL_STATUS_FOUND.*\n.*start: is required"));
}

}  // namespace
}  // namespace skulk::test
