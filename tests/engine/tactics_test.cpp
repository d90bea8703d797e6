#include <gmock/gmock.h>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/tactics/tactical_query.hpp"
#include "tests/support/lit_world.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/sight_oracle.hpp"

namespace skulk::test {
namespace {

using Options = std::vector<TacticalOption>;

Vec2 place_of(const TacticalOption& option) { return option.path.points.back(); }

LevelSpec hall(double width, double height, std::vector<Obstacle> obstacles = {}) {
  return {{{0, 0}, {width, height}}, std::move(obstacles), std::max(width, height) / 400};
}

LevelSpec coarse_level(Random& random) {
  LevelSpec level = untidy_level(random);
  level.cell_size = 0.1;
  level.graph_spacing = 1;
  return level;
}

bool is_seen(const oracle::BruteSight& sight, const std::vector<Observer>& observers, Vec2 center,
             double radius) {
  return sight.gain(center) > 0 && std::ranges::any_of(observers, [&](const Observer& observer) {
           return sight.visibility(observer, center, radius) > 0;
         });
}

/// What holds for the places of any question.
void expect_sound(const LevelSpec& level, const TacticalQuery& query, const Options& options) {
  EXPECT_LE(options.size(), query.max_options);
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Path& path = options[i].path;
    EXPECT_EQ(path.status, PathStatus::kFound);
    EXPECT_TRUE(path.start_snapped || path.points.front() == query.start);
    EXPECT_EQ(path.times.size(), query.timing ? path.points.size() : 0);
    EXPECT_NEAR(path.length, length(path.points), 1e-6);
    if (path.links.empty()) {
      EXPECT_GE(oracle::clearance(level, path.points), query.radius - kRounding);
    }
    for (std::size_t j = 0; j < i; ++j) {
      EXPECT_GE(distance(place_of(options[i]), place_of(options[j])),
                query.min_separation.value_or(0) - 1e-6);
    }
  }
}

TEST(HidingSpots, HideTheWholeBodyAndCostLittleMoreThanTheBestOfManyPlaces) {
  int moved = 0;
  for (std::uint32_t seed = 0; seed < seeds(10); ++seed) {
    Random random(seed);
    LitWorld world = lit_world(random, 10);
    world.level.cell_size = 0.08;
    world.level.graph_spacing = 0.8;
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (const Outlook& outlook : some_outlooks()) {
      SCOPED_TRACE(testing::Message()
                   << "seed " << seed << ", outlook " << &outlook - some_outlooks().data());
      const double radius = random.below(4) == 0 ? 0 : random.between(0.05, 0.5);
      const std::vector<Observer> counted = world.counted(outlook);
      const oracle::BruteSight sight(world.level, world.features, outlook.stance);
      const oracle::BruteSight zoneless(world.level, {world.features.doors}, outlook.stance);
      Vec2 start = free_point(random, world.level, radius + 0.01);
      for (int i = 0; i < 5 && !is_seen(sight, counted, start, radius); ++i) {
        start = free_point(random, world.level, radius + 0.01);
      }
      const TacticalQuery query{.question = ask::Hide{},
                                .start = start,
                                .radius = radius,
                                .profile = {.outlook = outlook},
                                .min_separation = 2};
      const Options options = snapshot->advise(query).options;
      expect_sound(world.level, query, options);
      EXPECT_TRUE(std::ranges::is_sorted(options, {}, [](auto& one) { return one.path.cost; }));
      for (const TacticalOption& option : options) {
        EXPECT_FALSE(is_seen(sight, counted, place_of(option), radius));
      }
      const double best = options.empty() ? kInfinity : options[0].path.cost;
      moved += static_cast<int>(best > 0 && !options.empty());
      for (int i = 0; i < 40 && best > 0; ++i) {
        const Vec2 other = start + direction(i) * random.between(0, std::min(best, 12.0));
        if (is_seen(zoneless, counted, other, radius + 0.3)) continue;
        const Path path = snapshot->plan({.start = start,
                                          .goal = other,
                                          .radius = radius,
                                          .snap_distance = 0,
                                          .profile = query.profile});
        if (path.status == PathStatus::kFound) {
          EXPECT_LE(best, 1.15 * path.cost + 0.5);
        }
      }
    }
  }
  EXPECT_GT(moved, 30);
}

TEST(HidingSpots, LieWhereTheGraphHasNoNode) {
  const auto hide = [](LevelSpec level, double margin = 0) {
    level.graph_spacing = 4;
    return snapshot_of(level, {{"guard", {2, 10}}})
        ->advise({ask::Hide{{.margin = margin}}, {5, 10}, 0.3})
        .options;
  };
  const Options alcove = hide(hall(40, 24, {block(0, 20, 30, 24), block(30.7, 20, 40, 24)}));
  ASSERT_FALSE(alcove.empty());
  EXPECT_GT(place_of(alcove[0]).y, 20.3);

  const LevelSpec rib = hall(40, 20, {block(20, 0, 21, 1.2)});
  const Options behind_rib = hide(rib);
  ASSERT_FALSE(behind_rib.empty());
  EXPECT_LT(distance(place_of(behind_rib[0]), {21.3, 0.3}), 0.7);
  EXPECT_TRUE(hide(rib, 0.6).empty());
}

TEST(HidingSpots, LieJustOutsideAViewOrInAThinShadowInBoundsOfAnySize) {
  for (const double side : {100.0, 4000.0}) {
    SCOPED_TRACE(side);
    const LevelSpec level{{{-side / 2, -side / 2}, {side / 2, side / 2}}};
    const TacticalQuery query{ask::Hide{{.margin = 0.1}}, {10, 3}, 0.4};
    const Options beyond_range =
        snapshot_of(level, {{.id = "guard", .range = 15}})->advise(query).options;
    ASSERT_FALSE(beyond_range.empty());
    EXPECT_LT(beyond_range[0].path.length, 1.05 * (15.5 - length(query.start)));

    const Options between_cones =
        snapshot_of(level, {{"north", {0, 0.55}, 90, 180, 40}, {"south", {0, -0.55}, 270, 180, 40}})
            ->advise(query)
            .options;
    ASSERT_FALSE(between_cones.empty());
    EXPECT_NEAR(place_of(between_cones[0]).y, 0, 0.05);
    EXPECT_NEAR(place_of(between_cones[0]).x, 10, 40.0 / 12);  // Half the lane's pitch.
  }
}

TEST(HidingSpots, LieInASmallPocketBetweenThreeViewsOrThreats) {
  for (const double side : {30.0, 300.0}) {
    for (const double degrees : {0.0, 23.0, 71.0}) {
      SCOPED_TRACE(testing::Message() << "side " << side << ", " << degrees << " degrees");
      const Vec2 pocket{14.37, 15.81};
      std::vector<Observer> guards;
      std::vector<Threat> threats;
      for (const double third : {0.0, 120.0, 240.0}) {
        const Vec2 place = pocket + direction(radians(degrees + third)) * 10;
        guards.push_back({std::to_string(third), place, 0, 360, 9.5});
        threats.push_back({.position = place, .sight_range = 9.5});
      }
      const TacticalQuery unseen{.question = ask::Hide{{.max_length = 5}},
                                 .start = pocket + direction(radians(degrees)) * 3,
                                 .radius = 0.4};
      const Options by_guards = snapshot_of(hall(side, side), guards)->advise(unseen).options;
      ASSERT_EQ(by_guards.size(), 1);
      EXPECT_LT(distance(place_of(by_guards[0]), pocket), 0.25);

      TacticalQuery chased = unseen;
      std::get<ask::Hide>(chased.question).threats = threats;
      const Options by_threats = snapshot_of(hall(side, side))->advise(chased).options;
      ASSERT_EQ(by_threats.size(), 1);
      EXPECT_LT(distance(place_of(by_threats[0]), pocket), 0.25);
    }
  }
}

TEST(HidingSpots, LieBetweenAPillarAndAWallInBoundsOfAnySize) {
  for (const double half : {60.0, 100.0, 300.0, 1000.0}) {
    const LevelSpec level{Box{{}, {}}.grown(half),
                          {block(-1, -1, 21, 0), block(-1, 0, 0, 14), block(20, 0, 21, 14),
                           block(-1, 14, 21, 15), block(18.9, 6.62, 19.2, 7.38)}};
    const Options options =
        snapshot_of(level, {{"lamp", {10, 7}}})->advise({ask::Hide{}, {3, 3}, 0.35}).options;
    ASSERT_EQ(options.size(), 1) << half;
    EXPECT_LT(distance(place_of(options[0]), {19.6, 7}), 0.1);
  }
}

TEST(HidingSpots, LieInADarkZoneThatIsHardlyLargerThanTheBody) {
  const Zone locker{
      .id = "locker", .shape = block(20.13, 7.29, 21.03, 8.19).shape, .visibility_factor = 0};
  const SnapshotPtr world = snapshot_of(hall(200, 30), {{"lamp", {5, 5}}}, {.zones = {locker}});
  EXPECT_LT(
      distance(place_of(world->advise({ask::Hide{}, {9, 9}, 0.4}).options.at(0)), {20.58, 7.74}),
      0.1);
}

TEST(HidingSpots, UseKeysLinksAndDarkZones) {
  const LevelSpec level = hall(30, 10, {block(20, 0, 21, 4), block(20, 6, 21, 10)});
  Features features{{{"vault", {20.5, 4}, {20.5, 6}, DoorState::kLocked, {"brass"}}}};
  TacticalQuery query{ask::Hide{}, {5, 5}, 0.4};
  const auto hide = [&] {
    return snapshot_of(level, {{"guard", {2, 5}}}, features)->advise(query);
  };
  EXPECT_EQ(hide().status, TacticalStatus::kNone);

  query.profile.keys = {"brass"};
  EXPECT_EQ(hide().options.at(0).path.doors.size(), 1);

  features.links = {{.id = "duct", .from = {6, 2}, .to = {28, 2}, .cost = 3, .tags = {"vent"}}};
  EXPECT_EQ(hide().options.at(0).path.links.size(), 1);
  query.profile.filter.exclude_tags = {"vent"};
  EXPECT_TRUE(hide().options.at(0).path.links.empty());

  features.zones = {{"pit", {{{8, 4}, {10, 4}, {10, 6}, {8, 6}}}, 1, 0}};
  EXPECT_TRUE((Box{{8.4, 4.4}, {9.6, 5.6}}.contains(place_of(hide().options.at(0)))));
}

TEST(HidingSpots, AreReachedBeforeAnyThreatAndOutOfItsSight) {
  int found = 0;
  for (std::uint32_t seed = 0; seed < seeds(25); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const LevelSpec level = coarse_level(random);
    const oracle::BruteSight sight(level, {}, Stance::kStanding);
    const std::vector<Threat> threats{{free_point(random, level, 0.1), random.between(1, 5)},
                                      {free_point(random, level, 0.1)}};
    const TacticalQuery query{.question = ask::Hide{{.max_length = 15}, threats},
                              .start = free_point(random, level, 0.31),
                              .radius = 0.3,
                              .timing = Timing{2},
                              .max_options = 2};
    const Options options =
        snapshot_of(level, random_observers(random, level, 2))->advise(query).options;
    expect_sound(level, query, options);
    for (const TacticalOption& option : options) {
      ++found;
      double nearest = kInfinity;
      double first = kInfinity;
      for (const Threat& threat : threats) {
        EXPECT_FALSE(is_seen(sight, {{"", threat.position}}, place_of(option), 0.3));
        const double walk = oracle::shortest_length(level, threat.position, place_of(option));
        nearest = std::min(nearest, walk);
        first = std::min(first, walk / threat.speed.value_or(2));
      }
      EXPECT_LE(option.path.length, 15);
      EXPECT_LT(option.path.times.back(), first);
      ASSERT_EQ(option.lead.has_value(), nearest < kInfinity);
      if (!option.lead) continue;
      EXPECT_NEAR(*option.threat_distance, nearest, 0.02 * nearest);
      EXPECT_NEAR(*option.lead, 2 * (first - option.path.times.back()), 0.04 * first);
    }
  }
  EXPECT_GT(found, 20);
}

TEST(HidingSpots, AThreatIsHeldUpByItsSizeAndItsKeys) {
  // The one spot is beyond a gap of 1, and the threat is nearer to that.
  const LevelSpec level = hall(30, 10, {block(20, 0, 21, 4.5), block(20, 5.5, 21, 10)});
  const auto status = [&](const Threat& threat, const Features& features = {}) {
    return snapshot_of(level, {}, features)
        ->advise({.question = ask::Hide{{}, {threat}},
                  .start = {17, 5},
                  .radius = 0.2,
                  .profile = {.keys = {"brass"}},
                  .timing = Timing{1}})
        .status;
  };
  EXPECT_EQ(status({{2, 5}, 2}), TacticalStatus::kFound);
  EXPECT_EQ(status({{2, 5}, 5}), TacticalStatus::kNone);
  EXPECT_EQ(status({{2, 5}, 4.5, 2}), TacticalStatus::kFound);
  const Features locked{{{"gate", {20, 4.5}, {20, 5.5}, DoorState::kLocked, {"brass"}}}};
  EXPECT_EQ(status({{2, 5}, 20}, locked), TacticalStatus::kNone) << "it is at the gate first";
}

/// Walks to and fro between two places, and turns as it goes.
Observer random_patrol(Random& random, const LevelSpec& level, std::string id) {
  const Vec2 from = free_point(random, level, 0.2);
  Vec2 to = from;
  for (int i = 0; i < 20 && to == from && random.below(8) > 0; ++i) {
    const Vec2 other = free_point(random, level, 0.2);
    if (oracle::clearance(level, from, other) > 0.1) to = other;
  }
  const double seconds = 2 + distance(from, to) / 3;
  const double heading = random.between(0, 360);
  return {
      .id = std::move(id),
      .fov_degrees = random.between(20, 120),
      .range = random.between(10, 30),
      .patrol = Patrol{
          {{0, from, heading}, {seconds, to, heading + 170}, {2 * seconds, from, heading}}, true}};
}

std::vector<Observer> posed_at(std::vector<Observer> observers, double time) {
  for (Observer& observer : observers) {
    const std::vector<Keyframe>& keys = observer.patrol->keyframes;
    const double share = 1 - std::abs(1 - std::fmod(time, keys[2].time) / keys[1].time);
    observer.position = lerp(keys[0].position, keys[1].position, share);
    observer.heading_degrees = std::lerp(keys[0].heading_degrees, keys[1].heading_degrees, share);
  }
  return observers;
}

TEST(HidingSpots, StayUnseenByPatrolsForAsLongAsTheySay) {
  int found = 0;
  int ended = 0;
  int tight = 0;
  for (std::uint32_t seed = 0; seed < seeds(14); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const LevelSpec level = coarse_level(random);
    const oracle::BruteSight sight(level, {}, Stance::kStanding);
    std::vector<Observer> guards;
    for (const char* id : {"a", "b", "c", "d"}) guards.push_back(random_patrol(random, level, id));
    TacticalQuery query{ask::Hide{{3}}, free_point(random, level, 0.31), 0.3};
    if (seed % 3 > 0) query.timing = {2.5, random.between(0, 20)};
    const Options options = snapshot_of(level, guards)->advise(query).options;
    expect_sound(level, query, options);
    for (const TacticalOption& option : options) {
      ++found;
      const double arrival = query.timing ? option.path.times.back() : 0;
      const auto seen_within = [&](double from, double seconds, double radius) {
        for (int i = 0; i * 0.04 < seconds; ++i) {
          if (is_seen(sight, posed_at(guards, from + i * 0.04), place_of(option), radius)) {
            return true;
          }
        }
        return false;
      };
      ASSERT_GT(option.unseen_seconds, 3);
      EXPECT_FALSE(seen_within(arrival, *option.unseen_seconds - 1e-3, 0.3));
      if (option.unseen_seconds == 3 + TacticalOption::kLookAhead) continue;
      ++ended;
      tight += static_cast<int>(seen_within(arrival + *option.unseen_seconds, 0.2, 0.4));
    }
  }
  EXPECT_GT(found, 35);
  EXPECT_GT(ended, 5);
  EXPECT_GE(tight, 0.9 * ended);
}

TEST(HidingSpots, AGlimpseBetweenTwoFramesCounts) {
  // For a hundredth of a second the guard sees the start through a slit.
  const LevelSpec level = hall(20, 20, {block(0, 9.9, 9.99, 10), block(10.01, 9.9, 20, 10)});
  const Observer guard{.id = "guard", .patrol = Patrol{{{0, {1.3, 11}}, {4, {19, 11}}}}};
  const auto first = [&](double seconds) {
    return snapshot_of(level, {guard})->advise({ask::Hide{{seconds}}, {10, 2}, 0.05}).options.at(0);
  };
  EXPECT_EQ(place_of(first(1.5)), (Vec2{10, 2}));
  EXPECT_NEAR(*first(1.5).unseen_seconds, 4 * 8.7 / 17.7, 0.01);
  EXPECT_NE(place_of(first(2.5)), (Vec2{10, 2}));
}

TEST(Flight, GainsGroundAndNeverLeadsPastAThreat) {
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
    const Options options = snapshot->advise(query).options;
    expect_sound(level, query, options);
    EXPECT_TRUE(std::ranges::is_sorted(options, std::greater(), &TacticalOption::score));
    const auto walk = [&](Vec2 to) { return oracle::shortest_length(level, threat.position, to); };
    for (const TacticalOption& option : options) {
      ++found;
      EXPECT_LE(option.path.length, 10);
      EXPECT_GE(walk(place_of(option)), walk(query.start));
      for (const double share : {0.3, 0.6, 1.0}) {
        const double along = share * option.path.length;
        EXPECT_GT(walk(first_part(option.path.points, along).back()), 0.9 * along);
      }
      EXPECT_EQ(option.in_threat_sight,
                is_seen(sight, {{"", threat.position}}, place_of(option), 0.3));
    }
    if (!options.empty()) {
      EXPECT_EQ(snapshot->advise(query).options.at(0).path.points, options[0].path.points);
    }
  }
  EXPECT_GT(found, 22);
}

