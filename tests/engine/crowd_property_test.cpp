#include <gtest/gtest.h>

#include <set>

#include "server/engine/core/parallel.hpp"
#include "server/engine/crowd/agent/neighbours.hpp"
#include "server/engine/crowd/avoidance/half_planes.hpp"
#include "server/runtime/world.hpp"
#include "tests/support/crowd_harness.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

/// Agents of all sizes and speeds, with room where they start and at their goals.
std::vector<AgentSpec> motley(Random& random, const LevelSpec& level, int count) {
  std::vector<Vec2> taken;
  const auto place = [&] {
    for (;;) {
      const Vec2 point = free_point(random, level, 0.5);
      if (std::ranges::all_of(taken, [&](Vec2 other) { return distance(point, other) > 1; })) {
        return taken.emplace_back(point);
      }
    }
  };
  std::vector<AgentSpec> agents;
  agents.reserve(count);
  for (int i = 0; i < count; ++i) {
    agents.push_back(
        {std::to_string(i), place(), place(), random.between(0.1, 0.45), random.between(1.5, 4)});
  }
  return agents;
}

TEST(CrowdProperties, OnAnyLevelNoOneCollidesAndWhoCanArriveDoes) {
  int agents = 0;
  int late = 0;
  for (std::uint32_t seed = 0; seed < seeds(6); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = any_level(random);
    const CrowdChanges all{.set_agents = motley(random, level, 10)};
    CrowdHarness crowd(level, all, random_observers(random, level, 2));
    static_cast<void>(crowd.run_until(120, [&] {
      return crowd.count(EventKind::kArrived) + crowd.count(EventKind::kUnreachable) == 10;
    }));
    for (const AgentSpec& agent : all.set_agents) {
      const Path path =
          crowd.environment().snapshot()->plan({*agent.position, *agent.goal, agent.radius});
      const AgentStatus status = crowd[agent.id].status;
      EXPECT_EQ(status == AgentStatus::kUnreachable, path.status != PathStatus::kFound) << agent.id;
      EXPECT_EQ(crowd[agent.id].wiggles, 0) << agent.id;
      late += path.status == PathStatus::kFound && status != AgentStatus::kArrived ? 1 : 0;
      ++agents;
    }
  }
  EXPECT_LE(late, agents / 100);
}

TEST(CrowdProperties, AnAgentAloneCostsLittleMoreThanItsPath) {
  double walked = 0;
  double planned = 0;
  for (std::uint32_t seed = 0; seed < seeds(8); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const LevelSpec level = untidy_level(random);
    const std::vector<Observer> observers = random_observers(random, level, 3);
    const AgentSpec agent = motley(random, level, 1)[0];
    CrowdHarness crowd(level, {.set_agents = {agent}}, observers);
    const Path path =
        crowd.environment().snapshot()->plan({*agent.position, *agent.goal, agent.radius});
    if (path.status != PathStatus::kFound) continue;
    Polyline trail{*agent.position};
    ASSERT_TRUE(crowd.run_until(1.3 * path.length / agent.max_speed + 2, [&] {
      trail.push_back(crowd["0"].position);
      return crowd["0"].status == AgentStatus::kArrived;
    }));
    const double cost =
        crowd["0"].length + 10 * oracle::exposure(level, observers, trail, agent.radius, 0.05);
    EXPECT_LT(cost, 1.15 * path.cost + 1);
    walked += cost;
    planned += path.cost;
  }
  EXPECT_LT(walked, 1.03 * planned);
}

TEST(CrowdProperties, TheTraceIsTheSameAtAnyThreadCountAndWhoeverLooks) {
  const auto trace_with = [](std::size_t threads) {
    const ThreadLimit limit(threads);
    Random random(3);
    const LevelSpec level = yard(40, 30, {block(10, 5, 14, 20), block(24, 12, 30, 26)});
    const auto environment = environment_of(level, random_observers(random, level, 2));
    CrowdChanges all{.settings = CrowdSettings{7}, .set_agents = motley(random, level, 150)};
    all.set_fields = {{.id = "way", .goals = {{38, 2}}, .radius = 0.5, .continuum = Continuum()}};
    for (std::size_t i = 0; i < 80; ++i) {
      all.set_agents[i].goal.reset();
      all.set_agents[i].steering = {{steer::Wander()},
                                    {steer::Social{steer::Social::Kind::kFlock}},
                                    {steer::Aimed{steer::Aimed::Kind::kFlee, steer::NearestOf()}}};
      if (i % 2 == 0) all.set_agents[i].steering = {{steer::FollowField{"way"}}};
    }
    World world(environment);
    world.update_crowd(all);
    std::vector<std::vector<MemberState>> trace;
    for (int step = 0; step < 60; ++step) {
      if (threads > 1 && step % 20 == 0) {
        static_cast<void>(world.crowd().field_map(environment->snapshot(), "way"));
      }
      if (step == 20) environment->update({.set = {{"late", {20, 15}, 0, 360, 6}}});
      world.step(1.0 / 30);
      trace.push_back(world.crowd().state().members);
    }
    return trace;
  };
  const auto alone = trace_with(1);
  EXPECT_TRUE(alone == trace_with(4));
  EXPECT_TRUE(alone.front() != alone.back());
}

