#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace skulk {

/// Calls `body(i)` for each i below `count`, on the calling thread and the engine's workers.
/// The first exception stops the loop and is thrown here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// While it lives, one `parallel_for` uses at most `threads` threads, the caller's included.
class ThreadLimit {
 public:
  explicit ThreadLimit(std::size_t threads);

 private:
  std::shared_ptr<void> control_;
};

}  // namespace skulk
