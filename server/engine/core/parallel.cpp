#include "server/engine/core/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>

#include "server/engine/core/priority.hpp"

namespace skulk {
namespace {

std::size_t usable_cores() {
  static const std::size_t cores = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  }();
  return cores;
}

std::atomic<std::size_t> thread_limit = CPU_SETSIZE;

/// The workers that help the calling thread. They inherit the priority of the first such caller.
boost::asio::thread_pool& workers() {
  if (has_low_priority()) {
    static boost::asio::thread_pool low(usable_cores() - 1);
    return low;
  }
  static boost::asio::thread_pool normal(usable_cores() - 1);
  return normal;
}

/// The items of one loop, which its threads take in ever shorter ranges.
///
/// A thread that has to wait sleeps. On a busy core, a thread that yields instead, as
/// oneTBB's do, loses a whole time slice to work of any priority.
class Loop : public std::enable_shared_from_this<Loop> {
 public:
  Loop(std::size_t count, const std::function<void(std::size_t)>& body, std::size_t threads)
      : count_(count), body_(body), threads_(threads) {}

  /// Does not wait for a worker that has taken no item.
  void run() {
    take_part(0);
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [this] { return done_ == count_; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  static constexpr std::size_t kRangesPerThread = 8;

  void help(std::size_t thread) {
    if (++*helpers_ < thread_limit) take_part(thread);
    --*helpers_;
  }

  /// The threads are numbered as in a binary heap, and each wakes its two children.
  void take_part(std::size_t thread) {
    for (const std::size_t child : {2 * thread + 1, 2 * thread + 2}) {
      if (child >= threads_ || next_ >= count_) break;
      boost::asio::post(workers_, [loop = shared_from_this(), child] { loop->help(child); });
    }
    const Loop* const outer = std::exchange(innermost_, this);
    std::size_t taken = 0;
    for (std::size_t first = next_; first < count_; first = next_) {
      const std::size_t size = (count_ - first) / (kRangesPerThread * threads_) + 1;
      if (!next_.compare_exchange_weak(first, first + size)) continue;
      run_range(first, first + size);
      taken += size;
    }
    innermost_ = outer;
    if (taken > 0 && (done_ += taken) == count_) {
      { const std::scoped_lock lock(mutex_); }
      ended_.notify_one();
    }
  }

  void run_range(std::size_t first, std::size_t end) {
    try {
      for (std::size_t item = first; item < end && !failed_; ++item) body_(item);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  static inline thread_local const Loop* innermost_ = nullptr;

  /// The workers in this loop and in the loops round it or in it.
  const std::shared_ptr<std::atomic<std::size_t>> helpers_ =
      innermost_ != nullptr ? innermost_->helpers_ : std::make_shared<std::atomic<std::size_t>>();
  const std::size_t count_;
  const std::function<void(std::size_t)>& body_;  ///< Valid until all items are done.
  const std::size_t threads_;
  boost::asio::thread_pool& workers_ = workers();
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  const std::size_t threads = std::min({count, usable_cores(), thread_limit.load()});
  if (threads > 1) return std::make_shared<Loop>(count, body, threads)->run();
  for (std::size_t item = 0; item < count; ++item) body(item);
}

void start_workers() { workers(); }

ThreadLimit::ThreadLimit(std::size_t threads)
    : before_(thread_limit.exchange(std::min(threads, thread_limit.load()))) {}

ThreadLimit::~ThreadLimit() { thread_limit = before_; }

}  // namespace skulk
