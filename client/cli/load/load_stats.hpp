#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace skulk::cli::load {

using Clock = std::chrono::steady_clock;

enum class Operation { kCreate, kClone, kTick, kDoorTick, kObstacleTick, kDelete };

/// For example "UNAVAILABLE".
[[nodiscard]] std::string name_of(grpc::StatusCode code);

/// The latencies and errors of a run. Its memory does not grow with the run's length. Thread-safe.
class LoadStats {
 public:
  /// Records an answer that has just come, to a request that was scheduled for `due`.
  void answered(Operation operation, Clock::time_point due);
  void failed(Operation operation, const std::string& cause, std::uint64_t count = 1);
  void add_gap(Clock::duration without_answer);
  void add_restores(std::uint64_t count);

  [[nodiscard]] std::uint64_t errors() const;

  /// One line on the run so far.
  [[nodiscard]] std::string progress() const;

  void print(bool json) const;

 private:
  /// A histogram of latencies, with buckets that are 1% wide.
  class Latencies {
   public:
    void add(double milliseconds);
    [[nodiscard]] std::uint64_t count() const { return count_; }

    /// A quantile from 0 to 1, in milliseconds. At most 1% too high, and exact for the maximum.
    [[nodiscard]] double quantile(double fraction) const;

   private:
    std::map<int, std::uint64_t> buckets_;
    std::uint64_t count_ = 0;
    double most_ = 0;
  };

  struct Row {
    Latencies latencies;
    std::map<std::string, std::uint64_t> errors;
  };

  [[nodiscard]] double elapsed_seconds() const;
  void print_as_json() const;
  void print_as_table() const;

  Clock::time_point start_ = Clock::now();
  mutable std::mutex mutex_;
  std::map<Operation, Row> rows_;
  Latencies frames_;  ///< Ticks of every kind.
  std::uint64_t errors_ = 0;
  std::uint64_t restores_ = 0;
  double longest_gap_ = 0;  ///< Milliseconds.
};

}  // namespace skulk::cli::load
