#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>

namespace skulk {

/// Work that has run for this long should make way for other work.
inline constexpr std::chrono::milliseconds kSlowWork{50};

/// Leaves a thread about a tenth of a normal thread's share of a busy core.
inline constexpr int kLowPriority = 10;

/// This cannot be undone, and the threads that the thread starts inherit it.
inline void lower_priority(pid_t thread = gettid()) {
  setpriority(PRIO_PROCESS, thread, kLowPriority);
}

/// On Linux, a priority belongs to the calling thread and not to the process.
[[nodiscard]] inline bool has_low_priority() {
  return getpriority(PRIO_PROCESS, 0) >= kLowPriority;
}

}  // namespace skulk
