#include <gtest/gtest.h>

#include "tests/support/layout.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

FieldSpec field_to(std::vector<Vec2> goals) { return {"way", std::move(goals), kWalkerRadius}; }

CrowdChanges followers(const FieldSpec& field, const std::vector<Vec2>& places) {
  CrowdChanges crowd{.set_fields = {field}};
  for (const Vec2 place : places) {
    crowd.set_agents.push_back(
        steered(std::to_string(crowd.set_agents.size()), place, {{steer::FollowField{"way"}}}));
  }
  return crowd;
}

FieldMap map_of(CrowdHarness& crowd) {
  return crowd.crowd_system().field_map(crowd.environment().snapshot(), "way");
}

TEST(Fields, CostsAreThoseOfTheBestPathsAndHaveNoLocalMinimum) {
  for (std::uint32_t seed = 0; seed < seeds(3); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const std::vector<Observer> observers = random_observers(random, level, 2);
    const oracle::LatticePlanner lattice(level, observers, kWalkerRadius, 0.25);
    FieldSpec field = field_to({lattice.snapped(free_point(random, level, 1))});
    field.cell_size = 0.25;
    CrowdHarness crowd(level, {.set_fields = {field}}, observers);
    const FieldMap map = map_of(crowd);

    for (int i = 0; i < 4; ++i) {
      const Vec2 start = lattice.snapped(free_point(random, level, 1));
      const int cell = map.grid.index_at(start);
      const Path path = crowd.environment().snapshot()->plan(
          {map.grid.center(cell), field.goals[0], kWalkerRadius});
      if (path.status != PathStatus::kFound) continue;
      EXPECT_NEAR(map.costs[cell], path.cost, 0.04 * path.cost + 0.5);
      EXPECT_LT(map.costs[cell],
                1.04 * lattice.least_cost(start, field.goals[0], kWalkerRadius, 10) + 2);
    }
    for (int cell = 0; cell < map.grid.size(); ++cell) {
      const Vec2 center = map.grid.center(cell);
      if (std::isinf(map.costs[cell]) || distance(center, field.goals[0]) < 1.5) continue;
      const bool lowest = map.grid.visit_box(Box{center, center}.grown(0.25), [&](int other) {
        return map.costs[other] >= map.costs[cell];
      });
      ASSERT_FALSE(lowest) << "cell " << cell;
    }
  }
}

TEST(Fields, EachFollowerLeavesATrapForTheNearestGoal) {
  const LevelSpec cup =
      yard(40, 20, {block(14, 5, 15, 15), block(9, 5, 15, 6), block(9, 14, 15, 15)});
  CrowdHarness crowd(cup, followers(field_to({{20, 10}, {38, 10}}), {{13, 10}, {32, 4}}));
  ASSERT_TRUE(crowd.settles_within(18));
  EXPECT_LT(distance(crowd["0"].position, {20, 10}), 0.05);
  EXPECT_LT(distance(crowd["1"].position, {38, 10}), 0.05);
  EXPECT_EQ(crowd.count(EventKind::kArrived), 2);
}

TEST(Fields, AHugePriceOnTheOnlyDoorLeavesTheWayAsGood) {
  for (const double price : {1e4, 1e8, 1e12}) {
    const Door door{.id = "door", .from = {20, 9}, .to = {20, 11}, .cost = price};
    CrowdHarness crowd(yard(30, 20, {block(19, 0, 21, 9), block(19, 11, 21, 20)}),
                       followers(field_to({{25, 10}}), {{2, 18}, {2, 2}}), {}, {.doors = {door}});
    const FieldMap map = map_of(crowd);
    const Vec2 place{5, 17};
    EXPECT_GT(dot(map.flows[map.grid.index_at(place)], unit(Vec2{19, 10.6} - place)), 0.99)
        << price;
    EXPECT_TRUE(crowd.settles_within(30)) << price;
  }
}

TEST(Fields, FollowersPassADoorThatIsHardlyWiderThanThey) {
  for (const double cell_size : {0.5, 3.0}) {
    FieldSpec field = field_to({{25, 4}});
    field.cell_size = cell_size;
    CrowdHarness crowd(yard(30, 20, {block(12, 0, 18, 11.1), block(12, 11.97, 18, 20)}),
                       followers(field, formation({4, 4}, 2, 2)));
    EXPECT_TRUE(crowd.settles_within(35)) << cell_size;
  }
}

