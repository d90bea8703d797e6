#include <fmt/core.h>

#include "server/gate/memory.hpp"
#include "tests/service/crowded.hpp"

namespace skulk::test {
namespace {

using testing::Contains;

/// In the east room, where "guard" sees little.
std::string setting_sentry(const std::string& id, int y, const std::string& fields = "") {
  return setting_agent(id, 13, y, "team: 'red' stealth_weight: 0 eyes {range: 4} " + fields);
}

std::string setting_tree(const std::string& root) {
  return "set_trees {id: 't' root {" + root + "}} ";
}

auto event_of(v1::EventKind kind, const std::string& id, const std::string& other_id) {
  return AllOf(Property("kind", &v1::Event::kind, kind),
               Property("agent_id", &v1::Event::agent_id, id),
               Property("other_id", &v1::Event::other_id, other_id));
}

class ServedMinds : public Crowded {
 protected:
  std::vector<std::string> observer_ids() {
    const v1::ListObserversResponse list = call(&Stub::ListObservers);
    std::vector<std::string> ids;
    for (const v1::Observer& observer : list.observers()) ids.push_back(observer.id());
    return ids;
  }
};

TEST_F(ServedMinds, EveryKindOfNodeAndEveryNewFieldComesBack) {
  const std::string leaf = R"(id: "leaf" root {wait: 0})";
  const std::string tree = R"(id: "all" root {name: "top" reactive_selector {
      children {sequence {children {detected {}} children {enemy_within {distance: 2}}
                          children {enemy_within {}} children {at_goal {}}}}
      children {reactive_sequence {children {exposure_ahead {seconds: 3 above: 0}}
                                   children {alertness: ALERTNESS_SEARCHING}}}
      children {parallel {successes: 1 children {move {point {x: 3 y: 4} pace: 0.5}}
                          children {move {pace: 1}}}}
      children {stochastic_selector {children {odds {bold: 2 cautious: 3} hide {pace: 0.1}}
                                     children {flee {pace: 0.2}}}}
      children {selector {children {invert {patrol {pace: 0.3}}}
                          children {repeat {times: 2 child {wander {pace: 0.4}}}}
                          children {timeout {seconds: 5 child {investigate {pace: 0.6}}}}
                          children {cooldown {seconds: 6 child {chase {pace: 0.7}}}}
                          children {search {pace: 0.8}} children {signal: "hey"}
                          children {subtree: "leaf"}}}}})";
  const std::string team = R"(id: "red" enemies: "blue"
      detection {detect_seconds: 2 suspicious_at: 0.5 fade_seconds: 3 lose_seconds: 4
                 search_seconds: 5 call_range: 6}
      probability_map {cell_size: 1 speed: 2 keys: "brass"})";
  const std::string agent = R"(id: "a" position {x: 3 y: 4} max_speed: 1 stealth_weight: 10
      layer: LAYER_GROUND stance: STANCE_STANDING velocity {} handle: 1
      tree: "all" risk_loving: 0.25 danger_range: 7 heading_degrees: 0
      eyes {fov_degrees: 90 range: 5 intensity: 0.5 falloff: FALLOFF_LINEAR
            turn_degrees_per_second: 45 covert: true}
      route {position {x: 1 y: 2} pause_seconds: 3 heading_degrees: 0} route {position {x: 4 y: 5}}
      territory {x: 1 y: 1} territory {x: 5 y: 1} territory {x: 5 y: 5})";
  update("set_trees {" + leaf + "} set_trees {" + tree + "} set_teams {" + team + "} set_agents {" +
         agent + "} set_bodies {id: 'b' position {x: 5 y: 5} radius: 1 stance: STANCE_CROUCHED}");

  const v1::CrowdChanges crowd = call(&Stub::GetCrowd).crowd();

  EXPECT_THAT(crowd.set_trees(), ElementsAre(is_message(leaf), is_message(tree)));
  EXPECT_THAT(crowd.set_teams(), ElementsAre(is_message(team)));
  EXPECT_THAT(crowd.set_agents(), ElementsAre(is_message(agent)));
  EXPECT_EQ(crowd.set_bodies().at(0).stance(), v1::STANCE_CROUCHED);
  update(crowd.DebugString());
  EXPECT_EQ(call(&Stub::GetCrowd).crowd().DebugString(), crowd.DebugString());
  update("remove: 'a' remove_trees: 'all' remove_teams: 'red'");
  EXPECT_THAT(call(&Stub::GetCrowd).crowd().set_trees(), ElementsAre(is_message(leaf)));
  EXPECT_THAT(call(&Stub::GetCrowd).crowd().set_teams(), IsEmpty());
}

