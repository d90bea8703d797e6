#include "server/grpc/throttle.hpp"

#include <ctime>
#include <thread>

#include "server/engine/core/priority.hpp"

namespace skulk::service {
namespace {

constexpr std::chrono::microseconds kYieldInterval{200};

std::chrono::nanoseconds thread_processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void Throttle::begin(bool expect_slow) {
  thread_ = gettid();
  lowered_ = expect_slow;
  if (expect_slow) lower_priority();
  processor_time_at_start_ = thread_processor_time();
  slow_at_ = Clock::now() + kSlowWork;
}

// The workers that were helping when the work turned slow serve other work too, so they keep their
// priority and yield.
void Throttle::poll() {
  thread_local Clock::time_point next_yield;
  const Clock::time_point now = Clock::now();
  if (now < slow_at_.load() || now < next_yield) return;
  next_yield = now + kYieldInterval;
  if (!lowered_.exchange(true)) lower_priority(thread_);
  if (!has_low_priority()) std::this_thread::yield();
}

bool Throttle::end() {
  slow_at_ = Clock::time_point::max();
  return lowered_ && thread_processor_time() - processor_time_at_start_ > kSlowWork;
}

bool Throttle::has_lowered_caller() const { return lowered_ && thread_ == gettid(); }

}  // namespace skulk::service
