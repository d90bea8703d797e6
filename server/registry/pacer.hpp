#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace skulk::service {

/// Repeats any number of jobs, each at its own rate, on a few threads. A job never runs beside
/// itself. A job that falls behind runs once as soon as it can, and drops its other missed beats.
///
/// Slow jobs hold up no quick one: they have their own limit, and a run that turns out to be slow
/// stops counting against the limit of the quick jobs. Thread-safe.
class Pacer {
 public:
  using Clock = std::chrono::steady_clock;
  /// Takes the number of beats dropped since the last run, and returns whether to go on. It must
  /// not throw.
  using Work = std::function<bool(std::size_t dropped)>;

  /// A job is slow while its last run took longer than this.
  static constexpr std::chrono::milliseconds kSlowRun{50};

  /// The limits are on the jobs that run at once. Threads start as they are needed.
  Pacer(std::size_t most_quick, std::size_t most_slow)
      : most_quick_(most_quick), most_slow_(most_slow) {}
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

  void keep_working();
  /// Waits until a job may run, and returns its schedule. Null when it is time to stop.
  [[nodiscard]] Schedule* next_due(std::unique_lock<std::mutex>& lock);
  /// Keeps one thread free to watch the clock.
  void add_thread_if_none_is_idle();

  const std::size_t most_quick_, most_slow_;
  std::mutex lookout_;  ///< Held by the one idle thread that watches the clock.
  std::mutex mutex_;
  std::condition_variable changed_;
  Schedule quick_, slow_;                          ///< The jobs that are not running.
  std::multiset<Clock::time_point> quick_starts_;  ///< When each running quick job began.
  std::size_t running_slow_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace skulk::service
