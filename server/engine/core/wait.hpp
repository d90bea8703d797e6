#pragma once

#include <chrono>

#include "server/engine/core/cancel.hpp"

namespace skulk {

/// How often a waiting thread checks for cancellation.
inline constexpr std::chrono::milliseconds kCancelPoll{10};

/// A condition variable's `wait` that can throw Cancelled.
template <typename Condition, typename Lock, typename Ready>
void wait_until(Condition& condition, Lock& lock, const CancelCheck& cancelled,
                const Ready& ready) {
  while (!condition.wait_for(lock, kCancelPoll, ready)) throw_if_cancelled(cancelled);
}

}  // namespace skulk