TEST(Fields, FollowersGetRoundTheEndOfAThinWallAtAnyCellSize) {
  for (const Layout& layout : kLayouts) {
    for (const double cell_size : {0.5, 1.3, 2.0, 7.0, 30.0}) {
      SCOPED_TRACE(testing::Message() << layout << ", cells of " << cell_size);
      CrowdChanges all = followers(field_to({layout.at(5, -10)}), {{-5, -10}, {-5, -9}, {-5, -8}});
      for (AgentSpec& agent : all.set_agents) agent = layout(agent);
      all.set_fields[0].radius *= layout.scale;
      all.set_fields[0].cell_size = cell_size * layout.scale;
      CrowdHarness crowd(layout.level({layout.block(0, -60, 0.1, 3)}), all);
      EXPECT_TRUE(crowd.settles_within(25 + cell_size));
    }
  }
}

TEST(Fields, AFieldMissesNoGapAndLeadsAFollowerThroughIt) {
  for (std::uint32_t seed = 0; seed < seeds(12); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = any_level(random);
    FieldSpec field{"way", {free_point(random, level, 0.5)}, random.between(0.1, 0.49)};
    field.cell_size = random.between(0.4, 4);
    const Vec2 start = free_point(random, level, 0.5);
    CrowdChanges all = followers(field, {start});
    all.set_agents[0].radius = field.radius;
    CrowdHarness crowd(level, all);
    const SnapshotPtr world = crowd.environment().snapshot();
    const FieldMap map = map_of(crowd);
    for (int cell = 0; cell < map.grid.size(); cell += 1 + map.grid.size() / 60) {
      const Vec2 center = map.grid.center(cell);
      if (oracle::clearance(level, center, center) < field.radius + *field.cell_size / 3) continue;
      const bool has_way =
          world->plan({center, field.goals[0], field.radius}).status == PathStatus::kFound;
      EXPECT_EQ(std::isfinite(map.costs[cell]), has_way) << "cell " << cell;
    }
    const Path path = world->plan({start, field.goals[0], field.radius});
    if (path.status != PathStatus::kFound) continue;
    EXPECT_TRUE(
        crowd.settles_within((1.4 * path.length + 3 * *field.cell_size) / kWalkerSpeed + 1));
  }
}

TEST(Fields, AFieldAvoidsBeingSeenAndFollowsAGuardAndADoor) {
  const LevelSpec level =
      yard(30, 20, {block(14, 0, 16, 3), block(14, 5, 16, 15), block(14, 17, 16, 20)});
  CrowdHarness crowd(level, followers(field_to({{28, 8}}), {{2, 2}}), {},
                     {.doors = {{"high", {15, 15}, {15, 17}}}});
  const auto heads_up = [&] {
    crowd.run(1.1);
    const FieldMap map = map_of(crowd);
    return map.flows[map.grid.index_at({8, 9})].y > 0;
  };
  EXPECT_FALSE(heads_up());
  crowd.environment().update({.set = {{"guard", {15, 4}, 0, 360, 4}}});
  EXPECT_TRUE(heads_up());
  crowd.change_level({.switch_doors = {{"high", DoorState::kShut}}});
  EXPECT_FALSE(heads_up());
  EXPECT_TRUE(crowd.settles_within(25));
}

TEST(Fields, AFollowerWithNoWayIsToldSo) {
  CrowdHarness crowd(room({block(4, 0, 6, 10)}), followers(field_to({{9, 5}}), {{1, 5}}));
  crowd.run(3);
  EXPECT_EQ(crowd["0"].status, AgentStatus::kUnreachable);
  EXPECT_EQ(crowd.count(EventKind::kUnreachable), 1);
}

TEST(Fields, SoIsOneWhoseEnemyIsWalledOffAndWithoutEnemiesItIsIdle) {
  FieldSpec field = field_to({});
  field.attack_ring = AttackRing{{"red"}, 2};
  CrowdHarness crowd(room({block(4, 0, 6, 10)}), followers(field, {{1, 5}}));
  crowd.run(1);
  EXPECT_EQ(crowd["0"].status, AgentStatus::kIdle);
  crowd.change({.set_bodies = {{.id = "enemy", .position = {9, 5}, .team = "red"}}});
  crowd.run(3);
  EXPECT_EQ(crowd["0"].status, AgentStatus::kUnreachable);
  EXPECT_EQ(crowd.count(EventKind::kUnreachable), 1);
}

TEST(Fields, AFollowerThatIsPutFurtherBackIsNotStuck) {
  CrowdHarness crowd(yard(60, 10), followers(field_to({{58, 5}}), {{45, 5}}));
  crowd.run(2);
  crowd.change({.place = {{1, {2, 5}}}});
  ASSERT_TRUE(crowd.settles_within(30));
  EXPECT_EQ(crowd.count(EventKind::kStuck), 0);
}

