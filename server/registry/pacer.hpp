#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace skulk::service {

/// Repeats any number of jobs, each at its own rate, on a few threads. Runs of one job never
/// overlap. A late job runs once as soon as possible, and drops its other missed ticks.
/// Thread-safe.
class Pacer {
 public:
  using Clock = std::chrono::steady_clock;
  /// Takes the ticks dropped since the last run, and returns whether to continue. Must not throw.
  using Work = std::function<bool(std::size_t dropped)>;

  /// A thread starts only when there are more jobs than threads.
  explicit Pacer(std::size_t most_threads) : most_threads_(most_threads) {}
  /// Waits for the jobs that are running.
  ~Pacer();

  /// The first run is one `period` from now.
  void repeat(Clock::duration period, Work work);

 private:
  struct Job {
    Clock::duration period;
    Work work;
  };
  using Schedule = std::multimap<Clock::time_point, Job>;

  void keep_working();
  /// Waits until a job is due. Empty when it is time to stop.
  [[nodiscard]] Schedule::node_type next_due();

  const std::size_t most_threads_;
  std::mutex lookout_;  ///< Held by the one idle thread that watches the clock.
  std::mutex mutex_;
  std::condition_variable changed_;
  Schedule schedule_;     ///< The jobs that are not running.
  std::size_t jobs_ = 0;  ///< All jobs, running or not.
  bool stopping_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace skulk::service
