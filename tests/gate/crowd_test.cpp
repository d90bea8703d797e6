#include "tests/gate/gated.hpp"
#include "tests/service/watching.hpp"

namespace skulk::test {
namespace {

/// Its first step has to draw a map, of the sight of one guard among two.
const std::string kWaryAgent =
    setting_agent("wary", 10, 10, "goal {x: 30 y: 80} hide_from {observer_ids: 'guard'}");

class GatedCrowd : public Stalled {
 protected:
  void update(const std::string& changes, const std::string& fields = "") {
    call(&Stub::UpdateCrowd, "changes {" + changes + "} " + fields);
  }

  void add_second_guard() {
    call(&Stub::UpdateObservers, "changes {set {id: 'other' position {x: 20 y: 50} range: 9}}");
  }
};

TEST_F(GatedCrowd, CountsAgentsAndSteps) {
  start_with_yard();
  call(&Stub::CloneEnvironment, "environment_id: 'match' source_id: 'yard'");
  update(setting_agent("a", 5, 5) + "set_bodies {id: 'b' position {} radius: 1}");
  update(setting_agent("a", 5, 5), "environment_id: 'match'");
  call(&Stub::StepCrowd, "seconds: 1");
  call(&Stub::StepCrowd);
  Frames(*stub).exchange(kYardFrame + "step_seconds: 0.1");

  EXPECT_EQ(metric("skulk_agents"), 3);
  EXPECT_EQ(metric("skulk_crowd_step_seconds_count"), 2);
  call(&Stub::DeleteEnvironment);
  EXPECT_EQ(metric("skulk_agents"), 1);
}

TEST_F(GatedCrowd, StepsWhileAChangeToItsEnvironmentHangs) {
  start_with_yard();
  update(setting_agent("a", 5, 5, "goal {x: 9 y: 5}"));
  call(&Stub::StepCrowd, "seconds: 0.001");  // It draws the map for the agent's size.
  stall_a_call();

  EXPECT_GT(call(&Stub::StepCrowd, "seconds: 1").state().positions().at(0), 6);
  EXPECT_EQ(Frames(*stub).exchange(kYardFrame + "step_seconds: 1").crowd_state().step(), 3);
}

TEST_F(GatedCrowd, AStepThatHangsHoldsUpNothingElseAndItsTimeIsDropped) {
  options.limits.running_calls = 1;
  start_with_yard();
  add_second_guard();
  const std::string match = "environment_id: 'match'";
  call(&Stub::CloneEnvironment, match + " source_id: 'yard'");
  call(&Stub::PlanPath, "query {" + kCrossing + "}");  // It draws the map for that radius.
  Watching watch(*stub, kYardFrame);
  stall([&] { update("settings {steps_per_second: 100} " + kWaryAgent); });

  EXPECT_EQ(call(&Stub::PlanPath, "query {" + kCrossing + "}").path().status(),
            v1::PATH_STATUS_FOUND);
  update("settings {steps_per_second: 100}", match);
  EXPECT_TRUE(eventually([&] { return call(&Stub::StepCrowd, match).state().step() >= 20; }));
  call(&Stub::DeleteEnvironment, match);
  const double dropped_before = metric("skulk_crowd_dropped_steps_total");
  release();

  EXPECT_TRUE(
      eventually([&] { return metric("skulk_crowd_dropped_steps_total") >= dropped_before + 18; }));
  const v1::CrowdState state = call(&Stub::StepCrowd).state();
  EXPECT_NEAR(state.time(), state.step() / 100.0, 1e-9);
}

TEST_F(GatedCrowd, TheServerStopsSteppingACrowdThatIsDeleted) {
  start_with_yard();
  const std::string match = "environment_id: 'match'";
  call(&Stub::CloneEnvironment, match + " source_id: 'yard'");
  update("settings {steps_per_second: 240}");
  ASSERT_TRUE(eventually([&] { return metric("skulk_crowd_step_seconds_count") > 0; }));

  call(&Stub::DeleteEnvironment);
  const double at_deletion = metric("skulk_crowd_step_seconds_count");
  update("settings {steps_per_second: 240}", match);
  EXPECT_TRUE(eventually([&] { return call(&Stub::StepCrowd, match).state().step() >= 10; }));
  update("settings {}", match);

  // One step may have been under way.
  EXPECT_LE(metric("skulk_crowd_step_seconds_count") - at_deletion,
            call(&Stub::StepCrowd, match).state().step() + 1);
}

TEST_F(GatedCrowd, AWatchIsAStreamThatADrainEndsAtOnce) {
  options.limits.streams = 1;
  start_with_yard();
  update("settings {steps_per_second: 60}");
  Watching watch(*stub, kYardFrame);
  EXPECT_THAT(status_of(&Stub::WatchCrowd, ""),
              fails(grpc::RESOURCE_EXHAUSTED, "the server is at its limit of 1 open streams"));

  EXPECT_TRUE(server->drain(std::chrono::minutes(1)));

  EXPECT_THAT(log(), Not(HasSubstr("the drain is over")));
  EXPECT_THAT(watch.finish(), fails(grpc::UNAVAILABLE, "the server is stopping"));
}

}  // namespace
}  // namespace skulk::test
