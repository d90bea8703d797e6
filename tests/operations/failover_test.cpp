#include <algorithm>
#include <atomic>
#include <list>

#include "client/sdk/client.hpp"
#include "tests/operations/cluster.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

/// A game server on the SDK. Each frame adds a door and moves the guard, and then it checks, on its
/// stream and by a call that is routed anew, that the world has all that was acknowledged.
class Player {
 public:
  Player(const std::string& proxy, const std::string& id, bool durable)
      : environment_(enter(sdk::Client(proxy), id, durable)),
        thread_([this](const std::stop_token& stop) { EXPECT_NO_THROW(play(stop)); }) {}

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] bool restored() const { return environment_.restores() > 0; }

  /// Returns the longest that a frame took, in seconds.
  double finish() {
    thread_ = {};
    return longest_.count();
  }

 private:
  static sdk::Environment enter(const sdk::Client& client, const std::string& id, bool durable) {
    if (!durable) return client.clone_environment("hall", id).environment;
    auto request = parse<v1::CreateEnvironmentRequest>(kHall);
    request.mutable_environment()->set_id(id);
    return client.create_environment(request).environment;
  }

  void play(const std::stop_token& stop) {
    sdk::TickStream ticks = environment_.open_ticks();
    for (; !stop.stop_requested() && !testing::Test::HasFailure(); ++frames_) {
      const auto start = std::chrono::steady_clock::now();
      const int x = 2 + 3 * (frames_ % 5);
      const v1::TickResponse reply = ticks.tick(parse<v1::TickRequest>(
          "level_changes {expected_level_change: " + std::to_string(frames_ + 1) + " " +
          adding_door(frames_) + "} observer_changes {" + moving_guard(x) +
          "} visibility_points {y: 1 x: " + std::to_string(x) + "}"));
      EXPECT_THAT(reply.errors(), testing::IsEmpty());
      EXPECT_EQ(reply.visibility().at(0).visibility(), 1);
      EXPECT_FALSE(reply.revision().observers_in_doubt());

      EXPECT_EQ(environment_.get().summary().door_count(), frames_ + 1);
      EXPECT_EQ(environment_.list_observers().observers().at(0).position().x(), x);
      longest_ = std::max<sdk::Seconds>(longest_, std::chrono::steady_clock::now() - start);
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }

  sdk::Environment environment_;
  std::atomic<int> frames_ = 0;
  sdk::Seconds longest_{};
  std::jthread thread_;
};

TEST_F(Cluster, GamesGoOnWithinFiveSecondsWhileReplicasDieAndReturn) {
  Caller(proxy, "hall").call(&Stub::CreateEnvironment, kHall);
  std::list<Player> players;
  for (int i = 0; i < 8; ++i) players.emplace_back(proxy, "game-" + std::to_string(i), i % 2 == 0);

  for (const char* command : {"kill 1", "start 1", "stop 2", "start 2", "freeze 3", "thaw 3"}) {
    SCOPED_TRACE(command);
    order(command);
    std::vector<int> before;
    for (const Player& player : players) before.push_back(player.frames());
    // Enough frames for the proxy to notice.
    const auto has_played = [](const Player& player, int then) {
      return player.frames() > then + 12;
    };
    ASSERT_TRUE(eventually(
        [&] { return HasFailure() || std::ranges::equal(players, before, has_played); }));
    ASSERT_FALSE(HasFailure());
  }
  double longest = 0;
  for (Player& player : players) {
    longest = std::max(longest, player.finish());
    EXPECT_TRUE(player.restored()) << "every replica has been away";
  }
  EXPECT_LT(longest, 5);
  std::cout << "The longest frame took " << longest << " s.\n";
}

}  // namespace
}  // namespace skulk::test
