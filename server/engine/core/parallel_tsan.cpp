// Replaces parallel.cpp under ThreadSanitizer, which cannot see oneTBB's synchronisation. Loop
// bodies still run in parallel, on plain threads.

#include <atomic>
#include <future>
#include <vector>

#include "server/engine/core/parallel.hpp"

namespace skulk {
namespace {

std::atomic<std::size_t> thread_limit = 3;

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next.fetch_add(1, std::memory_order_relaxed)) < count;) body(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(count, thread_limit.load())) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

void start_workers() {}

ThreadLimit::ThreadLimit(std::size_t threads)
    : control_(nullptr,
               [before = thread_limit.exchange(threads)](void*) { thread_limit = before; }) {}

}  // namespace skulk
