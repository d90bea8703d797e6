#include "server/grpc/throttle.hpp"

#include <gtest/gtest.h>

#include <ctime>
#include <thread>

#include "server/engine/core/priority.hpp"

namespace skulk::test {
namespace {

class Throttling : public testing::Test {
 protected:
  void SetUp() override {
    if (has_low_priority()) GTEST_SKIP() << "the test itself runs at a low priority";
  }

  service::Throttle throttle;
};

TEST_F(Throttling, LowersWorkThatLastsAndCallsItSlowOnlyIfItUsedTheProcessor) {
  for (const bool busy : {false, true}) {
    std::jthread([&] {
      throttle.begin(false);
      EXPECT_FALSE(has_low_priority());
      std::this_thread::sleep_for(kSlowWork);
      for (const std::clock_t start = std::clock();
           busy && std::clock() - start < CLOCKS_PER_SEC / 5;)
        continue;
      std::jthread([&] {  // A helper's poll lowers the working thread, and not the helper.
        throttle.poll();
        EXPECT_FALSE(has_low_priority());
        EXPECT_FALSE(throttle.has_lowered_caller());
      })
          .join();
      EXPECT_TRUE(has_low_priority());
      EXPECT_TRUE(throttle.has_lowered_caller());
      EXPECT_EQ(throttle.end(), busy);
    }).join();
  }
}

TEST_F(Throttling, LowersWorkThatIsExpectedToBeSlowAtOnce) {
  std::jthread([&] {
    throttle.begin(true);
    EXPECT_TRUE(has_low_priority());
    EXPECT_FALSE(throttle.end());
  }).join();
}

TEST_F(Throttling, LeavesAThreadAloneBetweenItsWork) {
  std::jthread([&] {
    throttle.begin(false);
    EXPECT_FALSE(throttle.end());
    std::this_thread::sleep_for(kSlowWork);
    throttle.poll();
    EXPECT_FALSE(has_low_priority());
  }).join();
}

}  // namespace
}  // namespace skulk::test