TEST_F(ServedMinds, ErrorsNameTheNode) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sequence {children {wait: 1} children {name: 'rest'}}",
       "sequence.children[1].kind: is required (node 'rest')"},
      {"name: 'top' invert {repeat {}}", "invert.repeat.child: is required"},
      {"timeout {child {name: 'is' alertness: ALERTNESS_UNSPECIFIED}}",
       "timeout.child.alertness: must not be ALERTNESS_UNSPECIFIED (node 'is')"},
      {"alertness: 9", "alertness: 9 is not a value of Alertness"}};
  for (const auto& [root, fault] : cases) {
    EXPECT_EQ(status_of_update(setting_tree(root)).error_message(),
              "changes.set_trees[0].root." + fault);
  }
  EXPECT_THAT(status_of_update(setting_tree("parallel {children {name: 'rest' wait: -1}}")),
              fails(grpc::INVALID_ARGUMENT, "changes.set_trees[0].root.parallel.children[0].wait"));
  EXPECT_THAT(status_of_update("set_trees {id: 't'}"),
              fails(grpc::INVALID_ARGUMENT, "changes.set_trees[0].root: is required"));
  EXPECT_THAT(status_of_update(setting_agent("a", 3, 3, "eyes {falloff: 9}")),
              fails(grpc::INVALID_ARGUMENT, "changes.set_agents[0].eyes.falloff: "));
  EXPECT_THAT(status_of_update(setting_agent("a", 3, 3, "route {}")),
              fails(grpc::INVALID_ARGUMENT, "changes.set_agents[0].route[0].position: "));
}

TEST_F(ServedMinds, LongListsAreRefused) {
  const auto times = [](int count, const std::string& text) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  };
  const auto sequence = [&](int count, const std::string& child) {
    return "sequence {" + times(count, "children {" + child + "} ") + "}";
  };
  const auto is_past = [](const std::string& start) {
    return fails(grpc::RESOURCE_EXHAUSTED, "changes." + start);
  };
  EXPECT_THAT(status_of_update(setting_tree(sequence(65, ""))),
              is_past("set_trees[0].root.sequence.children: has 65"));
  EXPECT_THAT(status_of_update(setting_tree(sequence(32, sequence(32, "wait: 1")))),
              is_past("set_trees[0].root: has more than 1024 nodes"));
  EXPECT_THAT(status_of_update(times(257, "set_trees {} ")), is_past("set_trees: has 257"));
  EXPECT_THAT(status_of_update(times(65, "set_teams {} ")), is_past("set_teams: has 65"));
}

// Each agent keeps about 50 kB for a tree of 1,000 nodes, so 10,000 of them need 500 MB.
TEST_F(ServedMinds, LargeTreesCountAgainstTheMemoryOfEachAgentThatRunsThem) {
  options.limits.memory_bytes = gate::resident_bytes() + 400'000'000;
  start();
  std::string waits;
  std::string subtrees;
  for (int i = 0; i < 30; ++i) {
    waits += "children {wait: 1} ";
    subtrees += "children {subtree: 'waits'} ";
  }
  const std::string large = "set_trees {id: 'waits' root {sequence {" + waits + "}}} " +
                            setting_tree("sequence {" + subtrees + "}");
  std::string agents;
  for (int i = 0; i < 10'000; ++i) {
    const int row = i / 100;
    agents += fmt::format(
        "set_agents {{id: '{}' position {{x: {} y: {}}} radius: 0.01 max_speed: 1 tree: 't'}} ", i,
        1 + 0.03 * (i % 100), 1 + 0.03 * row);
  }
  const auto is_too_much = fails(grpc::RESOURCE_EXHAUSTED, "memory: this needs");

  EXPECT_THAT(status_of_update(large + agents), is_too_much);
  EXPECT_THAT(
      status_of_update(setting_tree("subtree: 't'") + setting_agent("a", 3, 3, "tree: 't'")),
      fails(grpc::INVALID_ARGUMENT))
      << "a tree within itself is counted to an end";
  update(setting_tree("wait: 1") + agents);
  EXPECT_THAT(status_of_update(large), is_too_much);
}

