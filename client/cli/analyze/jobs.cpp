#include "client/cli/analyze/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "client/cli/progress_line.hpp"
#include "client/session/interrupt.hpp"

namespace skulk::cli::analysis {
namespace {

std::string progress_bar(std::size_t done, std::size_t all) {
  constexpr std::size_t kWidth = 40;
  return fmt::format("[{:.<{}}] {} of {} runs", std::string(kWidth * done / all, '#'), kWidth, done,
                     all);
}

}  // namespace

void run_jobs(const std::vector<Job>& jobs, std::size_t threads) {
  std::shared_mutex working;
  const std::stop_callback on_interrupt(interruption(), [&] { std::scoped_lock wait(working); });

  std::mutex mutex;  // Guards the next four.
  std::size_t begun = 0;
  std::size_t done = 0;
  std::exception_ptr fault;
  ProgressLine progress;
  const auto work = [&] {
    const std::shared_lock busy(working);
    std::unique_lock lock(mutex);
    for (; begun < jobs.size() && !fault && !interruption().stop_requested(); ++done) {
      progress.show([&] { return progress_bar(done, jobs.size()); });
      const Job& job = jobs[begun++];
      lock.unlock();
      try {
        job();
        lock.lock();
      } catch (...) {
        lock.lock();
        if (!fault) fault = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> workers(std::min(threads, jobs.size()));
    for (std::jthread& worker : workers) worker = std::jthread(work);
  }
  yield_to_interrupt();
  if (fault) std::rethrow_exception(fault);
}

}  // namespace skulk::cli::analysis