TEST(Flight, TakesTheWayThatLeadsOnAndBreaksTheLineOfSight) {
  // From a street's end, a passage of 12 leads south and stops. Another leads north, and on east.
  LevelSpec level = hall(60, 30, {block(0, 0, 18, 12), block(0, 15, 18, 30), block(21, 0, 60, 27)});
  TacticalQuery query{ask::Flee{{{{10, 13.5}}}, 10}, {19.5, 13.5}, 0.4};
  const TacticalOption north = snapshot_of(level)->advise(query).options.at(0);
  EXPECT_GT(place_of(north).y, 20);
  EXPECT_FALSE(north.in_threat_sight);
  EXPECT_GT(north.onward_distance, 8);

  const Features shut{{{"gate", {18, 16}, {21, 16}, DoorState::kShut}}};
  const TacticalOption south = snapshot_of(level, {}, shut)->advise(query).options.at(0);
  EXPECT_LT(place_of(south).y, 12);
  EXPECT_LT(*south.onward_distance + south.path.length, 15);
  EXPECT_LT(south.score, north.score);

  // A duct at the end of the south passage makes it the better one.
  level.obstacles.push_back(block(18, 26, 21, 27));
  const Features duct{.links = {{.id = "duct", .from = {19.5, 1}, .to = {20, 28.5}, .cost = 1}}};
  EXPECT_LT(place_of(snapshot_of(level, {}, duct)->advise(query).options.at(0)).y, 12);
}

