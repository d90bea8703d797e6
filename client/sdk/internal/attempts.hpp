#pragma once

#include <future>
#include <optional>
#include <stop_token>

#include "client/sdk/error.hpp"
#include "client/sdk/internal/polling.hpp"

namespace skulk::sdk {

/// How long a wait between attempts may take to notice a stop request.
inline constexpr std::chrono::milliseconds kStopLatency{10};

/// The deadline and the retry backoff of one call, over all its attempts.
class Attempts {
 public:
  /// `retry_for` runs from the first failure.
  Attempts(Seconds timeout, Seconds retry_for, std::stop_token stop);

  [[nodiscard]] Deadline deadline() const { return deadline_; }
  [[nodiscard]] const std::stop_token& stop() const { return stop_; }
  [[nodiscard]] bool any_failed() const { return give_up_at_.has_value(); }

  /// Records a failure, and returns when to retry: at once, then with growing delays. Returns
  /// nullopt to give up.
  [[nodiscard]] std::optional<Deadline> next();

  /// Waits for the next attempt, or throws `cause` if there is none.
  void pause(const Error& cause);

  /// Waits for `work`, which recovers from `cause`. Rethrows any error from `work`.
  void await(const std::shared_future<void>& work, const Error& cause) const;

 private:
  /// Throws CANCELLED after a stop request, and DEADLINE_EXCEEDED after the deadline.
  void check(const Error& cause) const;

  Deadline deadline_;
  Seconds retry_for_;
  std::stop_token stop_;
  std::optional<Deadline> give_up_at_;
  Seconds delay_{0};
};

}  // namespace skulk::sdk
