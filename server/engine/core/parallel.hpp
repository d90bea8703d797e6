#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace skulk {

/// Calls `body(i)` for each i below `count`, on the calling thread and the engine's workers.
/// The first exception stops the loop and is thrown here. Loops nested in other items run to their
/// end.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `body(first, end)` for ranges of at most `grain` items that cover all those below `count`.
template <typename Body>
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
  parallel_for((count + grain - 1) / grain,
               [&](std::size_t task) { body(task * grain, std::min((task + 1) * grain, count)); });
}

/// Starts the workers now, so that they have the caller's priority. Callers with a low priority
/// have workers of their own.
void start_workers();

/// Until destroyed, limits each `parallel_for` with the loops in it to `threads` threads at a time,
/// including the caller's. Limits must end in the reverse order of their making.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  std::size_t before_;
};

}  // namespace skulk