TEST(Flight, PassesOverABlindAlleyThatIsManyRunsLong) {
  for (const double run : {6.0, 12.0}) {
    // The alley leads south round a bend, out of sight. The street leads straight on to a square.
    const LevelSpec level =
        hall(120, 80, {block(0, 0, 18, 60), block(0, 63, 60, 80), block(21, 0, 60, 60)});
    const TacticalQuery query{ask::Flee{{{{10, 61.5}}}, run}, {18.5, 61.5}, 0.4};
    const TacticalOption best = snapshot_of(level)->advise(query).options.at(0);
    EXPECT_GT(place_of(best).x, 21) << run;
    EXPECT_GT(best.onward_distance, 0.9 * run);
  }
}

TEST(Flight, TakesTheOpenArmOfAJunctionInBoundsOfAnySize) {
  for (const double half : {40.0, 100.0, 150.0, 200.0, 500.0, 1000.0}) {
    const LevelSpec level{
        Box{{}, {}}.grown(half),
        {block(-13, 1.2, 20, 2), block(-13, -2, -12, 2), block(-13, -2, -1.2, -1.2),
         block(1.2, -2, 20, -1.2), block(-2, -13, -1.2, -2), block(1.2, -13, 2, -2),
         block(-2, -13, 2, -12)}};
    const TacticalOption best =
        snapshot_of(level)->advise({ask::Flee{{{{0, -7}}}, 8}, {-0.5, 0}, 0.35}).options.at(0);
    EXPECT_GT(place_of(best).x, 4) << half;
    EXPECT_GT(best.onward_distance, 6) << half;
  }
}

