#include <csignal>

#include "tests/e2e/restartable.hpp"
#include "tests/viewer/viewing.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;

class Attached : public Viewing {
 protected:
  void SetUp() override {
    ASSERT_THAT(daemon.skulk({"env", "create", yard}), prints("yard"));
    ASSERT_NO_FATAL_FAILURE(open({"--server", daemon.address(), "--env", "yard"}));
    ASSERT_TRUE(shows(at(8, 26), draw::kFullSight));
  }

  [[nodiscard]] v1::ListObserversResponse observers() const {
    return reply<v1::ListObserversResponse>(
        daemon.skulk({"observers", "list", "--env", "yard", "--json"}));
  }

  void move_guard_south() const {
    ASSERT_THAT(
        daemon.skulk({"observers", "set", "--env", "yard", "guard", "--at", "5,6", "--range", "5"}),
        prints(""));
  }

  RestartableDaemon daemon;
};

TEST_F(Attached, ItChangesNothingUntilEditingIsSwitchedOn) {
  const std::string before = observers().DebugString();
  screen.drag(at(5, 25), at(14, 20));  // These two pan, there and back.
  screen.drag(at(14, 20), at(5, 25));
  screen.click(at(30, 14));
  for (const char* key : {"Delete", "space", "period", "ctrl+z", "ctrl+r", "4"}) screen.key(key);
  screen.click(at(10, 10));
  screen.key("3");
  screen.drag(at(3, 15), at(37, 15));
  EXPECT_TRUE(says(HasSubstr(kStraightPath)));
  EXPECT_EQ(save().observers_size(), 1);
  EXPECT_EQ(observers().DebugString(), before);

  screen.key("ctrl+e");
  screen.key("1");
  screen.drag(at(5, 25), at(14, 20));
  quit();
  EXPECT_THAT(observers().observers(0).position(), LiesAt(14, 20));
}

TEST_F(Attached, ItFollowsWhatOthersChange) {
  move_guard_south();
  EXPECT_TRUE(shows(at(8, 7), draw::kFullSight));
  EXPECT_TRUE(shows(at(8, 26), draw::kFloor));
}

TEST_F(Attached, ALostServerIsShownAndReconnected) {
  daemon.crash();
  EXPECT_TRUE(says(HasSubstr("The server is lost")));
  EXPECT_TRUE(shows({726, 8}, draw::kSeenRed));
  daemon.start();
  move_guard_south();
  EXPECT_TRUE(shows(at(8, 7), draw::kFullSight));
  EXPECT_TRUE(says(testing::Not(HasSubstr("lost"))));
}

TEST_F(Attached, DrawingGoesOnWhileTheServerIsSilent) {
  daemon.signal(SIGSTOP);
  screen.drag(at(20, 10), at(10, 10));
  EXPECT_TRUE(shows(at(20, 5), draw::kWallGrey));
  quit();
}

TEST_F(Attached, AnUnknownEnvironmentIsRefused) {
  EXPECT_THAT(Process(command({"--server", daemon.address(), "--env", "moor"})).finish(),
              fails(2, "moor"));
}

}  // namespace
}  // namespace skulk::test
