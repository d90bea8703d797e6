#include <gmock/gmock.h>

#include "server/runtime/world.hpp"
#include "tests/support/minds.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

TeamSpec with_map(std::string id, std::optional<double> speed = {}) {
  TeamSpec team{std::move(id)};
  team.probability_map.emplace().cell_size = 0.5;
  team.probability_map->speed = speed;
  return team;
}

/// The probability that the watch gives to the cells whose centre passes a test.
template <typename Test>
double share_where(CrowdHarness& crowd, const Test& passes) {
  const ProbabilityMap map =
      crowd.crowd_system().probability_map(crowd.environment().snapshot(), "watch", "");
  double sum = 0;
  for (int cell = 0; cell < map.grid.size(); ++cell) {
    if (passes(map.grid.center(cell))) sum += map.probabilities[cell];
  }
  return sum;
}

/// The watch sees the player at a place, and then goes blind.
void show_once(CrowdHarness& crowd) {
  crowd.run(0.3);
  crowd.change({.remove = {"g"}});
}

TEST(ProbabilityMaps, SpreadFromTheLastSightingAtTheEnemysSpeed) {
  constexpr Vec2 kPlace{20.25, 20.25};
  for (const double speed : {1.0, 3.0}) {
    CrowdHarness crowd(yard(40, 40), {.set_teams = {with_map("watch", speed)},
                                      .set_agents = {sentry("g", {15, 20})},
                                      .set_bodies = {player(kPlace)}});
    show_once(crowd);
    const auto within = [&](double reach) {
      return share_where(crowd, [&](Vec2 place) { return distance(place, kPlace) <= reach; });
    };
    EXPECT_EQ(within(0.1), 1);
    crowd.run(4);
    EXPECT_NEAR(within(1.25 * 4 * speed + 1.5), 1, 1e-4);
    EXPECT_LT(within(0.7 * 4 * speed), 0.97);
  }
}

TEST(ProbabilityMaps, LeanTheWayThatTheEnemyWent) {
  AgentSpec runner = walker("a", {10, 20}, Vec2{38, 20});
  runner.stealth_weight = 0;
  CrowdHarness crowd(yard(40, 40), {.set_teams = {with_map("watch")},
                                    .set_agents = {sentry("g", {8, 23}), runner}});
  crowd.run(3.5);
  crowd.change({.remove = {"g"}});
  const double last = crowd["a"].position.x;
  crowd.run(2);
  EXPECT_GT(share_where(crowd, [&](Vec2 place) { return place.x > last; }), 0.65);
}

TEST(ProbabilityMaps, StayEvenWhileNoOneLooks) {
  CrowdHarness crowd(yard(10, 10),
                     {.set_teams = {with_map("watch", 3)}, .set_bodies = {player({5, 5})}});
  crowd.run(10);
  EXPECT_NEAR(share_where(crowd, [](Vec2 place) { return place.x < 1 && place.y < 1; }), 0.01,
              1e-4);
}

TEST(ProbabilityMaps, PassNoThinWallOrLockedDoor) {
  Features features;
  features.doors.push_back({"door", {10.1, 4}, {10.1, 6}, DoorState::kLocked});
  CrowdHarness crowd(yard(20, 10, {block(10.05, 0, 10.15, 4), block(10.05, 6, 10.15, 10)}),
                     {.set_teams = {with_map("watch", 3)},
                      .set_agents = {sentry("g", {5, 5})},
                      .set_bodies = {player({9.5, 5})}},
                     {}, features);
  show_once(crowd);
  const auto beyond = [&] { return share_where(crowd, [](Vec2 place) { return place.x > 10.1; }); };
  crowd.run(10);
  EXPECT_EQ(beyond(), 0);
  crowd.change_level({.switch_doors = {{"door", DoorState::kOpen}}});
  crowd.run(10);
  EXPECT_GT(beyond(), 0.01);
}

TEST(ProbabilityMaps, PassADoorwayThatIsNarrowerThanACellUnlessItIsLocked) {
  for (std::uint32_t seed = 0; seed < seeds(12); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vec2 jamb{random.between(18, 22), random.between(6, 14)};
    const Vec2 far{jamb.x + random.between(0.1, 5), jamb.y + 0.9};
    TeamSpec team = with_map("watch", 3);
    team.probability_map->cell_size = random.between(2, 3);
    const double middle = (jamb.x + far.x) / 2;
    const Features locked{{{"door", {middle, jamb.y}, {middle, far.y}, DoorState::kLocked}}};
    CrowdHarness crowd(
        yard(40, 20, {block(jamb.x, 0, far.x, jamb.y), block(jamb.x, far.y, far.x, 20)}),
        {.set_teams = {team},
         .set_agents = {sentry("g", {8, 10})},
         .set_bodies = {player({13, 10})}},
        {}, locked);
    show_once(crowd);
    const auto beyond = [&] {
      return share_where(crowd, [&](Vec2 place) { return place.x > far.x; });
    };
    crowd.run(10);
    EXPECT_EQ(beyond(), 0);
    crowd.change_level({.switch_doors = {{"door", DoorState::kOpen}}});
    crowd.run(30);
    // Of walkers in straight lines, about 6% would have left such a room by now.
    EXPECT_THAT(beyond(), testing::AllOf(testing::Gt(0.005), testing::Lt(0.2)));
  }
}