TEST(Flight, FindsAShortRunInBoundsOfAnySize) {
  for (const double side : {60.0, 600.0, 4000.0}) {
    const TacticalQuery query{ask::Flee{{{{25, 30}}}, 10}, {30, 30}, 0.4};
    const Options options = snapshot_of(hall(side, side))->advise(query).options;
    ASSERT_FALSE(options.empty()) << side;
    EXPECT_GT(options[0].threat_distance, 12) << side;
    EXPECT_LE(options[0].path.length, 10);
  }
}

TEST(VantagePoints, LieInANarrowBandOfRangeOrInLineWithASlit) {
  for (const double side : {40.0, 400.0}) {
    const TacticalQuery band{
        .question = ask::Vantage{{20, 20}, {}, 11.9, 12}, .start = {3, 20}, .radius = 0.4};
    EXPECT_NEAR(snapshot_of(hall(side, side))->advise(band).options.at(0).path.length, 5, 0.5)
        << side;

    const LevelSpec slit = hall(side, side, {block(15, 0, 17, 20.31), block(15, 20.35, 17, side)});
    const TacticalQuery peep{
        .question = ask::Vantage{{20, 20.33}}, .start = {5, 14}, .radius = 0.4};
    EXPECT_NEAR(place_of(snapshot_of(slit)->advise(peep).options.at(0)).y, 20.33, 0.1) << side;
  }
}

