#include <future>
#include <thread>

#include "tests/client/recovery.hpp"
#include "tests/e2e/restartable.hpp"

namespace skulk::test {
namespace {

/// A durable kRoom in a `skulkd` that is killed.
class SdkAfterACrash : public testing::Test {
 protected:
  [[nodiscard]] sdk::Environment open(const sdk::ClientOptions& options = kPatient) const {
    return sdk::Client(daemon.address(), options).open_environment("room");
  }

  [[nodiscard]] bool in_doubt() const {
    return open().get().summary().revision().observers_in_doubt();
  }

  /// Waits until `room` is connected again, so that a short retry time is not spent on that.
  static grpc::StatusCode code_once_connected(const sdk::Environment& room) {
    grpc::StatusCode code = grpc::UNAVAILABLE;
    while (code == grpc::UNAVAILABLE) code = code_of([&] { return room.get_visibility({}); });
    return code;
  }

  RestartableDaemon daemon;
  const sdk::Environment maker = sdk::Client(daemon.address(), kPatient)
                                     .create_environment(room_with(v1::DURABILITY_DURABLE))
                                     .environment;
};

TEST_F(SdkAfterACrash, SendsItsObserversAgainAndConfirmsThem) {
  maker.update_observers(observer_changes(
      R"({"remove": ["guard"], "set": [{"id": "dog", "position": {"x": 2, "y": 2}}]})"));
  maker.update_observers(move_to("dog", 3));
  daemon.crash_and_start();
  ASSERT_TRUE(in_doubt());

  EXPECT_THAT(roster_of(maker), testing::ElementsAre("dog@3"));
  EXPECT_FALSE(in_doubt());
}

TEST_F(SdkAfterACrash, LeavesTheObserversOfOtherClients) {
  const sdk::Environment other = open();
  other.update_observers(observer_changes(R"({"set": [{"id": "dog", "position": {"x": 2}}]})"));
  maker.update_observers(move_to("guard", 3));
  daemon.crash_and_start();

  EXPECT_THAT(roster_of(other), testing::Contains("dog@2"));
  EXPECT_THAT(roster_of(maker), testing::ElementsAre("dog@2", "guard@3"));
}

TEST_F(SdkAfterACrash, DoesNotVouchForAnotherWriter) {
  open().update_observers(observer_changes(R"({"set": [{"id": "dog", "position": {"x": 2}}]})"));
  maker.update_observers(move_to("guard", 3));
  daemon.crash_and_start();

  EXPECT_THAT(roster_of(maker), testing::Contains("guard@3"));
  EXPECT_TRUE(in_doubt());
}

TEST_F(SdkAfterACrash, MovesAgainAnObserverThatItDidNotSet) {
  const sdk::Environment mover = open();
  mover.update_observers(move_to("guard", 7));
  daemon.crash_and_start();

  EXPECT_THAT(roster_of(mover), testing::ElementsAre("guard@7"));
  EXPECT_FALSE(in_doubt());
}

TEST_F(SdkAfterACrash, DoesNotConfirmAWorldThatLacksAGuardWhichItKnows) {
  const sdk::Environment mover = open({.retry_for = 200ms});
  mover.update_observers(move_to("guard", 7));
  daemon.crash_and_start();
  open().update_observers(observer_changes(R"({"remove": ["guard"]})"));

  EXPECT_EQ(code_once_connected(mover), grpc::FAILED_PRECONDITION);
  EXPECT_TRUE(in_doubt());
}

TEST_F(SdkAfterACrash, AnswersAReaderOnlyOnceSomeoneHasConfirmed) {
  const sdk::Environment hasty = open({.retry_for = 200ms});
  const sdk::Environment patient = open();
  maker.update_observers(move_to("guard", 9));
  daemon.crash_and_start();
  auto roster = std::async(std::launch::async, roster_of, patient);

  EXPECT_EQ(code_once_connected(hasty), grpc::FAILED_PRECONDITION);
  EXPECT_EQ(roster.wait_for(0s), std::future_status::timeout);
  std::ignore = maker.get();

  EXPECT_THAT(roster.get(), testing::ElementsAre("guard@9"));
  EXPECT_THAT(roster_of(hasty), testing::ElementsAre("guard@9"));
}

TEST_F(SdkAfterACrash, DoesNotTurnTheDoubtOfACloneIntoCertainty) {
  maker.update_observers(move_to("guard", 9));
  daemon.crash_and_start();
  const auto [clone, reply] =
      sdk::Client(daemon.address(), kPatient).clone_environment("room", "b");
  ASSERT_TRUE(reply.summary().revision().observers_in_doubt());
  daemon.crash_and_start();

  EXPECT_TRUE(clone.list_observers().revision().observers_in_doubt());
}

TEST_F(SdkAfterACrash, NoticesAServerThatHasFallenSilent) {
  const sdk::Environment room = open({.retry_for = 0s, .keepalive = 1s});
  daemon.signal(SIGSTOP);

  EXPECT_EQ(code_of([&] { return room.get(); }), grpc::UNAVAILABLE);
}

TEST_F(SdkAfterACrash, DoesNotTakeItsOwnIdlenessForOne) {
  sdk::TickStream ticks = open({.retry_for = 0s}).open_ticks();
  ASSERT_EQ(ticks.tick({}).errors_size(), 0);

  std::this_thread::sleep_for(2.3 * sdk::ClientOptions().keepalive);

  EXPECT_EQ(code_of([&] { return ticks.tick({}); }), grpc::OK);
}

}  // namespace
}  // namespace skulk::test
