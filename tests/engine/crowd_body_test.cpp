// Agents among the bodies that the game moves.

#include <gtest/gtest.h>

#include "server/engine/crowd/agent/agent_nav_context.hpp"
#include "server/engine/path/planner.hpp"
#include "tests/support/layout.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

TEST(Bodies, APlanRoundThemChangesNoLaterPath) {
  for (std::uint32_t seed = 0; seed < seeds(6); ++seed) {
    Random random(seed);
    const LevelSpec level{{{-15, -10}, {15, 10}}};
    const std::vector<Observer> observers = random_observers(random, level, 8);
    const Profile profile = with_map_radius({}, kWalkerRadius);
    const PathQuery query{.start = {-14, 0}, .goal = {14, 0}, .radius = kWalkerRadius};
    const auto path_after = [&](bool plans_round_body) {
      const AgentNavContext open(
          snapshot_of(level, observers)->prediction(profile.observer_filter, 0).still, nullptr,
          profile, 0);
      const std::array outlines{block(-2, -3, 2, 3).shape.outline};
      const AgentNavContext blocked(
          open, std::make_shared<const Overlay>(open.nav().overlay().with_barriers(outlines)));
      if (plans_round_body) std::ignore = plan_path(blocked.context(), query, {});
      return plan_path(open.context(), query, {}).points;
    };
    EXPECT_TRUE(path_after(true) == path_after(false)) << seed;
  }
}

TEST(Bodies, AnAgentGoesRoundAWideBoxThatStandsSquareInItsWay) {
  const BodySpec cart{.id = "cart", .position = {15, 10}, .size = Vec2{2, 8}};
  CrowdHarness crowd(yard(30, 20),
                     {.set_agents = {walker("a", {3, 10}, Vec2{27, 10})}, .set_bodies = {cart}});
  const LevelSpec as_wall = yard(30, 20, {block(14, 6, 16, 14)});
  crowd.run(18, [&] {
    EXPECT_GT(oracle::clearance(as_wall, crowd["a"].position, crowd["a"].position), 0.39);
  });
  EXPECT_LT(crowd.worst_miss(), 0.05);
  EXPECT_EQ(crowd["cart"].length, 0);
}

TEST(Bodies, AgentsGetOutOfAPlayersWayAndReturn) {
  const std::vector<Vec2> places = formation({12, 8}, 3, 3, 2);
  CrowdHarness crowd(yard(30, 20), {.set_agents = walkers(places, places),
                                    .set_bodies = {{"player", {2, 10}, 0.5}}});
  const Handle player = crowd.crowd_system().handle_of("player");
  for (int step = 0; step < 300; ++step) {
    const Vec2 place{2 + step * 0.08, 10};
    crowd.change({.place = {{player, place}}});
    crowd.run(CrowdHarness::kStep);
    ASSERT_LT(distance(crowd["player"].position, place), 1e-12);
    for (const auto& [id, trail] : crowd.trails()) {
      ASSERT_TRUE(id == "player" || distance(trail.position, place) > 0.88) << id << " at " << step;
    }
  }
  ASSERT_TRUE(crowd.settles_within(6));
  EXPECT_LT(crowd.worst_miss(), kWalkerRadius);
}

TEST(Bodies, AnAgentStepsAsideForOneThatWouldPressItAgainstAWall) {
  for (const Layout& layout : kLayouts) {
    for (const double off_centre : {0.0, 0.3, -0.6}) {
      for (const double seconds : {10.0, 5.0}) {
        for (const bool box : {true, false}) {
          SCOPED_TRACE(testing::Message() << layout << ", " << off_centre << " off centre, "
                                          << seconds << " s, box " << box);
          BodySpec body = layout.body("crate", -6, 0, box ? 0 : 1);
          if (box) body.size = Vec2{2, 2} * layout.scale;
          body.patrol = Patrol{
              {{0, layout.at(-6, 0), layout.degrees}, {seconds, layout.at(-1, 0), layout.degrees}}};
          const Vec2 post{-1, off_centre};
          CrowdHarness crowd(
              layout.level({layout.block(0, -60, 1, 60)}),
              {.set_agents = {layout(walker("a", post, post))}, .set_bodies = {body}});
          crowd.run(seconds + 10, [&] {
            const Vec2 centre{-6 + 5 * std::min(crowd.time() / seconds, 1.0), 0};
            const Vec2 place =
                rotated(crowd["a"].position, direction(radians(-layout.degrees))) / layout.scale;
            const double gap = box ? distance(place, Box{centre, centre}.grown(1).nearest(place))
                                   : distance(place, centre) - 1;
            ASSERT_GT(gap, 0.9 * kWalkerRadius) << crowd.time();
          });
        }
      }
    }
  }
}

TEST(Bodies, ABodysVelocityFollowsItsMovesButNotAJump) {
  CrowdHarness crowd(yard(30, 20), {.set_bodies = {{"player", {2, 10}, 0.5}}});
  const auto speed_after_move_to = [&](double x) {
    crowd.change({.place = {{1, {x, 10}}}});
    crowd.run(CrowdHarness::kStep);
    return crowd.crowd_system().state().members[0].velocity.x;
  };
  EXPECT_NEAR(speed_after_move_to(2.1), 3, 1e-9);
  EXPECT_EQ(speed_after_move_to(25), 0);
}