TEST(Flight, FindsNoWayPastABroadThreatInAStreet) {
  const SnapshotPtr street = snapshot_of(hall(60, 3));
  const auto flee = [&](Vec2 start) {
    return street->advise({ask::Flee{{{.position = {6, 1.5}, .radius = 1}}, 20}, start, 0.2});
  };
  for (const TacticalOption& option : flee({3, 1.5}).options) EXPECT_LT(place_of(option).x, 3.5);
  EXPECT_GT(place_of(flee({7.3, 1.5}).options.at(0)).x, 24);
}

TEST(VantagePoints, SeeTheTargetFromWithinRangeAndAreUnseen) {
  int found = 0;
  for (std::uint32_t seed = 0; seed < seeds(8); ++seed) {
    Random random(seed);
    const LitWorld world = lit_world(random, 4);
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (const Outlook& outlook : some_outlooks()) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      const Stance stance = random.below(2) == 0 ? Stance::kStanding : Stance::kCrouched;
      const Vec2 target = world.observers[random.below(4)].position;
      const TacticalQuery query{.question = ask::Vantage{target, {}, 4, 12, stance},
                                .start = free_point(random, world.level, 0.31),
                                .radius = 0.3,
                                .profile = {.outlook = outlook},
                                .min_separation = 1.5};
      const Options options = snapshot->advise(query).options;
      expect_sound(world.level, query, options);
      for (const TacticalOption& option : options) {
        ++found;
        const Vec2 place = place_of(option);
        EXPECT_NEAR(*option.target_distance, distance(place, target), 1e-6);
        EXPECT_THAT(*option.target_distance, testing::AllOf(testing::Ge(4), testing::Le(12)));
        const oracle::BruteSight outwards(world.level, world.features, stance);
        EXPECT_EQ(outwards.first_hit(place, target).edge, nullptr);
        EXPECT_FALSE(is_seen({world.level, world.features, outlook.stance}, world.counted(outlook),
                             place, 0.3));
      }
    }
  }
  EXPECT_GT(found, 60);
}

