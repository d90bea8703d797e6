#include "server/engine/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace skulk {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) {
    body(0);
  } else {
    // Isolated, or a waiting caller might steal a task that needs a lock that the caller holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body); });
  }
}

void start_workers() {
  const auto threads = std::min<std::size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  std::atomic<std::size_t> arrived = 0;
  parallel_for(threads, [&](std::size_t /*task*/) {
    for (++arrived; arrived < threads && std::chrono::steady_clock::now() < deadline;)
      std::this_thread::yield();
  });
}

ThreadLimit::ThreadLimit(std::size_t threads)
    : control_(std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                                     threads)) {}

}  // namespace skulk
