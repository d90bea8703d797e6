#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "server/engine/core/threads.hpp"

namespace skulk {

/// Runs each task at once, on a thread with a low priority. Thread-safe.
///
/// Slow work must not take over a thread that has done quick work. That thread's heap still holds
/// memory of the quick work, which would wait for the heap's lock while the slow work is preempted.
class LowPriorityPool {
 public:
  /// A thread ends once it has had no task for `idle_time`.
  explicit LowPriorityPool(std::chrono::milliseconds idle_time) : idle_time_(idle_time) {}
  /// Waits for the tasks.
  ~LowPriorityPool();

  /// `task` must not throw. Throws std::system_error, and drops the task, if no thread can start.
  void run(std::function<void()> task);

 private:
  void serve();

  const std::chrono::milliseconds idle_time_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::size_t idle_threads_ = 0;
  bool stopping_ = false;
  Threads threads_;  ///< Last, so that the threads are joined first.
};

}  // namespace skulk