TEST(Alternatives, TakeEachStreetOnceFromShortestToMostHidden) {
  // Three streets. The middle one is watched well, the southern one poorly, the northern not at
  // all.
  const LevelSpec level = hall(60, 44, {block(15, 8, 45, 16), block(15, 24, 45, 38)});
  const std::vector<Observer> guards{
      {.id = "a", .position = {30, 20}, .range = 8},
      {.id = "b", .position = {30, 4}, .range = 8, .intensity = 0.3}};
  TacticalQuery query{
      .question = ask::Alternatives{{55, 20}}, .start = {5, 20}, .radius = 0.4, .max_options = 5};
  const auto streets = [&](const std::vector<Observer>& observers) {
    std::vector<int> found;
    for (const TacticalOption& option : snapshot_of(level, observers)->advise(query).options) {
      const double y = first_part(option.path.points, option.path.length / 2).back().y;
      found.push_back(y < 8 ? 0 : y < 24 ? 1 : 2);
    }
    return found;
  };
  EXPECT_THAT(streets(guards), testing::ElementsAre(1, 0, 2));
  EXPECT_THAT(streets({}), testing::ElementsAre(1, 0, 2));
  query.timing = {2};
  EXPECT_THAT(streets(guards), testing::ElementsAre(1, 0, 2));
  query.question = ask::Alternatives{.goal = {55, 20}, .max_stretch = 1.3};
  EXPECT_THAT(streets({}), testing::ElementsAre(1, 0));
  query.max_options = 1;
  EXPECT_THAT(streets(guards), testing::ElementsAre(2));

  query.max_options = 5;
  EXPECT_EQ(snapshot_of(hall(60, 44))->advise(query).options.size(), 1) << "no wiggles";
  query.question = ask::Alternatives{{30, 12}};
  EXPECT_EQ(snapshot_of(level)->advise(query).status, TacticalStatus::kGoalBlocked);
}

