#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace skulk::service {

/// Refuses work whose memory would take the process past a limit. Thread-safe.
class MemoryBudget {
 public:
  /// Counts against the budget until it is dropped. Drop it once the work has allocated its memory.
  using Reservation = std::shared_ptr<void>;

  /// 0: no limit.
  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

  /// Throws LimitExceeded.
  [[nodiscard]] Reservation reserve(std::size_t bytes);

 private:
  std::size_t limit_;
  std::atomic<std::size_t> reserved_ = 0;
};

}  // namespace skulk::service
