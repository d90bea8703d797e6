#include "tests/support/tactics.hpp"

namespace skulk::test {
namespace {

TEST(FleeSearch, GivesTheSameAnswerAgainBesideAnExcludedZone) {
  const Zone pond{"pond", block(13, 3, 17, 7).shape, 2, 1, {"wet"}};
  const SnapshotPtr snapshot = snapshot_of(
      {{{0, 0}, {30, 20}}, {block(9.8, 0, 10.2, 10)}},
      {{"a", {14.979, 1.5}, 8.508447947515343, 90}, {"b", {14.06, 1.5}, 93.03149997557853, 90}},
      {.zones = {pond}});
  TacticalQuery query{
      .question = ask::Flee{{{{5, 5}}}, 30}, .start = {17.077, 7.125}, .radius = 0.3};
  query.profile.filter.exclude_tags = {"wet"};
  const Polyline first = snapshot->run_tactic(query).options.at(0).path.points;
  EXPECT_TRUE(snapshot->run_tactic(query).options.at(0).path.points == first);
}

TEST(FleeSearch, GainsGroundAndNeverLeadsPastAThreat) {
  int found = 0;
  for (std::uint32_t seed = 0; seed < seeds(16); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const LevelSpec level = coarse_level(random);
    const oracle::BruteSight sight(level, {}, Stance::kStanding);
    const Threat threat{free_point(random, level, 0.1)};
    const TacticalQuery query{.question = ask::Flee{{threat}, 10},
                              .start = free_point(random, level, 0.31),
                              .radius = 0.3,
                              .max_options = 2,
                              .min_separation = 3};
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 2));
    const Options options = snapshot->run_tactic(query).options;
    expect_sound(level, query, options);
    EXPECT_TRUE(std::ranges::is_sorted(options, std::greater(), &TacticalOption::score));
    const auto walk = [&](Vec2 to) { return oracle::shortest_length(level, threat.position, to); };
    for (const TacticalOption& option : options) {
      ++found;
      EXPECT_LE(option.path.length, 10);
      EXPECT_GE(walk(place_of(option)), walk(query.start));
      for (const double fraction : {0.3, 0.6, 1.0}) {
        const double along = fraction * option.path.length;
        EXPECT_GT(walk(first_part(option.path.points, along).back()), 0.9 * along);
      }
      EXPECT_EQ(option.in_threat_sight,
                is_seen(sight, {{"", threat.position}}, place_of(option), 0.3));
    }
    if (!options.empty()) {
      EXPECT_EQ(snapshot->run_tactic(query).options.at(0).path.points, options[0].path.points);
    }
  }
  EXPECT_GT(found, 22);
}

TEST(FleeSearch, TakesTheWayThatLeadsOnAndBreaksTheLineOfSight) {
  // From a street's end, a passage of 12 leads south and stops. Another leads north, and on east.
  LevelSpec level = hall(60, 30, {block(0, 0, 18, 12), block(0, 15, 18, 30), block(21, 0, 60, 27)});
  TacticalQuery query{ask::Flee{{{{10, 13.5}}}, 10}, {19.5, 13.5}, 0.4};
  const TacticalOption north = snapshot_of(level)->run_tactic(query).options.at(0);
  EXPECT_GT(place_of(north).y, 20);
  EXPECT_FALSE(north.in_threat_sight);
  EXPECT_GT(north.onward_distance, 8);

  const Features shut{{{"gate", {18, 16}, {21, 16}, DoorState::kShut}}};
  const TacticalOption south = snapshot_of(level, {}, shut)->run_tactic(query).options.at(0);
  EXPECT_LT(place_of(south).y, 12);
  EXPECT_LT(*south.onward_distance + south.path.length, 15);
  EXPECT_LT(south.score, north.score);

  // A duct at the end of the south passage makes it the better one.
  level.obstacles.push_back(block(18, 26, 21, 27));
  const Features duct{.links = {{.id = "duct", .from = {19.5, 1}, .to = {20, 28.5}, .cost = 1}}};
  EXPECT_LT(place_of(snapshot_of(level, {}, duct)->run_tactic(query).options.at(0)).y, 12);
}

