#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace skulk::sdk {

/// Returns false, and early, on a stop request.
inline bool sleep_until(std::chrono::steady_clock::time_point time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_until(lock, stop, time,
                                                   [&] { return stop.stop_requested(); });
}

}  // namespace skulk::sdk