TEST(Bodies, OneThatAPlayerBlocksIsReportedStuckAndGoesOnLater) {
  CrowdHarness crowd(
      yard(30, 10, {block(8, 0, 22, 4.5), block(8, 5.5, 22, 10)}),
      {.set_agents = {walker("a", {6, 5}, Vec2{28, 5})}, .set_bodies = {{"player", {12, 5}, 0.4}}});
  crowd.run(30);
  EXPECT_EQ(crowd["a"].status, AgentStatus::kStuck);
  EXPECT_EQ(crowd.count(EventKind::kStuck), 1);
  crowd.change({.remove = {"player"}});
  EXPECT_TRUE(crowd.settles_within(12));
}

/// Bodies that stand too close together to pass between, in a cup that is open towards -x.
std::vector<BodySpec> cup_of_bodies(const Layout& layout, int count) {
  std::vector<BodySpec> bodies;
  for (int i = 0; i < count; ++i) {
    const Vec2 place = direction((i - (count - 1) / 2.0) * 0.4) * 3;
    bodies.push_back(layout.body("body" + std::to_string(i), place.x - 3, place.y));
  }
  return bodies;
}

TEST(Bodies, PathsAndFieldsGoRoundThoseThatStandSideBySide) {
  for (const Layout& layout : kLayouts) {
    for (const int count : {2, 9}) {
      SCOPED_TRACE(testing::Message() << layout << ", " << count << " bodies");
      AgentSpec watcher = layout(walker("a", {-10, 0}, Vec2{10, 0}));
      watcher.eyes = {.range = 0.01 * layout.scale, .covert = true};
      watcher.team = "watch";
      for (const AgentSpec& agent :
           {layout(walker("a", {-10, 0}, Vec2{10, 0})), watcher,
            layout(steered("a", {-10, 0}, {{steer::FollowField{"way"}}}))}) {
        CrowdChanges all{.set_agents = {agent}, .set_bodies = cup_of_bodies(layout, count)};
        if (!agent.goal) all.set_fields = {{"way", {layout.at(10, 0)}, agent.radius}};
        CrowdHarness crowd(layout.level(), all);
        crowd.run(agent.eyes ? 22 : 13.5, [&] {
          for (const BodySpec& body : all.set_bodies) {
            ASSERT_GT(distance(crowd["a"].position, body.position), 0.98 * 2 * agent.radius);
          }
        });
        EXPECT_LT(layout.miss(crowd["a"].position, 10, 0), 0.05)
            << agent.eyes.has_value() << agent.goal.has_value();
      }
    }
  }
}

TEST(Bodies, AnAgentTakesAGapBetweenTwoThatItOnlyJustFits) {
  for (const Layout& layout : kLayouts) {
    CrowdHarness crowd(layout.level(), {.set_agents = {layout(walker("a", {-8, 0.5}, Vec2{8, 0}))},
                                        .set_bodies = {layout.body("left", 0, 2.41, 2),
                                                       layout.body("right", 0, -2.41, 2)}});
    crowd.run(9);
    EXPECT_LT(layout.miss(crowd["a"].position, 8, 0), 0.05) << layout;
    EXPECT_LT(crowd["a"].length, 16.2 * layout.scale) << layout;
  }
}

TEST(Bodies, AnAgentGoesRoundThemToOneThatStandsOnItsGoalAndArrivesWhenThatLeaves) {
  const Layout layout;
  CrowdChanges all{.set_agents = {walker("a", {-10, 0}, Vec2{10, 0})},
                   .set_bodies = cup_of_bodies(layout, 9)};
  all.set_bodies.push_back(layout.body("player", 10, 0));
  CrowdHarness crowd(layout.level(), all);
  crowd.run(14);
  EXPECT_LT(crowd.worst_miss(), 1);
  EXPECT_EQ(crowd.count(EventKind::kArrived), 0);
  crowd.change({.remove = {"player"}});
  EXPECT_TRUE(crowd.settles_within(3));
}

TEST(Bodies, OneThatStandsOnALinkMakesAnAgentStuckOrSendsItByAnother) {
  for (const Layout& layout : kLayouts) {
    SCOPED_TRACE(layout);
    const LevelSpec level = layout.level({layout.block(-1, -60, 1, 60)});
    const CrowdChanges all{.set_agents = {layout(walker("a", {-8, 0}, Vec2{8, 0}))},
                           .set_bodies = {layout.body("player", -1.5, 0, 0.3)}};
    Features features{.links = {{"near", layout.at(-1.5, 0), layout.at(1.5, 0)}}};
    CrowdHarness blocked(level, all, {}, features);
    blocked.run(40);
    EXPECT_EQ(blocked.count(EventKind::kStuck), 1);
    EXPECT_EQ(blocked["a"].status, AgentStatus::kStuck);

    features.links.push_back({"far", layout.at(-1.5, 6), layout.at(1.5, 6)});
    CrowdHarness diverted(level, all, {}, features);
    EXPECT_TRUE(diverted.settles_within(13));
  }
}

}  // namespace
}  // namespace skulk::test
