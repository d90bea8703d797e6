#include "server/engine/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "server/engine/core/priority.hpp"

namespace skulk {
namespace {

std::size_t thread_count() {
  return std::min<std::size_t>(
      tbb::info::default_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

/// An arena whose only workers have a low priority. oneTBB's own workers would run slow work at a
/// normal priority, and share their heaps' locks with it.
class LowPriorityArena {
 public:
  explicit LowPriorityArena(int workers) : arena_(workers + kCallers, workers + kCallers) {
    arena_.initialize();
    while (std::ssize(workers_) < workers) {
      workers_.emplace_back([this] {
        lower_priority();
        arena_.execute([this] { group_.wait(); });
      });
    }
  }
  ~LowPriorityArena() { unfinished_ = {}; }

  void execute(const std::function<void()>& work) { arena_.execute(work); }

 private:
  static constexpr int kCallers = 128;  ///< Any more wait for a place in the arena.

  tbb::task_arena arena_;
  tbb::task_group group_;
  /// A thread runs the arena's tasks while it waits for this task, which is never run.
  tbb::task_handle unfinished_ = group_.defer([] {});
  std::vector<std::jthread> workers_;
};

std::atomic<LowPriorityArena*> low_priority_arena = nullptr;

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 0) return;
  if (count == 1) return body(0);
  const auto loop = [&] {
    // By default, an exception in an outer loop would end this loop early without an error.
    tbb::task_group_context own(tbb::task_group_context::isolated);
    // Isolated, or a waiting caller might steal a task that needs a lock that the caller holds.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, body, own); });
  };
  LowPriorityArena* arena = low_priority_arena;
  return arena != nullptr && has_low_priority() ? arena->execute(loop) : loop();
}

void start_workers() {
  const std::size_t threads = thread_count();
  static LowPriorityArena arena(static_cast<int>(threads) - 1);
  low_priority_arena = &arena;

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