TEST(Fields, RepulsionKeepsFollowersOffWallsAndClosesNoDoor) {
  const LevelSpec level =
      yard(40, 20, {block(8, 0, 20, 10), block(30, 0, 31, 9.5), block(30, 10.5, 31, 20)});
  const auto gap_along_wall = [&](std::optional<WallRepulsion> repulsion) {
    FieldSpec field = field_to({{36, 10}});
    field.wall_repulsion = repulsion;
    CrowdHarness crowd(level, followers(field, {{2, 8}}));
    EXPECT_TRUE(crowd.run_until(15, [&] { return crowd["0"].position.x > 14; }));
    const double gap = crowd["0"].position.y - 10 - kWalkerRadius;
    EXPECT_TRUE(crowd.settles_within(20));
    return gap;
  };
  EXPECT_LT(gap_along_wall({}), 0.4);
  EXPECT_GT(gap_along_wall(WallRepulsion{2, 0.8}), 1);
}

TEST(Fields, RangedUnitsCloseInRoundAWallAndThenHoldTheirDistance) {
  FieldSpec field = field_to({});
  field.attack_ring = AttackRing{{"red"}, 6};
  CrowdChanges battle = followers(field, formation({3, 12}, 2, 4));
  battle.set_bodies = {{.id = "enemy", .position = {24, 15}, .radius = 0.5, .team = "red"}};
  CrowdHarness crowd(yard(50, 30, {block(19, 11, 20, 19)}), battle);
  const auto expect_on_ring = [&](double low, double high) {
    for (const auto& [id, trail] : crowd.trails()) {
      if (id == "enemy") continue;
      EXPECT_GT(distance(trail.position, crowd["enemy"].position), low) << id;
      EXPECT_LT(distance(trail.position, crowd["enemy"].position), high) << id;
      EXPECT_FALSE(crowd.environment().snapshot()->sight_ray(trail.position, {24, 15}).hit) << id;
    }
  };
  ASSERT_TRUE(crowd.settles_within(40));
  expect_on_ring(6 - 2 * kWalkerRadius, 6.01);

  crowd.change({.place = {{crowd.crowd_system().handle_of("enemy"), {24, 17}}}});
  ASSERT_TRUE(crowd.settles_within(30));
  for (const auto& [id, trail] : crowd.trails()) {
    EXPECT_TRUE(id == "enemy" || distance(trail.position, {24, 17}) > 6 - 2 * kWalkerRadius) << id;
  }
}

TEST(Fields, AContinuumCrowdClearsTwoDoorsSoonerThanAPlainOne) {
  const LevelSpec hall =
      yard(44, 24, {block(20, 0, 21, 7.4), block(20, 8.6, 21, 15.4), block(20, 16.6, 21, 24)});
  const auto clearing_time = [&](std::optional<Continuum> continuum) {
    FieldSpec field = field_to({{38, 6}});
    field.continuum = continuum;
    CrowdHarness crowd(hall, followers(field, formation({5, 2}, 9, 8)));
    EXPECT_TRUE(crowd.run_until(120, [&] {
      return std::ranges::all_of(crowd.trails(),
                                 [](const auto& entry) { return entry.second.position.x > 21; });
    }));
    return crowd.time();
  };
  EXPECT_LT(clearing_time(Continuum()), 0.9 * clearing_time({}));
}

TEST(Fields, TwoContinuumCrowdsThatMeetFormLanes) {
  FieldSpec east = field_to(formation({59, 1}, 1, 11, 1));
  east.continuum = Continuum();
  FieldSpec west = east;
  west.id = "back";
  west.goals = formation({1, 1}, 1, 11, 1);
  CrowdChanges both = followers(east, formation({8, 1.5}, 8, 6, 1.8));
  both.set_fields.push_back(west);
  for (const Vec2 place : formation({39, 1.5}, 8, 6, 1.8)) {
    both.set_agents.push_back(steered("w" + std::to_string(both.set_agents.size()), place,
                                      {{steer::FollowField{"back"}}}));
  }
  CrowdHarness crowd(yard(60, 12), both);
  crowd.run(8);

  // In lanes, whoever is straight ahead goes the same way. By chance, half would not.
  int alike = 0;
  int unlike = 0;
  int mingled = 0;
  crowd.run(5, [&] {
    for (const auto& [id, trail] : crowd.trails()) {
      for (const auto& [other_id, other] : crowd.trails()) {
        const Vec2 off = other.position - trail.position;
        if (off.x <= 0 || off.x > 3) continue;
        const bool same = (id[0] == 'w') == (other_id[0] == 'w');
        if (std::abs(off.y) < 0.4) ++(same ? alike : unlike);
        mingled += same ? 0 : 1;
      }
    }
  });
  EXPECT_GT(mingled, 150 * 100);
  EXPECT_GT(alike, 3 * unlike);
}

}  // namespace
}  // namespace skulk::test
