#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>

namespace skulk {

/// Work that has run for this long should make way for other work.
inline constexpr std::chrono::milliseconds kSlowWork{50};

/// Leaves a thread about a tenth of a normal thread's share of a busy core. This cannot be undone,
/// and the threads that the thread starts inherit it.
inline void lower_priority(pid_t thread = gettid()) {
  constexpr int kNiceness = 10;
  setpriority(PRIO_PROCESS, thread, kNiceness);
}

}  // namespace skulk
