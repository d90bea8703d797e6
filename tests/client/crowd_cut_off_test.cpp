// A crowd's steps and events across a broken connection.

#include <gmock/gmock.h>

#include <chrono>
#include <future>

#include "tests/client/relay.hpp"
#include "tests/client/sdk_crowd.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

/// `remote` reaches the room over a connection that can fail while the server lives.
class SdkCrowdCutOff : public SdkCrowd {
 protected:
  SdkCrowdCutOff() { room.update_crowd(crowd_changes(kWalkers)); }

  /// Lets `call` act on the server, and cuts the connection before its reply gets through.
  template <class Call>
  auto with_reply_lost(const Call& call) {
    const std::uint64_t steps = room.step_crowd(0).state().step();
    relay.lose_replies();
    auto reply = std::async(std::launch::async, call);
    EXPECT_TRUE(eventually([&] { return room.step_crowd(0).state().step() > steps; }));
    relay.cut();
    return reply.get();
  }

  Relay relay{daemon.address()};
  const sdk::Environment remote =
      sdk::Client(relay.address(), {.retry_for = 60s, .keepalive = sdk::kNoTimeout})
          .open_environment("room");
};

TEST_F(SdkCrowdCutOff, TakesAStepOnceAndGetsItsEvents) {
  const v1::StepCrowdResponse reply = with_reply_lost([&] { return remote.step_crowd(3); });

  EXPECT_NEAR(reply.state().time(), 3, 1e-6);
  EXPECT_THAT(arrivals_in(reply), ElementsAre("near"));
}

TEST_F(SdkCrowdCutOff, LosesAndDoublesNoEventOfATickStream) {
  sdk::TickStream ticks = remote.open_ticks();
  const v1::TickResponse first = with_reply_lost([&] { return ticks.tick(stepping(3)); });
  room.step_crowd(8);
  const v1::TickResponse second = with_reply_lost([&] { return ticks.tick(stepping(1)); });

  EXPECT_THAT(arrivals_in(first), ElementsAre("near"));
  EXPECT_THAT(arrivals_in(second), ElementsAre("far")) << "in another client's step";
  EXPECT_THAT(arrivals_in(ticks.tick(stepping(1))), IsEmpty());
  EXPECT_NEAR(room.step_crowd(0).state().time(), 13, 1e-6);
}

TEST_F(SdkCrowdCutOff, LosesAndDoublesNoEventOfAWatch) {
  Words arrivals;
  const auto watcher = [&](const v1::WatchCrowdResponse& message) {
    for (const std::string& id : arrivals_in(message)) arrivals.push_back(id);
    const std::uint64_t steps = room.step_crowd(0).state().step();
    if (steps == 0) room.step_crowd(3);
    if (steps == 1 && message.state().step() == 1) {
      relay.lose_replies();
      room.step_crowd(8);
      relay.cut();
    }
    return message.state().step() < 2;
  };
  remote.watch_crowd(watcher, {}, {.timeout = 60s});

  EXPECT_THAT(arrivals, ElementsAre("near", "far"));
}

}  // namespace
}  // namespace skulk::test
