// The cluster's replicas stay up while PostgreSQL crashes, hangs or fails over.

#include <algorithm>
#include <atomic>
#include <list>

#include "client/sdk/client.hpp"
#include "tests/operations/cluster.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/levels.hpp"

namespace skulk::test {
namespace {

/// A game on the SDK that ticks its own clone of the hall, and waits out any outage.
class PatientGame {
 public:
  PatientGame(const sdk::Client& client, int number)
      : environment_(clone(client, number)),
        thread_([this](const std::stop_token& stop) { EXPECT_NO_THROW(play(stop)); }) {}

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] bool kept_its_epoch() const { return epoch_changes_ == 0; }
  void stop() { thread_.request_stop(); }

 private:
  static sdk::Environment clone(const sdk::Client& client, int number) {
    constexpr std::array kKinds{v1::DURABILITY_CHECKPOINTED, v1::DURABILITY_EPHEMERAL,
                                v1::DURABILITY_DURABLE};
    auto request = parse<v1::CloneEnvironmentRequest>("source_id: 'hall'");
    request.set_environment_id("game-" + std::to_string(number));
    request.mutable_retention()->set_durability(kKinds[number % kKinds.size()]);
    return client.clone_environment(request).environment;
  }

  void play(const std::stop_token& stop) {
    sdk::TickStream ticks = environment_.open_ticks();
    const std::uint64_t first_epoch = ticks.tick({}).revision().epoch();
    for (; !stop.stop_requested(); ++frames_) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      if (ticks.tick({}).revision().epoch() != first_epoch) ++epoch_changes_;
    }
  }

  sdk::Environment environment_;
  std::atomic<int> frames_ = 0;
  std::atomic<int> epoch_changes_ = 0;
  std::jthread thread_;
};

class Outages : public Cluster {
 protected:
  void await_lapsed_leases() {
    for (const int replica : {1, 2, 3}) {
      const Caller caller = at(replica);
      ASSERT_TRUE(eventually([&] { return !caller.call(&Stub::GetStatus).ready(); }));
    }
  }

  /// Waits until each replica has stored a new environment.
  void await_writes(const std::string& name) {
    for (const int replica : {1, 2, 3}) {
      const Caller caller = at(replica, name + std::to_string(replica));
      ASSERT_TRUE(eventually([&] { return caller.attempt(&Stub::CreateEnvironment, kHall).ok(); }));
    }
  }
};

TEST_F(Outages, AHundredMatchesKeepTheirEpochsWhenTheStoreCrashesOrHangs) {
  Caller(proxy, "hall").call(&Stub::CreateEnvironment, kHall);
  const sdk::Client client(proxy, {.retry_for = std::chrono::seconds(60)});
  std::list<PatientGame> games;
  for (int i = 0; i < 100; ++i) games.emplace_back(client, i);
  const auto let_them_play = [&] {
    std::vector<int> before;
    before.reserve(games.size());
    for (const PatientGame& game : games) before.push_back(game.frames());
    const auto has_played = [](const PatientGame& game, int then) {
      return game.frames() > then + 1;
    };
    EXPECT_TRUE(eventually([&] { return std::ranges::equal(games, before, has_played); }));
  };
  let_them_play();

  for (const auto& outage :
       {std::pair("stop store", "start store"), {"freeze store", "thaw store"}}) {
    order(outage.first);
    await_lapsed_leases();
    // For the proxy to notice, and to cut off the calls that wait for the store.
    // SKULK_TEST_EFFORT=15 makes this an outage of over 30 s.
    std::this_thread::sleep_for(std::chrono::seconds(seeds(2)));
    order(outage.second);
    let_them_play();
    EXPECT_EQ(std::ranges::count_if(games, &PatientGame::kept_its_epoch), 100) << outage.first;
  }
  for (PatientGame& game : games) game.stop();
}

TEST_F(Outages, ASlowOwnerKeepsItsEnvironmentAndADeadOneLosesIt) {
  const Caller slow = at(1, "slow");
  const std::string epoch =
      "epoch: " +
      std::to_string(slow.call(&Stub::CreateEnvironment, kHall).summary().revision().epoch());
  at(3, "orphan").call(&Stub::CreateEnvironment, kHall);
  order("stop store");
  order("kill 3");
  order("freeze 1");
  const Caller heir = at(2, "orphan");
  ASSERT_TRUE(eventually([&] { return !heir.call(&Stub::GetStatus).ready(); }));
  order("start store");

  // As when the proxy has seen only replica 2 come back.
  const Caller misrouted = at(2, "slow");
  const auto recovering = fails(grpc::UNAVAILABLE, "the cluster is recovering");
  for (const std::string& request : {epoch, std::string()}) {
    ASSERT_TRUE(eventually([&] {
      return testing::Value(misrouted.attempt(&Stub::GetEnvironment, request), recovering);
    }));
  }
  order("thaw 1");

  EXPECT_TRUE(eventually([&] { return heir.attempt(&Stub::GetEnvironment).ok(); }));
  slow.call(&Stub::GetEnvironment, epoch);
}

TEST_F(Outages, ReplicasFindTheServerThatTakesWritesAndLogEachNewCause) {
  const auto has_logged = [&](const std::string& text) {
    return eventually([&] { return log_of(1).find(text) != std::string::npos; });
  };
  order("start standby");
  order("stop store");
  EXPECT_TRUE(has_logged("session is read-only"));
  order("start store");
  await_writes("restarted-");

  order("demote store");
  // Which comes first is a race: a refused write, or the server's notice that it is read-only.
  EXPECT_TRUE(eventually([&] {
    return testing::Value(
        log_of(1), testing::ContainsRegex("in a read-only transaction|read-only; connection"));
  }));
  order("promote standby");
  await_writes("promoted-");
  // Only the promoted server has the source, so this fails on a connection to the demoted one.
  at(2, "copy").call(&Stub::CloneEnvironment, "source_id: 'promoted-1'");
}

}  // namespace
}  // namespace skulk::test