TEST(CrowdProperties, ALongStepIsAsSafeAsShortOnesFarFromTheOriginAndForAPoint) {
  const Vec2 far{3e8, -7e8};
  LevelSpec level = room({block(4.9, 0, 5.1, 8)});
  level.bounds = level.bounds.moved_by(far);
  level.obstacles[0].position = far;
  const auto environment = environment_of(level);
  for (const double radius : {0.4, 0.01, 0.0}) {
    World world(environment);
    world.update_crowd({.set_agents = {{"a", far + Vec2{1, 1}, far + Vec2{9, 1}, radius, 3}}});
    world.step(4);
    EXPECT_GT(world.crowd().state().members[0].position.y - far.y, 3) << "it went through the wall";
    world.step(5);
    EXPECT_LT(distance(world.crowd().state().members[0].position, far + Vec2{9, 1}), 0.01);
    EXPECT_EQ(world.crowd().last_event(), 1);
  }
}

TEST(CrowdProperties, TheIndexFindsJustTheNeighboursThatASearchOfAllDoes) {
  for (std::uint32_t seed = 0; seed < seeds(20); ++seed) {
    Random random(seed);
    const double side = std::pow(10, random.between(0.5, 2.5));
    std::vector<AgentProxy> all(1 + random.below(120));
    for (std::uint32_t slot = 0; slot < all.size(); ++slot) {
      all[slot] = {.position = random.within({{-side, -side}, {side, side}}),
                   .radius = std::pow(10, random.between(-1.5, 0.7)),
                   .slot = slot,
                   .layer = static_cast<Layer>(random.below(3))};
    }
    Neighbours index;
    index.fill(all);
    for (const AgentProxy& self : all) {
      const double gap = random.between(0, side / 2);
      std::multiset<std::uint32_t> expected;
      for (const AgentProxy& other : all) {
        if (other.slot != self.slot && layers_meet(self.layer, other.layer) &&
            distance(self.position, other.position) - self.radius - other.radius < gap) {
          expected.insert(other.slot);
        }
      }
      std::vector<Neighbour> found;
      index.find_agents(self, gap, found);
      std::multiset<std::uint32_t> slots;
      for (const Neighbour& near : found) slots.insert(near.who->slot);
      ASSERT_EQ(slots, expected) << "seed " << seed;
    }
  }
}

TEST(CrowdProperties, NoSampledVelocityIsNearerToTheWishThanTheChosenOne) {
  for (std::uint32_t seed = 0; seed < seeds(100); ++seed) {
    Random random(seed);
    const Box square{{-1, -1}, {1, 1}};
    const Vec2 allowed = random.within(square) * 0.7;
    std::vector<HalfPlane> planes(1 + random.below(8));
    for (HalfPlane& plane : planes) {
      plane.normal = direction(radians(30.0 * random.below(12)));  // Many are parallel.
      plane.least = dot(allowed, plane.normal) - random.between(0, 0.5);
    }
    const auto fits = [planes](Vec2 v) {
      return length(v) <= 1 + 1e-8 && std::ranges::all_of(planes, [&](const HalfPlane& plane) {
               return dot(v, plane.normal) >= plane.least - 1e-8;
             });
    };
    const Vec2 desired_velocity = capped(random.within(square), 1);
    const Vec2 chosen = nearest_within(planes, desired_velocity, 1);
    ASSERT_TRUE(fits(chosen)) << "seed " << seed;
    for (int i = 0; i < 500; ++i) {
      const Vec2 other = random.within(square);
      ASSERT_TRUE(!fits(other) ||
                  distance(other, desired_velocity) >= distance(chosen, desired_velocity) - 1e-8)
          << seed;
    }
  }
}

}  // namespace
}  // namespace skulk::test
