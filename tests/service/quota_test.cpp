#include <fmt/format.h>

#include <deque>

#include "server/gate/memory.hpp"
#include "tests/service/frames.hpp"
#include "tests/service/kept.hpp"

namespace skulk::test {
namespace {

testing::Matcher<grpc::Status> is_past(const std::string& message) {
  return fails(grpc::RESOURCE_EXHAUSTED, message);
}

using Quotas = Kept;

TEST_F(Quotas, CountVerticesAsTheLevelWouldHaveThem) {
  options.limits.vertices = 44;
  start();
  EXPECT_THAT(status_of(&Stub::CreateEnvironment,
                        room("a", "obstacles {disc {radius: 1}} obstacles {disc {radius: 2}}")),
              is_past("obstacles: has 64 points, the limit is 44"));
  change("set_obstacles {id: 'barrel' disc {radius: 1}}");
  change("set_obstacles {id: 'barrel' disc {radius: 2}}");
  const std::string crate = "set_obstacles {id: 'crate' box {max {x: 1 y: 1}}}";
  EXPECT_THAT(status_of(&Stub::UpdateLevel, "changes {" + crate + "}"),
              is_past("changes.set_obstacles: has 48 points, the limit is 44"));
  EXPECT_THAT(Frames(*stub).finish_with("environment_id: 'house' level_changes {" + crate +
                                        "set_obstacles {id: 'barrel'}}"),
              is_past("level_changes.set_obstacles: has 48 points"));
  change(crate + "remove_obstacles: 'barrel'");
}

TEST_F(Quotas, CountMapCells) {
  options.limits.map_cells = 400;
  start();
  call(&Stub::CreateEnvironment, room("a"));
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, "environment {id: 'b' bounds {max {x: 2 y: 1}}}"),
              is_past("cell_size: gives a map of 500000 cells, the limit is 400"));
}

TEST_F(Quotas, CountObserversAsTheyWouldBe) {
  options.limits.observers = 2;
  start();
  const std::string two = "set {id: 'a' position {x: 1 y: 1}} set {id: 'b' position {x: 1 y: 2}} ";
  EXPECT_THAT(status_of(&Stub::UpdateObservers, "changes {" + two + "}"),
              is_past("changes.set: has 3 observers, the limit is 2"));
  EXPECT_THAT(Frames(*stub).finish_with("environment_id: 'house' observer_changes {" + two +
                                        "remove: 'ghost'}"),
              is_past("observer_changes.set: has 3 observers"));
  call(&Stub::UpdateObservers, "changes {" + two + "remove: 'guard'}");
  call(&Stub::UpdateObservers, "changes {" + two + "}");
  EXPECT_THAT(Frames(*stub).finish_with("environment_id: 'house' observer_changes {" + two +
                                        "set {id: 'c' position {}} remove: 'a'}"),
              is_past("observer_changes.set: has 3 observers"));
  EXPECT_THAT(
      status_of(&Stub::CreateEnvironment, room("a") + "observers {} observers {} observers {}"),
      is_past("observers: has 3 observers"));
}

TEST_F(Quotas, CountTheItemsOfABatch) {
  options.limits.batch = 1;
  start();
  EXPECT_THAT(status_of(&Stub::PlanPaths, "queries {} queries {}"),
              is_past("queries: has 2 items, the limit is 1"));
  EXPECT_THAT(status_of(&Stub::RunProbes, "probes {} probes {}"), is_past("probes: has 2 items"));
  EXPECT_THAT(status_of(&Stub::RunTactics, "tactics {} tactics {}"), is_past("tactics: has 2"));
  EXPECT_THAT(Frames(*stub).finish_with("environment_id: 'house' queries {} queries {}"),
              is_past("queries: has 2 items"));
}

TEST_F(Quotas, CountEnvironmentsInMemoryAndNotThoseThatFailed) {
  options.limits.environments = 2;
  start();
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, room("bad", "doors {}")),
              fails(grpc::INVALID_ARGUMENT));
  call(&Stub::CloneEnvironment, "environment_id: 'match' source_id: 'house'");
  const auto is_full = is_past("environments: 2 are in memory, which is the limit");
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, room("a")), is_full);
  EXPECT_THAT(status_of(&Stub::GetEnvironment, "environment_id: 'yard'"), is_full);
  call(&Stub::DeleteEnvironment, "environment_id: 'match'");
  summary("environment_id: 'yard'");
}

TEST_F(Quotas, RefuseABuildBeforeItsMemoryIsTaken) {
  constexpr std::size_t kSpare = 200'000'000;
  const std::size_t before = gate::resident_bytes();
  options.limits.memory_bytes = before + kSpare;
  start();
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, room("fine", "graph_spacing: 0.011")),
              is_past("memory: this needs about"));
  EXPECT_LT(gate::resident_bytes(), before + kSpare / 2);
  EXPECT_THAT(across(), passes("south"));
}

