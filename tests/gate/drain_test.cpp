#include <filesystem>

#include "tests/gate/gated.hpp"

namespace skulk::test {
namespace {

class Drain : public Stalled {
 protected:
  void TearDown() override {
    release();
    drained = {};
    Stalled::TearDown();
  }

  /// Returns once the server refuses calls.
  void begin_drain(int seconds) {
    drained = std::async(std::launch::async,
                         [this, seconds] { return server->drain(std::chrono::seconds(seconds)); });
    ASSERT_TRUE(eventually(
        [&] { return status_of(&Stub::ListEnvironments, "").error_code() == grpc::UNAVAILABLE; }));
  }

  const testing::Matcher<grpc::Status> is_told_to_reconnect =
      fails(grpc::UNAVAILABLE, "the server is stopping");
  std::future<bool> drained;
};

TEST_F(Drain, TurnsNotReadyAndLetsCallsInFlightFinish) {
  start_with_yard();
  stall_a_call();

  begin_drain(200);

  EXPECT_EQ(get("/readyz").status, 503);
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_EQ(health_of(connect()), "NOT_SERVING");
  EXPECT_EQ(health_of(connect(), "skulk.v1.Skulk"), "NOT_SERVING");
  EXPECT_FALSE(call(&Stub::GetStatus).ready());
  EXPECT_THAT(Frames(*stub).finish_with(kYardFrame), is_told_to_reconnect);
  release();
  expect_ok(stalled_call.get());
  EXPECT_TRUE(drained.get());
}

TEST_F(Drain, EndsIdleStreamsAtOnceAndABusyOneAfterItsFrame) {
  start_with_yard();
  Frames silent(*stub);
  Frames idle(*stub);
  Frames busy(*stub);
  idle.exchange(kYardFrame);
  stall([&] { busy.send(parse<v1::TickRequest>(kYardFrame + "frame: 1 observer_" + kMoveGuard)); });
  busy.send(parse<v1::TickRequest>("frame: 2"));
  ASSERT_TRUE(eventually([&] { return metric("skulk_streams") == 3; }));

  begin_drain(200);

  EXPECT_TRUE(eventually([&] { return metric("skulk_streams") == 1; }));
  EXPECT_THAT(silent.finish(), is_told_to_reconnect);
  EXPECT_THAT(idle.finish(), is_told_to_reconnect);
  release();
  EXPECT_EQ(busy.receive().frame(), 1);
  EXPECT_THAT(busy.finish(), is_told_to_reconnect);
  EXPECT_EQ(busy.rest.size(), 0);
  EXPECT_TRUE(drained.get());
}

TEST_F(Drain, EndsAHalfClosedStreamThatWaitsForDeferrableQueries) {
  start_with_yard();
  Frames frames(*stub);
  // The query needs a map of its own, and so it hangs.
  stall([&] {
    frames.exchange(kYardFrame + "deferrable_queries {id: 'later' sight_radius: 1.3 " + kCrossing +
                    "}");
  });
  frames.half_close();
  call(&Stub::ListObservers);  // Follows the half-close on the connection.

  begin_drain(200);

  EXPECT_THAT(frames.finish(), is_told_to_reconnect);
}

TEST_F(Drain, CutsOffAClientThatDoesNotRead) {
  start_with_yard();
  grpc::ClientContext context;
  const auto reader =
      stub->GetVisibilityMap(&context, request_from<v1::GetVisibilityMapRequest>(""));
  reader->WaitForInitialMetadata();

  std::ignore = server->drain({});

  EXPECT_THAT(log(), HasSubstr("the drain is over"));
  for (v1::GetVisibilityMapResponse part; reader->Read(&part);) {
  }
  EXPECT_THAT(reader->Finish(), fails(grpc::UNAVAILABLE));
}

TEST_F(Drain, CancelsWhatOutlastsItAndGivesUpOnWhatIsStuck) {
  options.limits.running_calls = 1;
  start_with_yard();
  stall_a_call();
  waiting_calls.push_back(in_background(&Stub::ListObservers, ""));
  ASSERT_TRUE(eventually([&] { return metric("skulk_queued_calls") == 1; }));

  EXPECT_FALSE(server->drain({}));

  EXPECT_THAT(waiting_calls[0].get(), is_told_to_reconnect);
}

TEST_F(Drain, StoresWhatWasAcknowledgedThoughACallIsStuck) {
  options.store.data_dir = scratch.path("data");
  start_with_yard();
  call(&Stub::UpdateObservers, R"(changes {move {id: "guard" position {x: 30 y: 90}}})");
  stall_a_call();

  EXPECT_FALSE(server->drain({}));

  // What a process that ended here would leave.
  std::filesystem::copy(scratch.path("data"), scratch.path("left"));
  release();
  stalled_call.wait();
  options.store.data_dir = scratch.path("left");
  start();
  EXPECT_EQ(call(&Stub::ListObservers).observers().at(0).position().x(), 30);
}

}  // namespace
}  // namespace skulk::test
