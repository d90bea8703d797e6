#pragma once

#include <spdlog/spdlog.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "server/store/failure_log.hpp"

namespace skulk::store {

/// Runs background work. Logs each new kind of failure, and the recovery.
class Attempts {
 public:
  /// `what` completes the sentence "cannot ...".
  explicit Attempts(std::string what) : what_(std::move(what)) {}

  template <typename Work>
  void make(const Work& work) {
    try {
      work();
      if (failures_.clear()) spdlog::info("can {} again", what_);
    } catch (const std::exception& error) {
      if (failures_.add(error.what())) spdlog::error("cannot {}: {:?}", what_, error.what());
    }
  }

 private:
  std::string what_;
  FailureLog failures_;
};

/// Runs `work` after each `pause` on its own thread, until the task is destroyed.
class PeriodicTask {
 public:
  PeriodicTask(std::string what, std::chrono::duration<double> pause, std::function<void()> work)
      : attempts_(std::move(what)),
        work_(std::move(work)),
        thread_([this, pause](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never;
          while (!never.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }))
            attempts_.make(work_);
        }) {}

 private:
  Attempts attempts_;
  std::function<void()> work_;
  std::jthread thread_;
};

}  // namespace skulk::store