/// The share of a line that is within `reach` of another, with nothing between.
double share_beside(const LevelSpec& level, const Polyline& line, const Polyline& other,
                    double reach) {
  int beside = 0;
  for (int i = 0; i < 200; ++i) {
    const Vec2 point = first_part(line, (i + 0.5) / 200 * length(line)).back();
    for (std::size_t leg = 1; leg < other.size(); ++leg) {
      const Vec2 foot = Segment{other[leg - 1], other[leg]}.nearest(point);
      if (distance(point, foot) >= reach || oracle::clearance(level, point, foot) == 0) continue;
      ++beside;
      break;
    }
  }
  return beside / 200.0;
}

TEST(Alternatives, OverlapLittleAndIncludeTheCheapestRoute) {
  std::size_t others = 0;
  for (std::uint32_t seed = 0; seed < seeds(16); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    const LevelSpec level = coarse_level(random);
    const SnapshotPtr snapshot = snapshot_of(level, random_observers(random, level, 3));
    const Vec2 start = free_point(random, level, 0.31);
    const Vec2 goal = free_point(random, level, 0.31);
    const Path cheapest = snapshot->plan({start, goal, 0.3});
    const Options options = snapshot
                                ->advise({.question = ask::Alternatives{goal, 0.5, 1.8},
                                          .start = start,
                                          .radius = 0.3,
                                          .max_options = 4,
                                          .min_separation = 1.5})
                                .options;
    ASSERT_EQ(options.empty(), cheapest.status != PathStatus::kFound);
    if (options.empty()) continue;
    expect_sound(level, {.start = start, .radius = 0.3, .max_options = 4}, options);
    others += options.size() - 1;
    EXPECT_EQ(
        std::ranges::count(options, cheapest.points, [](auto& one) { return one.path.points; }), 1);
    const double shortest = snapshot->plan({start, goal, 0.3, 0}).length;
    for (const TacticalOption& option : options) {
      const Path& path = option.path;
      EXPECT_EQ(place_of(option), goal);
      EXPECT_NEAR(path.cost, path.length + 10 * path.exposure, 1e-6);
      EXPECT_TRUE(path.points == cheapest.points || path.length <= 1.8 * shortest);
      EXPECT_GE(path.length, options[0].path.length);
      const auto is_settled = [&](double weight) {
        PathQuery again{start, goal, 0.3, weight};
        again.previous = {path.points, {}, 1};
        return path.length + weight * path.exposure < 1.01 * snapshot->plan(again).cost;
      };
      EXPECT_TRUE(path.points == cheapest.points || is_settled(10) || is_settled(1) ||
                  is_settled(0))
          << "it has a needless bend";
      double most = 0;
      for (const TacticalOption& other : options) {
        if (&other == &option) continue;
        most = std::max(most, share_beside(level, path.points, other.path.points, 1.5));
      }
      EXPECT_LE(option.overlap, 0.5);
      EXPECT_NEAR(*option.overlap, most, 0.04);
    }
  }
  EXPECT_GT(others, 10);
}

