#include "tests/service/crowded.hpp"

namespace skulk::test {
namespace {

using WatchedCrowd = Crowded;

TEST_F(WatchedCrowd, ComesAtOnceAndAfterEachStepOrChange) {
  Watching watch(*stub, kInHouse);
  EXPECT_THAT(watch.first.state(), is_message(""));
  EXPECT_EQ(watch.first.revision().epoch(), summary().revision().epoch());

  const v1::Member added = update(setting_walker("a", 4)).members().at(0);
  const v1::WatchCrowdResponse changed = watch.receive();
  const v1::StepCrowdResponse own = step(3);
  const v1::WatchCrowdResponse stepped = watch.receive();
  step(0);
  step(1);

  EXPECT_THAT(changed.members(), ElementsAre(is_message(added.DebugString())));
  EXPECT_THAT(changed.state().positions(), ElementsAre(3, 4));
  EXPECT_EQ(stepped.state().SerializeAsString(), own.state().SerializeAsString());
  EXPECT_THAT(stepped.members(), IsEmpty());
  EXPECT_THAT(stepped.events(), ElementsAre(arrival("a")));
  const v1::WatchCrowdResponse later = watch.receive();
  EXPECT_EQ(later.state().step(), 2);
  EXPECT_THAT(later.events(), IsEmpty());
}

TEST_F(WatchedCrowd, StartsWithEveryNameAndTheEventsAskedFor) {
  update(setting_walker("a", 4));
  step(3);

  const Watching from_now(*stub, kInHouse);
  const Watching from_the_start(*stub, kInHouse + "after_event: 0");

  EXPECT_THAT(from_now.first.members(), ElementsAre(member("a")));
  EXPECT_THAT(from_now.first.events(), IsEmpty());
  EXPECT_THAT(from_the_start.first.events(), ElementsAre(arrival("a")));
}

TEST_F(WatchedCrowd, NamesAHandleAgainOnlyWhenItPassesToAnother) {
  update(setting_agent("a", 3, 3, "handle: 1") + setting_agent("b", 3, 5, "handle: 2"));
  Watching watch(*stub, kInHouse);

  update("clear: true " + setting_agent("c", 3, 3, "handle: 1") +
         setting_agent("b", 3, 5, "handle: 2"));

  EXPECT_THAT(watch.receive().members(), ElementsAre(is_message("id: 'c' handle: 1")));
}

TEST_F(WatchedCrowd, AReaderThatFallsBehindSkipsStatesAndGetsEveryEvent) {
  constexpr int kBodies = 2000;
  constexpr int kSteps = 30;
  std::string bodies;
  for (int i = 0; i < kBodies; ++i) {
    bodies += "set_bodies {id: '" + std::to_string(i) +
              "' radius: 0 layer: LAYER_AIR position {x: " + std::to_string(12 + i * 0.003) +
              " y: 5}} ";
  }
  update(bodies);
  // Its window stays small, so the server's writes soon wait.
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  Stub slow(grpc::CreateCustomChannel("127.0.0.1:" + std::to_string(server->port()),
                                      grpc::InsecureChannelCredentials(), arguments));
  Watching watch(slow, kInHouse);

  for (int i = 0; i < kSteps; ++i) {
    update("set_agents {id: 'a' position {x: 3 y: " + std::to_string(3 + i % 2) +
           "} max_speed: 1 goal {x: 3 y: " + std::to_string(3 + i % 2) + "}}");
    step(0.1);
  }

  int messages = 0;
  std::uint64_t events = 0;
  for (std::uint64_t last_step = 0; last_step < kSteps && !HasFailure(); ++messages) {
    const v1::WatchCrowdResponse message = watch.receive();
    for (const v1::Event& event : message.events()) EXPECT_EQ(event.number(), ++events);
    last_step = message.state().step();
  }
  EXPECT_LT(messages, kSteps);
  EXPECT_EQ(events, kSteps);
}

TEST_F(WatchedCrowd, EndsWhenItsClientCancelsOrItsEnvironmentGoes) {
  Watching cancelled(*stub, kInHouse);
  Watching bereft(*stub, kInHouse);
  EXPECT_EQ(call(&Stub::GetStatus).streams(), 2);

  cancelled.cancel();
  EXPECT_TRUE(eventually([&] { return call(&Stub::GetStatus).streams() == 1; }));
  call(&Stub::DeleteEnvironment);
  EXPECT_THAT(bereft.finish(), fails(grpc::NOT_FOUND));
}

TEST_F(WatchedCrowd, NeverGoesOnInAnotherEpoch) {
  Watching watch(*stub, "environment_id: 'yard'");

  call(&Stub::DeleteEnvironment, "environment_id: 'yard'");
  call(&Stub::CreateEnvironment, room("yard"));

  EXPECT_THAT(watch.finish(), AnyOf(fails(grpc::NOT_FOUND), fails(grpc::FAILED_PRECONDITION)));
}

}  // namespace
}  // namespace skulk::test
