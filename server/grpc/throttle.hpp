#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>

namespace skulk::service {

/// Lowers the priority of a thread whose work, such as a call or a frame, has run for kSlowWork.
/// A thread cannot raise its priority again, so it should end after such work.
class Throttle {
 public:
  /// Call on the working thread. Work that is expected to be slow begins at a low priority.
  void begin(bool expect_slow);
  /// Call often, from any thread that takes part in the work.
  void poll();
  /// Call on the working thread. Returns whether the work took kSlowWork of its processor time.
  /// Waiting for a busy core does not count, or work would stay slow because its priority is low.
  [[nodiscard]] bool end();

  /// Whether the calling thread's priority has been lowered.
  [[nodiscard]] bool has_lowered_caller() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::atomic<Clock::time_point> slow_at_ = Clock::time_point::max();
  std::atomic<pid_t> thread_ = 0;
  std::atomic<bool> lowered_ = false;
  std::chrono::nanoseconds processor_time_at_start_{};
};

}  // namespace skulk::service
