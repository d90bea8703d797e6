#include <utility>

#include "tests/service/fixture.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using Environments = ServiceTest;
using Observers = ServiceTest;

const std::string kRoom = R"(id: "room" bounds {max {x: 10 y: 10}} )";
const std::string kTriangle = "outline: [{x: 1 y: 1}, {x: 2 y: 1}, {x: 2 y: 2}] ";

TEST_F(Environments, AreSummarisedAtTheirFirstRevision) {
  const auto reply = call(&Stub::GetEnvironment);

  const v1::EnvironmentSummary& summary = reply.summary();
  EXPECT_EQ(summary.id(), "yard");
  EXPECT_NE(summary.revision().epoch(), 0U);
  EXPECT_EQ(summary.revision().change(), 1U);
  EXPECT_EQ(summary.revision().level_change(), 1U);
  EXPECT_THAT(summary.bounds(), is_message("min {} max {x: 100 y: 100}"));
  EXPECT_EQ(summary.cell_size(), 0.25);
  EXPECT_NEAR(summary.free_area(), 100 * 100 - 10 * 70 - (10 * 10 - 6 * 6), 0.1);
  EXPECT_EQ(summary.obstacle_count(), 2U);
  EXPECT_EQ(summary.wall_count(), 16U);
  EXPECT_EQ(summary.observer_count(), 1U);
  EXPECT_FALSE(reply.has_environment());
}

TEST_F(Environments, ComeBackAsTheyWereGiven) {
  std::string text = R"(id: "room" bounds {min {x: -1} max {x: 9 y: 9}} cell_size: 0.5
                        graph_spacing: 2)";
  for (const char* kind : {"WALL", "LOW", "OVERHEAD", "GLASS", "SCREEN"}) {
    text += " obstacles {" + kTriangle + "kind: OBSTACLE_KIND_" + kind +
            " holes {points: [{x: 1.6 y: 1.2}, {x: 1.8 y: 1.2}, {x: 1.8 y: 1.4}]}}";
  }
  call(&Stub::CreateEnvironment, "environment {" + text + "}");

  const auto reply =
      call(&Stub::GetEnvironment, R"(environment_id: "room" include_environment: true)");

  EXPECT_THAT(reply.environment(), is_message(text));
}

TEST_F(Environments, AreListedByIdUntilDeleted) {
  call(&Stub::CreateEnvironment, "environment {" + kRoom + "}");
  const auto both = call(&Stub::ListEnvironments);
  ASSERT_EQ(both.summaries_size(), 2);
  EXPECT_EQ(both.summaries(0).id(), "room");
  EXPECT_EQ(both.summaries(1).id(), "yard");

  EXPECT_EQ(call(&Stub::DeleteEnvironment).revision().epoch(), epoch);

  EXPECT_EQ(call(&Stub::ListEnvironments).summaries_size(), 1);
  EXPECT_THAT(status_of(&Stub::DeleteEnvironment, ""), fails(grpc::NOT_FOUND));
}

TEST_F(Environments, CannotShareAnId) {
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, yard()), fails(grpc::ALREADY_EXISTS));
}

TEST_F(Environments, AreRefusedWithTheFieldAtFault) {
  const auto with = [](const std::string& more) { return "environment {" + kRoom + more + "} "; };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "environment: is required"},
      {R"(environment {id: "room"})", "bounds: is required"},
      {R"(environment {id: "No Good" bounds {max {x: 1 y: 1}}})", "id:"},
      {with("cell_size: 0"), "cell_size:"},
      {with("graph_spacing: nan"), "graph_spacing:"},
      {with("obstacles {" + kTriangle + "} obstacles {outline: [{}, {x: 1}]}"),
       "obstacles[1].outline:"},
      {with("obstacles {" + kTriangle + "kind: 99}"), "obstacles[0].kind: 99"},
      {with("") + R"(observers {id: "a"})", "observers[0].position: is required"},
      {with("") + R"(observers {id: "a" position {} range: -1})", "observers[0].range:"},
  };
  for (const auto& [request, message] : cases) {
    EXPECT_THAT(status_of(&Stub::CreateEnvironment, request),
                fails(grpc::INVALID_ARGUMENT, message));
  }
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, with("cell_size: 1e-5")),
              fails(grpc::RESOURCE_EXHAUSTED, "cell_size:"));
  EXPECT_EQ(call(&Stub::ListEnvironments).summaries_size(), 1);
}

