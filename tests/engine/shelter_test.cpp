#include "tests/support/tactics.hpp"

namespace skulk::test {
namespace {

TEST(HidingSpots, HideTheWholeBodyAndCostLittleMoreThanTheBestOfManyPlaces) {
  int moved = 0;
  for (std::uint32_t seed = 0; seed < seeds(10); ++seed) {
    Random random(seed);
    ObservedLevel world = observed_level(random, 10);
    world.level.cell_size = 0.08;
    world.level.graph_spacing = 0.8;
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (const ObserverFilter& observer_filter : some_observer_filters()) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", filter "
                                      << &observer_filter - some_observer_filters().data());
      const double radius = random.below(4) == 0 ? 0 : random.between(0.05, 0.5);
      const std::vector<Observer> counted = world.counted(observer_filter);
      const oracle::BruteSight sight(world.level, world.features, observer_filter.stance);
      const oracle::BruteSight zoneless(world.level, {world.features.doors},
                                        observer_filter.stance);
      Vec2 start = free_point(random, world.level, radius + 0.01);
      for (int i = 0; i < 5 && !is_seen(sight, counted, start, radius); ++i) {
        start = free_point(random, world.level, radius + 0.01);
      }
      const TacticalQuery query{.question = ask::Hide{},
                                .start = start,
                                .radius = radius,
                                .profile = {.observer_filter = observer_filter},
                                .min_separation = 2};
      const Options options = snapshot->run_tactic(query).options;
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
        ->run_tactic({ask::Hide{{.margin = margin}}, {5, 10}, 0.3})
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
        snapshot_of(level, {{.id = "guard", .range = 15}})->run_tactic(query).options;
    ASSERT_FALSE(beyond_range.empty());
    EXPECT_LT(beyond_range[0].path.length, 1.05 * (15.5 - length(query.start)));

    const Options between_cones =
        snapshot_of(level, {{"north", {0, 0.55}, 90, 180, 40}, {"south", {0, -0.55}, 270, 180, 40}})
            ->run_tactic(query)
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
      const Options by_guards = snapshot_of(hall(side, side), guards)->run_tactic(unseen).options;
      ASSERT_EQ(by_guards.size(), 1);
      EXPECT_LT(distance(place_of(by_guards[0]), pocket), 0.25);

      TacticalQuery chased = unseen;
      std::get<ask::Hide>(chased.question).threats = threats;
      const Options by_threats = snapshot_of(hall(side, side))->run_tactic(chased).options;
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
        snapshot_of(level, {{"lamp", {10, 7}}})->run_tactic({ask::Hide{}, {3, 3}, 0.35}).options;
    ASSERT_EQ(options.size(), 1) << half;
    EXPECT_LT(distance(place_of(options[0]), {19.6, 7}), 0.1);
  }
}

TEST(HidingSpots, LieInADarkZoneThatIsHardlyLargerThanTheBody) {
  const Zone locker{
      .id = "locker", .shape = block(20.13, 7.29, 21.03, 8.19).shape, .visibility_factor = 0};
  const SnapshotPtr world = snapshot_of(hall(200, 30), {{"lamp", {5, 5}}}, {.zones = {locker}});
  EXPECT_LT(distance(place_of(world->run_tactic({ask::Hide{}, {9, 9}, 0.4}).options.at(0)),
                     {20.58, 7.74}),
            0.1);
}

TEST(HidingSpots, UseKeysLinksAndDarkZones) {
  const LevelSpec level = hall(30, 10, {block(20, 0, 21, 4), block(20, 6, 21, 10)});
  Features features{{{"vault", {20.5, 4}, {20.5, 6}, DoorState::kLocked, {"brass"}}}};
  TacticalQuery query{ask::Hide{}, {5, 5}, 0.4};
  const auto hide = [&] {
    return snapshot_of(level, {{"guard", {2, 5}}}, features)->run_tactic(query);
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
        snapshot_of(level, random_observers(random, level, 2))->run_tactic(query).options;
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
        ->run_tactic({.question = ask::Hide{{}, {threat}},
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

std::vector<Observer> posed_at(std::vector<Observer> observers, double time) {
  for (Observer& observer : observers) {
    const std::vector<Keyframe>& keys = observer.patrol->keyframes;
    const double fraction = 1 - std::abs(1 - std::fmod(time, keys[2].time) / keys[1].time);
    observer.position = lerp(keys[0].position, keys[1].position, fraction);
    observer.heading_degrees =
        std::lerp(keys[0].heading_degrees, keys[1].heading_degrees, fraction);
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
    const Options options = snapshot_of(level, guards)->run_tactic(query).options;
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
    return snapshot_of(level, {guard})
        ->run_tactic({ask::Hide{{seconds}}, {10, 2}, 0.05})
        .options.at(0);
  };
  EXPECT_EQ(place_of(first(1.5)), (Vec2{10, 2}));
  EXPECT_NEAR(*first(1.5).unseen_seconds, 4 * 8.7 / 17.7, 0.01);
  EXPECT_NE(place_of(first(2.5)), (Vec2{10, 2}));
}

TEST(VantagePoints, LieInANarrowBandOfRangeOrInLineWithASlit) {
  for (const double side : {40.0, 400.0}) {
    const TacticalQuery band{
        .question = ask::Vantage{{20, 20}, {}, 11.9, 12}, .start = {3, 20}, .radius = 0.4};
    EXPECT_NEAR(snapshot_of(hall(side, side))->run_tactic(band).options.at(0).path.length, 5, 0.5)
        << side;

    const LevelSpec slit = hall(side, side, {block(15, 0, 17, 20.31), block(15, 20.35, 17, side)});
    const TacticalQuery peep{
        .question = ask::Vantage{{20, 20.33}}, .start = {5, 14}, .radius = 0.4};
    EXPECT_NEAR(place_of(snapshot_of(slit)->run_tactic(peep).options.at(0)).y, 20.33, 0.1) << side;
  }
}

TEST(VantagePoints, SeeTheTargetFromWithinRangeAndAreUnseen) {
  int found = 0;
  for (std::uint32_t seed = 0; seed < seeds(8); ++seed) {
    Random random(seed);
    const ObservedLevel world = observed_level(random, 4);
    const SnapshotPtr snapshot = world.environment()->snapshot();
    for (const ObserverFilter& observer_filter : some_observer_filters()) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      const Stance stance = random.below(2) == 0 ? Stance::kStanding : Stance::kCrouched;
      const Vec2 target = world.observers[random.below(4)].position;
      const TacticalQuery query{.question = ask::Vantage{target, {}, 4, 12, stance},
                                .start = free_point(random, world.level, 0.31),
                                .radius = 0.3,
                                .profile = {.observer_filter = observer_filter},
                                .min_separation = 1.5};
      const Options options = snapshot->run_tactic(query).options;
      expect_sound(world.level, query, options);
      for (const TacticalOption& option : options) {
        ++found;
        const Vec2 place = place_of(option);
        EXPECT_NEAR(*option.target_distance, distance(place, target), 1e-6);
        EXPECT_THAT(*option.target_distance, testing::AllOf(testing::Ge(4), testing::Le(12)));
        const oracle::BruteSight outwards(world.level, world.features, stance);
        EXPECT_EQ(outwards.first_hit(place, target).edge, nullptr);
        EXPECT_FALSE(is_seen({world.level, world.features, observer_filter.stance},
                             world.counted(observer_filter), place, 0.3));
      }
    }
  }
  EXPECT_GT(found, 60);
}

}  // namespace
}  // namespace skulk::test
