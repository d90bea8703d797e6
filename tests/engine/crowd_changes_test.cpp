#include <gmock/gmock.h>

#include "server/runtime/world.hpp"
#include "tests/support/crowd_harness.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class CrowdInput : public testing::Test {
 protected:
  CrowdInput() {
    world.update_crowd({.set_fields = {{"way", {{9, 9}}, 0.5}},
                        .set_agents = {walker("a", {1, 1}, Vec2{8, 1}),
                                       steered("b", {1, 3}, {{steer::FollowField{"way"}}})},
                        .set_bodies = {{"player", {5, 8}, 0.5}}});
  }

  /// Also checks that the good item beside the bad one was not applied.
  std::string refusal_of(CrowdChanges changes) {
    changes.settings = changes.settings.value_or(CrowdSettings{.seed = 77});
    try {
      world.update_crowd(changes);
    } catch (const Error& error) {
      EXPECT_EQ(world.crowd().settings().seed, 0);
      return error.what();
    }
    return "taken";
  }

  std::string refusal_of_agent(const std::function<void(AgentSpec&)>& spoil) {
    AgentSpec agent = walker("new", {3, 3});
    spoil(agent);
    return refusal_of({.set_agents = {agent}});
  }

  std::shared_ptr<Environment> environment = environment_of(room());
  World world{environment, 5};
};

TEST_F(CrowdInput, ABadAgentIsRefusedByItsField) {
  EXPECT_THAT(refusal_of_agent([](auto& a) { a.max_speed = 0; }),
              StartsWith("set_agents[0].max_speed: must be above 0"));
  EXPECT_THAT(refusal_of_agent([](auto& a) { a.radius = std::nan(""); }),
              StartsWith("set_agents[0].radius: "));
  EXPECT_EQ(refusal_of_agent([](auto& a) { a.position.reset(); }),
            "set_agents[0].position: is required for a new agent");
  EXPECT_EQ(refusal_of_agent([](auto& a) { a.handle = 3; }), "set_agents[0].handle: 3 is taken");
  EXPECT_EQ(refusal_of_agent([](auto& a) { a.steering = {{steer::FollowField{"typo"}}}; }),
            "set_agents[0].steering[0].follow_field: no field 'typo'");
  EXPECT_THAT(refusal_of_agent([](auto& a) {
                a.steering = {{steer::Wander(), 1, 0, 2}};
              }),
              StartsWith("set_agents[0].steering[0].pace: "));
}

TEST_F(CrowdInput, AFieldMustSuitItsFollowersWhicheverIsSetLast) {
  EXPECT_THAT(refusal_of_agent([](AgentSpec& a) {
                a.radius = 0.6;
                a.steering = {{steer::FollowField{"way"}}};
              }),
              testing::EndsWith("field 'way' has radius 0.5, and its follower 'new' has 0.6"));
  EXPECT_EQ(refusal_of({.set_fields = {{"way", {{9, 9}}, 0.1}}}),
            "set_fields[0]: field 'way' has radius 0.1, and its follower 'b' has 0.4");
  EXPECT_EQ(refusal_of({.remove_fields = {"way"}}),
            "remove_fields[0]: agent 'b' still follows 'way'");
  EXPECT_EQ(refusal_of({.remove = {"b"}, .remove_fields = {"way"}}), "taken");
}

TEST_F(CrowdInput, OtherBadItemsAreRefusedByTheirPlace) {
  EXPECT_EQ(refusal_of({.remove = {"ghost"}}), "remove[0]: no agent or body 'ghost'");
  EXPECT_EQ(refusal_of({.set_goals = {{"player", Vec2{}}}}), "set_goals[0].id: no agent 'player'");
  EXPECT_EQ(refusal_of({.remove = {"a"}, .place = {{1, {2, 2}}}}),
            "place[0].handle: no agent or body has 1");
  EXPECT_EQ(refusal_of({.set_agents = {walker("x", {2, 2})}, .set_bodies = {{"x"}}}),
            "set_bodies[0].id: 'x' appears more than once");
  EXPECT_THAT(refusal_of({.set_fields = {{.id = "fine", .goals = {{1, 1}}, .cell_size = 1e-3}}}),
              StartsWith("set_fields[0].cell_size: gives 10000 x 10000 cells"));
  EXPECT_THAT(refusal_of({.settings = CrowdSettings{.steps_per_second = 1000}}),
              StartsWith("settings.steps_per_second: "));
  EXPECT_THROW(world.step(-1), InvalidInput);
}

TEST_F(CrowdInput, WithAListOfRefusalsTheGoodItemsAreApplied) {
  std::vector<RefusedChange> refused;
  world.update_crowd({.remove = {"ghost"},
                      .set_agents = walkers(formation({3, 5}, 3, 1), formation({3, 6}, 3, 1))},
                     &refused);
  ASSERT_EQ(refused.size(), 2);
  EXPECT_EQ(refused[1].fault.message(),
            "set_agents[2]: would make 6 agents and bodies, the limit is 5");
  EXPECT_EQ(world.crowd().size(), 5);
}

TEST_F(CrowdInput, HandlesOutliveOthersAndAreNotGivenOutTwice) {
  AgentSpec chosen = walker("chosen", {3, 5});
  chosen.handle = 40;
  world.update_crowd({.remove = {"a"}, .set_agents = {walker("c", {3, 3}), chosen}});
  world.update_crowd({.set_agents = {walker("player", {5, 8})}});
  std::vector<std::string> ids;
  for (const MemberState& member : world.crowd().state().members) {
    ids.push_back(world.crowd().id_of(member.handle) + std::to_string(member.handle));
  }
  EXPECT_THAT(ids, ElementsAre("b2", "player3", "chosen40", "c41"));
}

TEST_F(CrowdInput, ArrivalIsReportedOnceForEachGoal) {
  const auto arrivals_of_a = [&] {
    world.step(6);
    return std::ranges::count(world.crowd().events_after(0), "a", &CrowdEvent::agent_id);
  };
  EXPECT_EQ(arrivals_of_a(), 1);
  AgentSpec faster = walker("a", {}, Vec2{8, 1});
  faster.position.reset();
  faster.max_speed = 3;
  world.update_crowd({.set_agents = {faster}, .set_goals = {{"a", Vec2{8, 1}}}});
  EXPECT_EQ(arrivals_of_a(), 1);
  world.update_crowd({.set_goals = {{"a", Vec2{2, 1}}}});
  EXPECT_EQ(arrivals_of_a(), 2);
}

TEST_F(CrowdInput, ARecordBringsTheCrowdBackAndReportsNoArrivalAgain) {
  world.step(4.5);
  ASSERT_EQ(world.crowd().last_event(), 1);
  World restored(environment);
  restored.update_crowd(world.crowd().record());
  EXPECT_EQ(restored.crowd().state().time, world.crowd().state().time);
  for (const std::size_t i : {0, 1, 2}) {
    const MemberState was = world.crowd().state().members[i];
    const MemberState is = restored.crowd().state().members[i];
    EXPECT_EQ(is.handle, was.handle);
    EXPECT_EQ(is.status, was.status);
    EXPECT_LT(distance(is.position, was.position) + distance(is.velocity, was.velocity), 1e-12);
  }
  restored.step(5);
  ASSERT_EQ(restored.crowd().last_event(), 1);
  EXPECT_EQ(restored.crowd().events_after(0)[0].agent_id, "b");
}

}  // namespace
}  // namespace skulk::test
