#pragma once

#include <spdlog/spdlog.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace skulk::store {

/// Does some work again and again on a thread of its own, for as long as it lives. It logs when the
/// work begins to fail and when it stops failing, and not each time.
class Chore {
 public:
  /// `what` goes on from "cannot ".
  Chore(std::string what, std::chrono::duration<double> pause, std::function<void()> work)
      : what_(std::move(what)),
        work_(std::move(work)),
        thread_([this, pause](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never;
          while (!never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }))
            attempt();
        }) {}

 private:
  void attempt() {
    try {
      work_();
      if (std::exchange(failing_, false)) spdlog::info("can {} again", what_);
    } catch (const std::exception& error) {
      if (!std::exchange(failing_, true)) spdlog::error("cannot {}: {:?}", what_, error.what());
    }
  }

  std::string what_;
  std::function<void()> work_;
  bool failing_ = false;
  std::jthread thread_;
};

}  // namespace skulk::store
