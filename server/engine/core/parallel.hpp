#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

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

/// Starts the workers now. They would otherwise inherit the priority of whoever first needs them.
/// From then on, a caller with a low priority is helped only by workers with a low priority.
void start_workers();

/// Limits each `parallel_for` to `threads` threads, including the caller's, until destroyed.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);

 private:
  std::shared_ptr<void> control_;
};

}  // namespace skulk
