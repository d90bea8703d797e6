#pragma once

#include <functional>

#include "server/engine/core/error.hpp"

namespace skulk {

/// Polled by long work, from any thread. Returns true to cancel. An empty check never cancels.
using CancelCheck = std::function<bool()>;

inline void throw_if_cancelled(const CancelCheck& cancelled) {
  if (cancelled && cancelled()) throw Cancelled();
}

/// For a loop whose items are too quick to poll at each.
inline void poll_at(std::size_t item, const CancelCheck& cancelled) {
  if (item % 4096 == 0) throw_if_cancelled(cancelled);
}

}  // namespace skulk
