#include "client/sdk/internal/polling.hpp"

#include <grpcpp/completion_queue.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "client/sdk/sleep.hpp"

namespace skulk::sdk {
namespace {

void poll_now_and_then(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kInterval{250};
  constexpr std::chrono::milliseconds kMoment{1};
  while (sleep_until(std::chrono::steady_clock::now() + kInterval, stop)) {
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