TEST_F(Environments, AreCheckedByIdAndEpochInEveryCall) {
  call(&Stub::DeleteEnvironment);
  const auto reborn = call(&Stub::CreateEnvironment, yard()).summary().revision().epoch();
  ASSERT_GT(reborn, epoch);

  const auto check = [&](auto... methods) {
    for (const auto& [request, code] : std::vector<std::pair<std::string, grpc::StatusCode>>{
             {R"(environment_id: "")", grpc::INVALID_ARGUMENT},
             {R"(environment_id: "nowhere")", grpc::NOT_FOUND},
             {"epoch: " + std::to_string(epoch), grpc::FAILED_PRECONDITION}}) {
      const std::string& text = request;
      EXPECT_THAT(std::vector{status_of(methods, text)...}, testing::Each(fails(code))) << text;
    }
  };
  check(&Stub::GetEnvironment, &Stub::DeleteEnvironment, &Stub::UpdateObservers,
        &Stub::ListObservers, &Stub::PlanPath, &Stub::PlanPaths, &Stub::GetVisibility,
        &Stub::GetVisibilityPolygons, &Stub::GetVisibilityMap, &Stub::GetCorridorMap,
        &Stub::GetGraph, &Stub::RunTactics, &Stub::GetMinds, &Stub::GetProbabilityMap);
  call(&Stub::GetEnvironment, "epoch: " + std::to_string(reborn));
}

TEST_F(Observers, AreSetMovedAndRemovedAtOneRevision) {
  call(&Stub::UpdateObservers, R"(changes {set {id: "b" position {x: 5 y: 6}}})");

  const auto reply = call(&Stub::UpdateObservers, R"(changes {
    set {id: "a" position {x: 1 y: 2} heading_degrees: 30 fov_degrees: 60 range: 9 intensity: 0
         falloff: FALLOFF_QUADRATIC}
    move {id: "b" heading_degrees: 45}
    remove: "guard"})");

  EXPECT_EQ(reply.revision().change(), 3U);
  EXPECT_EQ(reply.revision().level_change(), 1U);
  EXPECT_THAT(call(&Stub::ListObservers).observers(),
              ElementsAre(is_message(R"(id: "a" position {x: 1 y: 2} heading_degrees: 30
                            fov_degrees: 60 range: 9 intensity: 0 falloff: FALLOFF_QUADRATIC)"),
                          is_message(R"(id: "b" position {x: 5 y: 6} heading_degrees: 45
                            fov_degrees: 360 intensity: 1 falloff: FALLOFF_NONE)")));
}

TEST_F(Observers, AreAllRemovedByClear) {
  call(&Stub::UpdateObservers, "changes {clear: true}");

  EXPECT_THAT(call(&Stub::ListObservers).observers(), IsEmpty());
}

TEST_F(Observers, InAWallAreToldWhereTheySeeFrom) {
  const auto reply = call(&Stub::UpdateObservers, R"(changes {
    set {id: "free" position {x: 5 y: 5}}
    move {id: "guard" position {x: 46 y: 30}}})");

  ASSERT_EQ(reply.moved_eyes_size(), 1);
  EXPECT_EQ(reply.moved_eyes(0).observer_id(), "guard");
  EXPECT_NEAR(reply.moved_eyes(0).eye().x(), 45, 0.1);
  const auto listed = call(&Stub::ListObservers);
  EXPECT_EQ(listed.observers(1).position().x(), 46);
  EXPECT_THAT(listed.moved_eyes(), ElementsAre(is_message(reply.moved_eyes(0).DebugString())));
}

TEST_F(Observers, StayAsTheyWereIfOneChangeIsBad) {
  const auto after_a_good_one = [&](const std::string& bad) {
    return status_of(&Stub::UpdateObservers, R"(changes {set {id: "a" position {}} )" + bad + "}");
  };
  for (const auto& [bad, field] : std::vector<std::pair<std::string, std::string>>{
           {R"(set {id: "b"})", "set[1].position: is required"},
           {R"(set {id: "b" position {} falloff: 7})", "set[1].falloff: 7"},
           {R"(set {id: "b" position {} range: inf})", "set[1].range: must be finite"},
           {R"(set {id: "b" position {} fov_degrees: 0})", "set[1].fov_degrees:"},
           {R"(set {id: "a" position {}})", "set[1].id:"},
           {R"(move {id: "guard" position {x: nan}})", "move[0].position"}}) {
    EXPECT_THAT(after_a_good_one(bad), fails(grpc::INVALID_ARGUMENT, "changes." + field));
  }
  EXPECT_THAT(after_a_good_one(R"(remove: "ghost")"), fails(grpc::NOT_FOUND, "changes.remove[0]"));

  EXPECT_EQ(call(&Stub::ListObservers).revision().change(), 1U);
}

}  // namespace
}  // namespace skulk::test