TEST_F(ServedMinds, AFrameLeavesOutBadTreesAndTeams) {
  const v1::TickResponse reply = Frames(*stub).exchange(
      kInHouse + "crowd_changes {set_trees {id: 'bad' root {}} " + setting_tree("signal: 'hey'") +
      "set_teams {id: 'x' detection {fade_seconds: -1}} remove_trees: 'ghost' " +
      setting_agent("a", 3, 3, "tree: 't'") + "} step_seconds: 0.2");

  EXPECT_THAT(reply.errors(), ElementsAre(item_error("bad", "crowd_changes.set_trees[0].root.kind"),
                                          item_error("x", "crowd_changes.set_teams[0].detection"),
                                          item_error("ghost", "crowd_changes.remove_trees[0]")));
  EXPECT_THAT(reply.events(), Contains(Property(&v1::Event::signal, "hey")));
  EXPECT_THAT(reply.crowd_state().headings_degrees(), IsEmpty());
}

TEST_F(ServedMinds, EyesAreAnObserverInTheReplyThatMovesThem) {
  const std::string looking = "visibility_points {x: 13 y: 8} ";
  Frames frames(*stub);
  const std::uint64_t first = frames.exchange(kInHouse).revision().change();

  const v1::TickResponse set = frames.exchange(
      looking + "crowd_changes {" + setting_sentry("sentry", 8, "goal {x: 19 y: 8}") + "}");
  EXPECT_EQ(set.revision().change(), first + 1);
  EXPECT_EQ(set.visibility().at(0).watchers().at(0).observer_id(), "sentry");

  const v1::TickResponse stepped = frames.exchange(looking + "step_seconds: 8");
  EXPECT_THAT(stepped.visibility().at(0).watchers(), IsEmpty());
  EXPECT_EQ(stepped.crowd_state().headings_degrees_size(), 1);
  const v1::ListObserversResponse list = call(&Stub::ListObservers);
  EXPECT_EQ(list.revision().DebugString(), stepped.revision().DebugString());
  EXPECT_THAT(list.observers().at(1).position(),
              is_at(stepped.crowd_state().positions(0), stepped.crowd_state().positions(1)));

  EXPECT_GT(update("remove: 'sentry'").revision().change(), list.revision().change());
  EXPECT_THAT(observer_ids(), ElementsAre("guard"));
}

TEST_F(ServedMinds, AStepBringsBackAClearedObserverAndAReadDoesNot) {
  update(setting_sentry("sentry", 8) + setting_agent("spy", 3, 3, "eyes {covert: true}"));
  call(&Stub::UpdateObservers, "changes {clear: true}");

  step(0);
  EXPECT_THAT(observer_ids(), IsEmpty());
  step(0.1);
  EXPECT_THAT(observer_ids(), ElementsAre("sentry"));
}

TEST_F(ServedMinds, TheServersOwnStepsCarryEyes) {
  update("settings {steps_per_second: 30} " + setting_sentry("sentry", 8, "goal {x: 19 y: 8}"));

  EXPECT_TRUE(eventually(
      [&] { return call(&Stub::ListObservers).observers().at(1).position().x() > 13.05; }));
}

