#include "client/sdk/polling.hpp"

#include <grpcpp/completion_queue.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace skulk::sdk {
namespace {

void poll_now_and_then(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kInterval{250};
  constexpr std::chrono::milliseconds kMoment{1};
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); })) {
    poll_until(deadline_after(kMoment));
  }
}

}  // namespace

Deadline deadline_after(Seconds timeout) {
  // Much further ahead, the clock's count of nanoseconds would overflow.
  if (timeout >= std::chrono::years(100)) return Deadline::max();
  return Deadline::clock::now() +
         std::chrono::ceil<Deadline::duration>(std::max(Seconds::zero(), timeout));
}

void poll_until(Deadline deadline) {
  grpc::CompletionQueue empty;
  void* tag = nullptr;
  bool ok = false;
  empty.AsyncNext(&tag, &ok, deadline);
}

std::shared_ptr<void> keep_polling() {
  static std::mutex mutex;
  static std::weak_ptr<std::jthread> shared;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<std::jthread> thread = shared.lock();
  if (!thread) shared = thread = std::make_shared<std::jthread>(poll_now_and_then);
  return thread;
}

}  // namespace skulk::sdk
