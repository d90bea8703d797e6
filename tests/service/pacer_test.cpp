#include "server/registry/pacer.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <semaphore>
#include <thread>

#include "server/engine/core/priority.hpp"

namespace skulk::test {
namespace {

using namespace std::chrono_literals;

TEST(PacerThreads, RunAQuickJobHoweverManyOthersHang) {
  constexpr int kHanging = 6;
  std::latch hanging(kHanging);
  std::latch released(1);
  std::binary_semaphore done(0);
  int runs = 0;
  service::Pacer pacer(2, 1);
  for (int i = 0; i < kHanging; ++i) {
    pacer.repeat(1ms, [&](std::size_t /*dropped*/) {
      hanging.count_down();
      released.wait();
      return false;
    });
  }
  hanging.wait();

  pacer.repeat(1ms, [&](std::size_t /*dropped*/) {
    if (++runs < 20) return true;
    done.release();
    return false;
  });

  EXPECT_TRUE(done.try_acquire_for(60s));
  released.count_down();
}

TEST(PacerThreads, RunSlowJobsInTurnWithinTheirLimit) {
  constexpr int kJobs = 3;
  std::atomic<int> running = 0;
  std::latch done(kJobs);
  service::Pacer pacer(8, 1);
  for (int i = 0; i < kJobs; ++i) {
    pacer.repeat(1ms, [&, runs = 0](std::size_t /*dropped*/) mutable {
      const bool known_as_slow = ++runs > 1;
      EXPECT_TRUE(!known_as_slow || ++running == 1);
      std::this_thread::sleep_for(kSlowWork + 10ms);
      if (known_as_slow) --running;
      if (runs == 3) done.count_down();
      return runs < 3;
    });
  }
  done.wait();
}

}  // namespace
}  // namespace skulk::test