TEST_F(ServedMinds, EyesAreHeldToTheLimitOfObservers) {
  options.limits.observers = 2;
  start();
  update(setting_sentry("a", 4));

  EXPECT_THAT(status_of_update(setting_sentry("b", 6)),
              fails(grpc::RESOURCE_EXHAUSTED, "changes.set_agents: would make 3 observers"));
  EXPECT_THAT(
      Frames(*stub).exchange(kInHouse + "crowd_changes {" + setting_sentry("b", 6) + "}").errors(),
      ElementsAre(item_error("", "crowd_changes.set_agents: ")));
  EXPECT_EQ(state().handles_size(), 1);

  update(setting_sentry("a", 5) + setting_sentry("guard", 8));
  update("remove: 'a' " + setting_sentry("b", 6));
  update("clear: true " + setting_sentry("c", 4) + setting_sentry("d", 6));
  EXPECT_THAT(observer_ids(), ElementsAre("c", "d"));
}

TEST_F(ServedMinds, ARequestThatFailedToCarryEyesDoesNotActTwice) {
  options.limits.observers = 2;
  start();
  update(setting_sentry("sentry", 8) + setting_agent("cook", 3, 3));
  call(&Stub::UpdateObservers, "changes {remove: 'sentry' set {id: 'lamp' position {x: 1 y: 1}}}");
  const std::string request = "request_id: 'r' changes {remove: 'cook'}";
  ASSERT_THAT(status_of(&Stub::UpdateCrowd, request), fails(grpc::RESOURCE_EXHAUSTED, "eyes: "));
  EXPECT_THAT(status_of(&Stub::StepCrowd, "seconds: 1"), fails(grpc::RESOURCE_EXHAUSTED, "eyes: "));
  call(&Stub::UpdateObservers, "changes {remove: 'lamp'}");

  call(&Stub::UpdateCrowd, request);

  EXPECT_THAT(observer_ids(), ElementsAre("guard", "sentry"));
  EXPECT_EQ(state().step(), 0);
}

TEST_F(ServedMinds, DetectionShowsInEventsMindsAndTheMap) {
  update("set_teams {id: 'red' enemies: 'blue' probability_map {cell_size: 1}} " +
         setting_tree("name: 'rest' wait: 100") + setting_sentry("sentry", 8, "tree: 't'") +
         "set_bodies {id: 'player' team: 'blue' position {x: 15.5 y: 7.5} radius: 0.3}");

  const v1::StepCrowdResponse reply = step(1.5);

  EXPECT_THAT(reply.events(), Contains(event_of(v1::EVENT_KIND_ALERT, "sentry", "player")));
  EXPECT_THAT(reply.events(), Contains(event_of(v1::EVENT_KIND_DETECTED, "player", "sentry")));
  const v1::GetMindsResponse all = call(&Stub::GetMinds);
  ASSERT_EQ(all.minds_size(), 3);
  EXPECT_THAT(all.minds(0), is_message(R"(id: "sentry" handle: 1 alertness: ALERTNESS_ALERT
      contacts {enemy_id: "player" alertness: ALERTNESS_ALERT awareness: 1 last_seen {x: 15.5 y: 7.5}}
      branch: "rest")"));
  EXPECT_THAT(all.minds(2), is_message("id: 'guard' alertness: ALERTNESS_CALM"));
  EXPECT_TRUE(call(&Stub::GetMinds, "ids: 'player'").minds().at(0).detected());
  const auto map = call(&Stub::GetProbabilityMap, "team: 'red' enemy_id: 'player'");
  EXPECT_THAT(map.grid(), is_message("origin {} cell_size: 1 columns: 20 rows: 10"));
  EXPECT_NEAR(map.probabilities().at(7 * 20 + 15), 1, 1e-3);

  EXPECT_THAT(status_of(&Stub::GetMinds, "ids: 'sentry' ids: 'x'"),
              fails(grpc::NOT_FOUND, "ids[1]: "));
  EXPECT_THAT(status_of(&Stub::GetProbabilityMap, "team: 'x'"), fails(grpc::NOT_FOUND, "team: "));
  EXPECT_THAT(status_of(&Stub::GetProbabilityMap, "team: 'red' enemy_id: 'x'"),
              fails(grpc::NOT_FOUND, "enemy_id: "));
}

}  // namespace
}  // namespace skulk::test
