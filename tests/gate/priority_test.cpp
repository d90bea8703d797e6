#include "server/engine/core/priority.hpp"

#include <filesystem>
#include <fstream>
#include <thread>

#include "tests/gate/gated.hpp"

namespace skulk::test {
namespace {

/// The most processor time that any living thread with a low priority has used.
std::chrono::nanoseconds busiest_low_priority_thread() {
  std::int64_t most = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    if (getpriority(PRIO_PROCESS, std::stoi(thread.path().filename())) < kLowPriority) continue;
    std::int64_t nanoseconds = 0;
    std::ifstream(thread.path() / "schedstat") >> nanoseconds;
    most = std::max(most, nanoseconds);
  }
  return std::chrono::nanoseconds(most);
}

using SlowCalls = Gated;

TEST_F(SlowCalls, RunOnThreadsThatAreKeptForThem) {
  if (has_low_priority()) GTEST_SKIP() << "the test itself runs at a low priority";
  start_with_yard();
  std::string cameras;
  for (int i = 0; i < 1000; ++i) {
    cameras += "set {id: 'camera-" + std::to_string(i) + "' position {x: 1 y: 1} range: 1} ";
  }
  call(&Stub::UpdateObservers, "changes {" + cameras + "}");
  std::string points;
  for (int i = 0; i < 50'000; ++i) points += "points {x: 40 y: 90} ";

  for (int i = 0; i < 3; ++i) call(&Stub::GetVisibility, points);
  std::this_thread::sleep_for(4 * kSlowWork);  // A polling thread that was lowered has ended.

  EXPECT_GT(busiest_low_priority_thread(), kSlowWork);
}

}  // namespace
}  // namespace skulk::test
