#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "server/engine/core/error.hpp"
#include "server/engine/core/growth.hpp"

namespace skulk::service {

/// The error for work that needs `bytes` more than `taken`. `name` is the limit's, in a sentence.
[[nodiscard]] LimitExceeded out_of_memory(std::size_t bytes, std::size_t taken,
                                          std::string_view name, std::size_t limit);

/// Refuses work whose memory would take the process past a limit, and stops work that reports such
/// growth. Thread-safe.
class MemoryBudget {
 public:
  /// Counts against the budget until it is dropped. Drop it once the work has allocated its memory.
  using Reservation = std::shared_ptr<void>;

  /// A limit of 0 is none. `drop_caches` frees what can be worked out again.
  MemoryBudget(std::size_t limit, std::function<void()> drop_caches)
      : limit_(limit), drop_caches_(std::move(drop_caches)) {}

  /// Drops the caches before it refuses. Throws LimitExceeded.
  [[nodiscard]] Reservation reserve(std::size_t bytes);
  /// Drops the caches if memory is short. Caches grow without reserving, so call this often.
  void relieve();

 private:
  using Clock = std::chrono::steady_clock;

  void admit_growth(std::size_t bytes, const CancelCheck& cancelled);
  /// Whether the process stays within `most` with `bytes` and the reservations. May drop the
  /// caches.
  [[nodiscard]] bool make_room(std::size_t bytes, std::size_t most);
  [[nodiscard]] bool caches_may_have_grown(std::size_t resident) const;
  /// Returns freed memory to the system, which locks each heap of the process in turn.
  void give_back(bool with_caches);

  std::size_t limit_;
  std::function<void()> drop_caches_;
  std::atomic<std::size_t> reserved_ = 0;
  /// The resident bytes when the caches were last empty.
  std::atomic<std::size_t> after_relief_ = 0;
  std::atomic<int> relieving_ = 0;  ///< The threads in give_back().
  std::atomic<Clock::time_point>
      freed_by_;  ///< When the last work that was stopped should be gone.
  GrowthGuard guard_{std::bind_front(&MemoryBudget::admit_growth, this)};
};

}  // namespace skulk::service
