#include <future>

#include "tests/service/crowded.hpp"

namespace skulk::test {
namespace {

/// A house whose crowd takes long over a step.
class SlowCrowd : public Crowded {
 protected:
  void fill(int agents) {
    std::string crowd;
    for (int i = 0; i < agents; ++i) crowd += setting_walker(std::to_string(i), 1 + i % 8);
    update(crowd);
  }

  /// Starts a step, and returns once it has moved the clock.
  std::future<grpc::Status> begin_step(grpc::ClientContext& context) {
    auto stepping = std::async(std::launch::async, [&] {
      v1::StepCrowdResponse reply;
      return stub->StepCrowd(
          &context, request_from<v1::StepCrowdRequest>("seconds: 10 request_id: 'once'"), &reply);
    });
    while (call(&Stub::ListObservers).revision().time() == 0) std::this_thread::yield();
    return stepping;
  }
};

TEST_F(SlowCrowd, AStepThatIsCancelledAndSentAgainEndsAsAnUnbrokenOne) {
  fill(100);
  call(&Stub::CloneEnvironment, "environment_id: 'twin' source_id: 'house'");
  grpc::ClientContext context;
  auto stepping = begin_step(context);
  context.TryCancel();
  stepping.wait();

  const v1::StepCrowdResponse again = step(10, "request_id: 'once'");
  const v1::StepCrowdResponse unbroken = step(10, "environment_id: 'twin'");

  EXPECT_EQ(again.state().step(), 1);
  EXPECT_EQ(again.state().SerializeAsString(), unbroken.state().SerializeAsString());
  EXPECT_EQ(again.events_size(), unbroken.events_size());
}

TEST_F(SlowCrowd, AStepEndsWhenItsEnvironmentIsDeleted) {
  fill(3000);
  grpc::ClientContext context;
  auto stepping = begin_step(context);

  call(&Stub::DeleteEnvironment);

  EXPECT_THAT(stepping.get(), fails(grpc::UNAVAILABLE, "environment 'house' has just left"));
}

}  // namespace
}  // namespace skulk::test
