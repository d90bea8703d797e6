#include <csignal>

#include "tests/operations/caller.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {
namespace {

/// A data directory on a file system of 2 MB, which is mounted in a namespace of the test's own.
class SmallDisk : public testing::Test {
 protected:
  void SetUp() override {
    if (holder_.read_line().empty()) GTEST_SKIP() << "cannot mount: " << holder_.finish().err;
  }

  [[nodiscard]] Daemon start() const {
    return Daemon("cpu", {"--data-dir", folder_.path()},
                  {"nsenter", "--target", std::to_string(holder_.id()), "--user", "--mount",
                   "--preserve-credentials"});
  }

  /// The path of a file on the disk, from outside the namespace.
  [[nodiscard]] std::string path(const std::string& name) const {
    return "/proc/" + std::to_string(holder_.id()) + "/root" + folder_.path(name);
  }

  void fill() const { std::ofstream(path("ballast")) << std::string(2 << 20, 'x'); }

  void store_the_hall_and_stop() const {
    Daemon daemon = start();
    Caller(daemon.address(), "hall").call(&Stub::CreateEnvironment, kHall);
    daemon.process().signal(SIGTERM);
    ASSERT_EQ(daemon.process().wait().status, 0);
  }

 private:
  Scratch folder_;
  Process holder_{{"unshare", "--map-root-user", "--mount", "sh", "-c",
                   "mount -t tmpfs -o size=2m none \"$0\" && echo mounted && cat", folder_.path()}};
};

TEST_F(SmallDisk, AServerStartsOnAFullDiskAndWritesOnceThereIsRoom) {
  store_the_hall_and_stop();
  fill();

  const Daemon daemon = start();

  const Caller hall(daemon.address(), "hall");
  EXPECT_EQ(hall.guard_x(), 1);
  EXPECT_THAT(hall.attempt(&Stub::UpdateLevel, as_changes(adding_door(1))),
              fails(grpc::UNAVAILABLE, "the store has failed: database or disk is full"));
  std::filesystem::remove(path("ballast"));
  hall.call(&Stub::UpdateLevel, as_changes(adding_door(1)));
}

TEST_F(SmallDisk, AServerThatHasNoRoomToStartSaysThatTheDiskIsFull) {
  store_the_hall_and_stop();
  std::filesystem::remove(path("skulk.sqlite-shm"));  // As after a backup was restored.
  fill();

  EXPECT_THAT([&] { std::ignore = start().address(); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("The disk is full")));
}

}  // namespace
}  // namespace skulk::test
