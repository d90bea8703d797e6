#include <gmock/gmock.h>

#include "tests/client/served_room.hpp"

namespace skulk::test {
namespace {

using namespace std::chrono_literals;

/// The parameter says whether the stream goes through a port, which buffers, or stays in-process,
/// which does not.
class SdkTicks : public ServedRoom, public testing::WithParamInterface<bool> {
 protected:
  [[nodiscard]] sdk::TickStream open(const sdk::CallOptions& options = {}) const {
    return (GetParam() ? sdk::Client(address(), {.retry_for = 100ms}).open_environment("room")
                       : room)
        .open_ticks(options);
  }

  /// Moves the guard to (x, 5), and asks about (9, 5).
  static v1::TickRequest frame(std::uint64_t number, double x = 1) {
    auto request = from_json<v1::TickRequest>(R"({
        "observer_changes": {"move": [{"id": "guard", "position": {"y": 5}}]},
        "visibility_points": [{"x": 9, "y": 5}]})");
    request.set_frame(number);
    request.mutable_observer_changes()->mutable_move(0)->mutable_position()->set_x(x);
    return request;
  }
};

TEST_P(SdkTicks, AnswersEachFrameAfterItsChanges) {
  sdk::TickStream ticks = open();

  EXPECT_EQ(ticks.tick(frame(1, 8)).visibility(0).visibility(), 1);
  EXPECT_EQ(ticks.tick(frame(2, 2)).visibility(0).visibility(), 0);
}

TEST_P(SdkTicks, KeepsTheOrderOfFramesSentAhead) {
  sdk::TickStream ticks = open();
  for (std::uint64_t i = 0; i < sdk::TickStream::kMaxUnreadReplies; ++i) ticks.send(frame(i));
  for (std::uint64_t i = 0; i < sdk::TickStream::kMaxUnreadReplies; ++i) {
    ASSERT_EQ(ticks.receive().frame(), i);
  }
}

TEST_P(SdkTicks, CanBePolledWithoutWaiting) {
  sdk::TickStream ticks = open();
  EXPECT_FALSE(ticks.try_receive(10ms));

  ticks.send(frame(7));
  std::optional<v1::TickResponse> reply;
  while (!reply) reply = ticks.try_receive();

  EXPECT_EQ(reply->frame(), 7);
}

TEST_P(SdkTicks, StaysOpenAfterABadItem) {
  sdk::TickStream ticks = open();
  v1::TickRequest bad = frame(1);
  bad.mutable_observer_changes()->add_remove("no one");

  EXPECT_EQ(ticks.tick(bad).errors_size(), 1);
  EXPECT_EQ(ticks.tick(frame(2)).errors_size(), 0);
}

TEST_P(SdkTicks, HasAppliedEveryFrameOnceClosed) {
  sdk::TickStream ticks = open();
  for (int i = 1; i <= 20; ++i) ticks.send(frame(i, i / 10.0));

  ticks.close();

  EXPECT_EQ(room.list_observers().observers(0).position().x(), 2);
  EXPECT_EQ(code_of([&] { ticks.send(frame(21)); }), grpc::FAILED_PRECONDITION);
}

TEST_P(SdkTicks, EndsAtATimeoutSoThatNoLateReplyIsMistaken) {
  sdk::TickStream ticks = open({.timeout = 20ms});

  EXPECT_EQ(code_of([&] { return ticks.receive(); }), grpc::DEADLINE_EXCEEDED);
  EXPECT_EQ(code_of([&] { return ticks.tick(frame(1)); }), grpc::DEADLINE_EXCEEDED);
}

TEST_P(SdkTicks, EndsAtAStopRequest) {
  std::stop_source stop;
  sdk::TickStream ticks = open({.stop = stop.get_token()});
  ASSERT_EQ(ticks.tick(frame(1)).frame(), 1);

  stop.request_stop();

  EXPECT_EQ(code_of([&] { return ticks.receive(); }), grpc::CANCELLED);
}

TEST_P(SdkTicks, ThrowsOnceTheServerHasGone) {
  sdk::TickStream ticks = open();
  ASSERT_EQ(ticks.tick(frame(1)).frame(), 1);

  server.shutdown();

  EXPECT_EQ(code_of([&] { return ticks.tick(frame(2)); }), grpc::UNAVAILABLE);
}

INSTANTIATE_TEST_SUITE_P(, SdkTicks, testing::Bool(),
                         [](const auto& test) { return test.param ? "OverAPort" : "InProcess"; });

}  // namespace
}  // namespace skulk::test
