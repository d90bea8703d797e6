#include "tests/support/tactics.hpp"

namespace skulk::test {
namespace {

TEST(TacticalQueries, NameTheFieldThatIsBad) {
  const SnapshotPtr snapshot = snapshot_of(room({block(4, 4, 6, 6)}));
  const auto fault = [&](const TacticalQuery& query) -> std::string {
    try {
      static_cast<void>(snapshot->run_tactic(query));
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  const double nan = std::nan("");
  for (const auto& [query, start] : std::vector<std::pair<TacticalQuery, std::string>>{
           {{.start = {nan, 0}}, "start.x:"},
           {{.timing = Timing{0}}, "speed:"},
           {{.timing = Timing{1, -1}}, "depart_time:"},
           {{.max_options = 0}, "max_options:"},
           {{.max_options = 17}, "max_options:"},
           {{.min_separation = 0}, "min_separation:"},
           {{ask::Hide{{601}}}, "hide.stay_seconds:"},
           {{ask::Hide{{.margin = -1}}}, "hide.margin:"},
           {{ask::Hide{{}, {{}, {.speed = 1}}}}, "hide.threats[1].speed: needs"},
           {{ask::Hide{{}, std::vector<Threat>(17)}}, "hide.threats: would make 17"},
           {{ask::Flee{}}, "flee.threats: needs"},
           {{ask::Flee{{{.radius = -1}}}}, "flee.threats[0].radius:"},
           {{ask::Flee{{Threat()}, nan}}, "flee.max_length:"},
           {{ask::Vantage{{}, {}, 5, 5}}, "vantage.max_range: must be above"},
           {{ask::Alternatives{{}, 1}}, "alternatives.max_overlap:"},
           {{ask::Alternatives{{}, 0.5, 0.9}}, "alternatives.max_stretch:"}}) {
    EXPECT_THAT(fault(query), testing::StartsWith(start));
  }
  EXPECT_EQ(snapshot->run_tactic({.start = {5, 5}}).status, TacticalStatus::kStartBlocked);
  EXPECT_THROW(static_cast<void>(snapshot->run_tactic({.start = {1, 1}}, [] { return true; })),
               Cancelled);
}

TEST(TacticalQueries, BearExtremeNumbers) {
  Random random(1);
  const LevelSpec level = coarse_level(random);
  const SnapshotPtr snapshot = snapshot_of(level, {random_patrol(random, level, "guard")});
  const Vec2 start = free_point(random, level, 0.4);
  const std::vector<Threat> threats{{{1e12, -1e12}, 1e6}, {start, 1e-6, 1e12, {}, 1e-9}};
  using Case = std::pair<decltype(TacticalQuery::question), bool>;
  for (const Timing timing : {Timing{1e-2}, Timing{1e6, 1e9}}) {
    // Each question, and whether it has an answer. A margin of 1e12 is never hidden, a slow agent
    // loses the race to any spot, and the far target is outside the level.
    for (const auto& [question, answered] :
         std::vector<Case>{{ask::Hide{{600, 1e12}}, false},
                           {ask::Hide{{600}, threats}, timing.speed > 1},
                           {ask::Flee{threats, 1e12}, true},
                           {ask::Flee{threats, 1e-9}, true},
                           {ask::Vantage{{-1e12, 0}}, false},
                           {ask::Alternatives{start}, true}}) {
      const TacticalQuery query{
          .question = question, .start = start, .radius = 0.3, .timing = timing};
      const Options options = snapshot->run_tactic(query).options;
      EXPECT_EQ(!options.empty(), answered) << question.index() << " at speed " << timing.speed;
      expect_sound(level, query, options);
    }
  }
}

}  // namespace
}  // namespace skulk::test
