#include "server/engine/core/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <set>
#include <thread>
#include <vector>

#include "server/engine/core/error.hpp"
#include "server/engine/core/low_priority_pool.hpp"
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

TEST(ThreadLoops, ShareTheirLimitWithInnerLoops) {
  for (const int threads : {1, 2, 3}) {
    const ThreadLimit limit(threads);
    std::atomic<int> running = 0;
    parallel_for(8, [&](std::size_t /*item*/) {
      parallel_for(8, [&](std::size_t /*item*/) {
        EXPECT_LE(++running, threads);
        std::this_thread::sleep_for(std::chrono::microseconds(100));
        --running;
      });
    });
  }
}

TEST(ThreadLoops, RunEachItemOnceForManyCallersAtOnce) {
  std::vector<std::jthread> callers;
  for (const std::size_t count : {0, 1, 2, 3, 17, 1000, 20'011}) {
    callers.emplace_back([count] {
      for (int round = 0; round < 20; ++round) {
        std::vector<int> runs(count);
        parallel_for(count, [&](std::size_t item) { ++runs[item]; });
        EXPECT_EQ(runs, std::vector(count, 1));
      }
    });
  }
}

TEST(ThreadLoops, DoNotWaitForWorkersThatAreBusyElsewhere) {
  std::promise<void> begun;
  std::promise<void> finished;
  const std::jthread blocker([&, gate = finished.get_future().share()] {
    parallel_for(1024, [&](std::size_t item) {
      if (item == 0) begun.set_value();
      gate.wait();
    });
  });
  begun.get_future().wait();
  std::atomic<int> done = 0;
  parallel_for(100, [&](std::size_t /*item*/) { ++done; });
  finished.set_value();
  EXPECT_EQ(done, 100);
}

TEST(ThreadLoops, StopAtTheFirstError) {
  const ThreadLimit two(2);
  std::atomic<int> begun = 0;
  const auto item = [&](std::size_t /*item*/) {
    if (++begun == 1) throw Cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  EXPECT_THROW(parallel_for(100'000, item), Cancelled);
  EXPECT_LT(begun, 5000);
}

TEST(LowPriorityPools, RunTasksAtOnceOnOtherThreadsAndWaitForThem) {
  constexpr int kTasks = 6;
  std::latch all_running(kTasks);
  std::atomic<int> low = 0;
  {
    LowPriorityPool pool(std::chrono::hours(1));
    for (int i = 0; i < kTasks; ++i) {
      pool.run([&] {
        all_running.arrive_and_wait();
        low += has_low_priority() ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(low, kTasks);
}

/// How many threads run some tasks that come one at a time, with a pause after each.
std::size_t threads_for_tasks(int tasks, std::chrono::milliseconds idle_time) {
  LowPriorityPool pool(idle_time);
  std::set<pid_t> threads;
  for (int i = 0; i < tasks; ++i) {
    const auto thread = std::make_shared<std::promise<pid_t>>();
    pool.run([thread] { thread->set_value(gettid()); });
    threads.insert(thread->get_future().get());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return threads.size();
}

TEST(LowPriorityPools, KeepAThreadUntilItHasBeenIdleForLong) {
  EXPECT_LT(threads_for_tasks(40, std::chrono::hours(1)), 20U);
  EXPECT_GT(threads_for_tasks(40, {}), 20U);
}

}  // namespace
}  // namespace skulk::test
