#pragma once

#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>

#include "server/engine/core/threads.hpp"

namespace skulk::service {

/// Repeats any number of jobs, each at its own rate, on a few threads. A job never runs beside
/// itself. A job that falls behind runs once as soon as it can, and drops its other missed beats.
///
/// Slow jobs hold up neither quick jobs nor the rest of the process. They have their own limit, and
/// run at a low priority. A quick job's run counts as slow once it has taken kSlowWork.
/// Thread-safe.
class Pacer {
 public:
  using Clock = std::chrono::steady_clock;
  /// Takes the number of beats dropped since the last run, and returns whether to go on. It must
  /// not throw.
  using Work = std::function<bool(std::size_t dropped)>;

  /// The limits are on the jobs that run at once. Threads start as they are needed.
  Pacer(std::size_t most_quick, std::size_t most_slow);
  /// Waits for the jobs that are running.
  ~Pacer();

  /// The job's first beat is one `period` from now.
  void repeat(Clock::duration period, Work work);

 private:
  struct Job {
    Clock::duration period;
    Work work;
  };
  using Schedule = std::multimap<Clock::time_point, Job>;
  struct Run {
    Clock::time_point start;
    pid_t thread = 0;
    bool slow = false;
  };

  /// Returns when it is time to stop, or after a slow run, since a thread cannot raise its
  /// priority.
  void keep_working();
  /// Waits until a job may run, and returns its schedule. Null when it is time to stop.
  [[nodiscard]] Schedule* next_due(std::unique_lock<std::mutex>& lock);
  /// Keeps one thread free to watch the clock.
  void add_thread_if_none_is_idle();
  static void mark_slow(Run& run);

  const std::size_t most_quick_, most_slow_;
  std::mutex clock_watcher_;  ///< Held by the one idle thread that watches the clock.
  std::mutex mutex_;
  std::condition_variable changed_;
  Schedule quick_, slow_;  ///< The jobs that are not running.
  std::list<Run> runs_;    ///< In order of start.
  std::size_t idle_threads_ = 0;
  bool stopping_ = false;
  Threads threads_;
};

}  // namespace skulk::service