TEST(FleeSearch, PassesOverABlindAlleyThatIsManyRunsLong) {
  for (const double run : {6.0, 12.0}) {
    // The alley leads south round a bend, out of sight. The street leads straight on to a square.
    const LevelSpec level =
        hall(120, 80, {block(0, 0, 18, 60), block(0, 63, 60, 80), block(21, 0, 60, 60)});
    const TacticalQuery query{ask::Flee{{{{10, 61.5}}}, run}, {18.5, 61.5}, 0.4};
    const TacticalOption best = snapshot_of(level)->run_tactic(query).options.at(0);
    EXPECT_GT(place_of(best).x, 21) << run;
    EXPECT_GT(best.onward_distance, 0.9 * run);
  }
}

TEST(FleeSearch, TakesTheOpenArmOfAJunctionInBoundsOfAnySize) {
  for (const double half : {40.0, 100.0, 150.0, 200.0, 500.0, 1000.0}) {
    const LevelSpec level{
        Box{{}, {}}.grown(half),
        {block(-13, 1.2, 20, 2), block(-13, -2, -12, 2), block(-13, -2, -1.2, -1.2),
         block(1.2, -2, 20, -1.2), block(-2, -13, -1.2, -2), block(1.2, -13, 2, -2),
         block(-2, -13, 2, -12)}};
    const TacticalOption best =
        snapshot_of(level)->run_tactic({ask::Flee{{{{0, -7}}}, 8}, {-0.5, 0}, 0.35}).options.at(0);
    EXPECT_GT(place_of(best).x, 4) << half;
    EXPECT_GT(best.onward_distance, 6) << half;
  }
}

TEST(FleeSearch, FindsAShortRunInBoundsOfAnySize) {
  for (const double side : {60.0, 600.0, 4000.0}) {
    const TacticalQuery query{ask::Flee{{{{25, 30}}}, 10}, {30, 30}, 0.4};
    const Options options = snapshot_of(hall(side, side))->run_tactic(query).options;
    ASSERT_FALSE(options.empty()) << side;
    EXPECT_GT(options[0].threat_distance, 12) << side;
    EXPECT_LE(options[0].path.length, 10);
  }
}

TEST(FleeSearch, FindsNoWayPastABroadThreatInAStreet) {
  const SnapshotPtr street = snapshot_of(hall(60, 3));
  const auto flee = [&](Vec2 start) {
    return street->run_tactic({ask::Flee{{{.position = {6, 1.5}, .radius = 1}}, 20}, start, 0.2});
  };
  for (const TacticalOption& option : flee({3, 1.5}).options) EXPECT_LT(place_of(option).x, 3.5);
  EXPECT_GT(place_of(flee({7.3, 1.5}).options.at(0)).x, 24);
}

TEST(FleeSearch, HasADefaultRunThatFitsTheAgentInBoundsOfAnySize) {
  for (const double side : {600.0, 4000.0}) {
    const TacticalQuery query{ask::Flee{{{{295, 300}}}}, {300, 300}, 0.4};
    const Options options = snapshot_of(hall(side, side))->run_tactic(query).options;
    ASSERT_EQ(options.size(), 3) << side;
    for (const TacticalOption& option : options) EXPECT_LE(option.path.length, 50) << side;
  }
}

TEST(FleeSearch, TakesTheDarkLaneBetweenTwoViewsInBoundsOfAnySize) {
  // The views fill a street, but for a lane of 1.2 that is off its middle.
  const std::vector<Observer> guards{
      {.id = "a", .position = {30, 10.5}, .range = 5.5, .falloff = Falloff::kNone},
      {.id = "b", .position = {30, 19.7}, .range = 2.5, .falloff = Falloff::kNone}};
  for (const double side : {100.0, 600.0, 4000.0}) {
    const LevelSpec level = hall(side, side, {block(0, 9, 90, 10), block(0, 20, 90, 21)});
    const TacticalQuery query{ask::Flee{{{{10, 15}}}, 30}, {20, 12}, 0.4};
    const TacticalOption best = snapshot_of(level, guards)->run_tactic(query).options.at(0);
    EXPECT_GT(place_of(best).x, 38) << side;
    EXPECT_LT(best.path.exposure, 0.05) << side;
  }
}

}  // namespace
}  // namespace skulk::test