TEST(TacticalQueries, NameTheFieldThatIsBad) {
  const SnapshotPtr snapshot = snapshot_of(room({block(4, 4, 6, 6)}));
  const auto fault = [&](const TacticalQuery& query) -> std::string {
    try {
      static_cast<void>(snapshot->advise(query));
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
  EXPECT_EQ(snapshot->advise({.start = {5, 5}}).status, TacticalStatus::kStartBlocked);
  EXPECT_THROW(static_cast<void>(snapshot->advise({.start = {1, 1}}, [] { return true; })),
               Cancelled);
}

TEST(TacticalQueries, BearExtremeNumbers) {
  Random random(1);
  const LevelSpec level = coarse_level(random);
  const SnapshotPtr snapshot = snapshot_of(level, {random_patrol(random, level, "guard")});
  const Vec2 start = free_point(random, level, 0.4);
  const std::vector<Threat> threats{{{1e12, -1e12}, 1e6}, {start, 1e-6, 1e12, {}, 1e-9}};
  for (const Timing timing : {Timing{1e-2}, Timing{1e6, 1e9}}) {
    for (const auto& question : std::vector<decltype(TacticalQuery::question)>{
             ask::Hide{{600, 1e12}}, ask::Hide{{600}, threats}, ask::Flee{threats, 1e12},
             ask::Flee{threats, 1e-9}, ask::Vantage{{-1e12, 0}}, ask::Alternatives{start}}) {
      const TacticalQuery query{
          .question = question, .start = start, .radius = 0.3, .timing = timing};
      expect_sound(level, query, snapshot->advise(query).options);
    }
  }
}

}  // namespace
}  // namespace skulk::test
