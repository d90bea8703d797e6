#include "server/engine/core/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "server/engine/core/error.hpp"
#include "server/engine/core/priority.hpp"

namespace skulk::test {
namespace {

/// How many of a loop's items run at a low priority. Each item lasts long enough for workers to
/// join.
int low_priority_items(int items) {
  std::atomic<int> low = 0;
  parallel_for(items, [&](std::size_t /*item*/) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    low += has_low_priority() ? 1 : 0;
  });
  return low;
}

TEST(ThreadPriority, IsTheSameForALoopAndAllItsWorkers) {
  if (has_low_priority()) GTEST_SKIP() << "the test itself runs at a low priority";
  start_workers();
  std::jthread slow([] {
    lower_priority();
    EXPECT_EQ(low_priority_items(500), 500);
  });
  EXPECT_EQ(low_priority_items(500), 0);
}

TEST(ThreadLoops, RunEveryItemOfAnInnerLoopWhileTheOuterLoopIsCancelled) {
  constexpr int kItems = 200;
  std::atomic<int> done = 0;
  const auto outer = [&](std::size_t item) {
    if (item == 1) {
      while (done == 0) std::this_thread::yield();
      throw Cancelled();
    }
    parallel_for(kItems, [&](std::size_t /*item*/) {
      ++done;
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    });
  };
  EXPECT_THROW(parallel_for(2, outer), Cancelled);
  EXPECT_EQ(done, kItems);
}

}  // namespace
}  // namespace skulk::test