TEST_F(Quotas, RefuseAStepWhoseWatchersCouldFillTheMemory) {
  options.limits.memory_bytes = gate::resident_bytes() + (100 << 20);
  start();
  std::string crowd = "changes {";
  for (int i = 0; i < 500; ++i) {
    crowd += fmt::format(
        "set_agents {{id: '{}' team: '{}' position {{x: 2 y: 2}} radius: 0.01 "
        "max_speed: 1 eyes {{range: 1}}}}",
        i, i % 2);
  }
  call(&Stub::UpdateCrowd, crowd + "}");

  EXPECT_THAT(status_of(&Stub::StepCrowd, "seconds: 10"),
              is_past("seconds: trees and watchers may raise 672000 events"));
  EXPECT_EQ(call(&Stub::StepCrowd, "seconds: 0.03").state().step(), 1);
}

TEST_F(Quotas, RefuseFieldsThatTheirClientsDoNotRead) {
  constexpr std::size_t kSpare = 120 << 20;
  options.limits.memory_bytes = gate::resident_bytes() + kSpare;
  start();
  call(&Stub::CreateEnvironment, room("hall"));
  environment_id = "hall";
  call(&Stub::UpdateCrowd, "changes {set_fields {id: 'exit' goals {x: 1 y: 1} cell_size: 0.02}}");
  call(&Stub::StepCrowd, "seconds: 1");

  std::deque<grpc::ClientContext> contexts;
  std::vector<std::unique_ptr<grpc::ClientReader<v1::GetFieldResponse>>> readers;
  v1::GetFieldResponse part;
  do {
    readers.push_back(stub->GetField(&contexts.emplace_back(),
                                     request_from<v1::GetFieldRequest>("field_id: 'exit'")));
  } while (readers.back()->Read(&part) && readers.size() < 60);

  for (std::size_t i = 0; i + 1 < readers.size(); ++i) contexts[i].TryCancel();
  ASSERT_LT(readers.size(), 60U);
  EXPECT_THAT(readers.back()->Finish(), is_past("the reply would take the server past"));
}

TEST_F(Quotas, StopATimedSearchThatFillsTheMemory) {
  options.limits.memory_bytes = gate::resident_bytes() + (200 << 20);
  start();
  std::string guards;
  for (int i = 0; i < 10'000; ++i) {
    guards += fmt::format(
        "observers {{id: '{}' fov_degrees: 20 range: 20 patrol {{speed: 0.1 "
        "waypoints {{position {{x: 5 y: 1}}}} waypoints {{position {{x: 5 y: 9}}}}}}}}",
        i);
  }
  call(&Stub::CreateEnvironment, room("hall") + guards);
  environment_id = "hall";
  const std::string trip = "query {start {x: 1 y: 5} goal {x: 9 y: 5} radius: 0.2 ";

  EXPECT_THAT(status_of(&Stub::PlanPath, trip + "speed: 1}"),
              is_past("memory: a search would take the server past its limit"));
  EXPECT_TRUE(status_of(&Stub::ListObservers, "").ok());
}

TEST_F(Quotas, RefuseAReplyOrAStepBeforeItFillsTheMemory) {
  constexpr std::size_t kSpare = 200 << 20;
  options.limits.memory_bytes = gate::resident_bytes() + kSpare;
  start();
  std::string observers;
  for (int i = 0; i < 300; ++i) {
    observers += "observers {id: 'camera-" + std::to_string(i) + "' position {x: 5 y: 5}}";
  }
  call(&Stub::CreateEnvironment, room("hall") + observers);
  environment_id = "hall";
  const auto is_past_memory =
      AllOf(is_past(""),
            testing::Property(&grpc::Status::error_message, testing::HasSubstr("max-memory")));

  std::string crowd = "changes {set_trees {id: 'loud' root {sequence {";
  for (int i = 0; i < 64; ++i) crowd += "children {signal: 'shout'}";
  crowd += "}}}";
  for (int i = 0; i < 100; ++i) {
    crowd += "set_agents {id: '" + std::to_string(i) +
             "' tree: 'loud' position {x: 2 y: 2} radius: 0.1 max_speed: 1}";
  }
  call(&Stub::UpdateCrowd, crowd + "}");
  EXPECT_THAT(status_of(&Stub::StepCrowd, "seconds: 10"), is_past_memory);
  EXPECT_EQ(call(&Stub::StepCrowd).state().step(), 0);

  auto points = request_from<v1::GetVisibilityRequest>("");
  auto probes = request_from<v1::RunProbesRequest>("");
  for (int i = 0; i < 10'000; ++i) {
    *points.add_points() = *probes.add_probes()->mutable_watchers() = parse<v1::Point>("x: 4 y: 4");
  }
  EXPECT_THAT(status_of(&Stub::GetVisibility, points), is_past_memory);
  EXPECT_THAT(status_of(&Stub::RunProbes, probes), is_past_memory);
}

}  // namespace
}  // namespace skulk::test