TEST(ProbabilityMaps, AreClearWhereTheTeamLooksAndAddUpForManyEnemies) {
  CrowdChanges changes{.set_teams = {with_map("watch")}, .set_agents = {sentry("g", {5, 10})}};
  for (const Vec2 place : formation({11, 8}, 4, 5, 0.9)) {
    changes.set_bodies.push_back({std::to_string(changes.set_bodies.size()), place, 0.1});
  }
  CrowdHarness crowd(yard(30, 20, {block(8, 12, 9, 13)}), changes);
  for (const BodySpec& body : changes.set_bodies) {
    crowd.run(0.2);
    EXPECT_NEAR(share_where(crowd, [](Vec2) { return true; }), 20, 1e-2);
    put(crowd, body.id, {28, 2});
  }
  crowd.run(1);
  const SnapshotPtr snapshot = crowd.environment().snapshot();
  const auto well_seen = [&](Vec2 place) {
    return oracle::clearance(snapshot->level().spec(), place, place) > 0.3 &&
           !snapshot->watchers(place).empty();
  };
  EXPECT_EQ(share_where(crowd, well_seen), 0);
  EXPECT_NEAR(share_where(crowd, [](Vec2) { return true; }), 20, 1e-2);
}

/// Twelve rooms off one hall.
LevelSpec rooms() {
  std::vector<Obstacle> walls;
  for (const double x : {0, 8, 16, 24, 32, 40}) {
    for (const double y : {0, 14}) {
      walls.push_back(block(x, y, x + 0.3, y + 10));
      const double front = y == 0 ? 9.7 : 14;
      walls.push_back(block(x, front, x + 5.5, front + 0.3));
    }
  }
  return yard(48, 24, walls);
}

double seconds_to_find(std::uint32_t seed, bool by_map) {
  constexpr double kMostSeconds = 240;
  Random random(seed);
  const Vec2 place{8.0 * random.below(6) + 1.5, random.below(2) == 0 ? 8 : 16.0};
  const node::Action action{by_map ? node::Action::Kind::kSearch : node::Action::Kind::kWander};
  CrowdChanges changes{.settings = {{seed}},
                       .set_trees = {{"look", {action}}},
                       .set_agents = {sentry("g", {20, 12}, "look"), sentry("h", {28, 12}, "look")},
                       .set_bodies = {player(place)}};
  for (AgentSpec& guard : changes.set_agents) guard.eyes->covert = true;
  if (by_map) changes.set_teams = {{.id = "watch", .probability_map = {{1, 0.5}}}};
  const auto environment = environment_of(rooms());
  World world(environment);
  world.update_crowd(changes);
  while (world.crowd().last_event() == 0 && world.crowd().state().time < kMostSeconds)
    world.step(0.1);
  return world.crowd().state().time;
}

TEST(ProbabilityMaps, CanBeCancelledBetweenAnyTwoMapsAndEndTheSame) {
  World seen(environment_of(yard(30, 10)));
  CrowdChanges crowd{.set_teams = {with_map("watch")}, .set_agents = {sentry("g", {10, 5})}};
  for (const Vec2 place : formation({15, 3}, 4, 4))
    crowd.set_bodies.push_back({std::to_string(crowd.set_bodies.size()), place, kWalkerRadius});
  seen.update_crowd(crowd);
  seen.step(0.3);
  seen.update_crowd({.remove = {"g"}});
  const std::unique_ptr<World> unbroken = seen.clone({});
  unbroken->step(0.1);

  int stops = 0;
  for (int poll = 0;; ++poll) {
    const std::unique_ptr<World> world = seen.clone({});
    std::atomic<int> polls_left = poll;
    bool has_begun = false;
    try {
      world->step(
          0.1, {}, [&] { has_begun = true; }, [&] { return has_begun && polls_left-- == 0; });
      break;
    } catch (const Cancelled&) {
      ++stops;
    }
    world->crowd().finish_step({});
    world->move_eyes();
    ASSERT_TRUE(world->save() == unbroken->save()) << poll;
  }
  EXPECT_GT(stops, 2 * 16) << "each enemy's map is made, and then spread";
}

TEST(ProbabilityMaps, LetGuardsFindAHiddenAgentSoonerThanWanderingDoes) {
  double by_map = 0;
  double wandering = 0;
  const std::uint32_t count = seeds(8);
  for (std::uint32_t seed = 1; seed <= count; ++seed) {
    by_map += seconds_to_find(seed, true) / count;
    wandering += seconds_to_find(seed, false) / count;
  }
  RecordProperty("by_map", std::to_string(by_map));
  RecordProperty("wandering", std::to_string(wandering));
  EXPECT_LT(by_map, 0.7 * wandering);
}

// Of two ways round a block, the lower is the shorter. A guard that stood there has walked off.
TEST(ProbabilityMaps, KeepAnInfiltratorFromWhereItLastSawAGuard) {
  const auto takes_lower_way = [](bool all_knowing) {
    AgentSpec thief = walker("thief", {2, 3}, Vec2{38, 3});
    thief.eyes = {.range = 20, .covert = true};
    AgentSpec guard = sentry("g", {20, 2});
    guard.eyes = {.range = 5};
    guard.max_speed = 0.1;
    thief.goal.reset();
    thief.tree = "walk";
    CrowdChanges changes{.set_agents = {thief, guard}};
    if (!all_knowing) changes.set_teams = {with_map("")};
    CrowdHarness crowd(yard(40, 30, {block(10, 5, 30, 10), block(0, 16, 40, 17)}), changes);
    crowd.run(0.5);
    put(crowd, "thief", {2, 8});
    crowd.run(0.2);
    put(crowd, "g", {20, 25});
    crowd.run(0.5);
    crowd.change({.set_goals = {{"thief", Vec2{38, 3}}}});
    EXPECT_TRUE(crowd.run_until(12, [&] { return crowd["thief"].position.x > 5; }));
    return crowd["thief"].position.y < 8;
  };
  EXPECT_TRUE(takes_lower_way(true));
  EXPECT_FALSE(takes_lower_way(false));
}

}  // namespace
}  // namespace skulk::test
