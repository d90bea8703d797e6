#include "server/registry/pacer.hpp"

#include <algorithm>

#include "server/engine/core/priority.hpp"

namespace skulk::service {

// The first thread starts here, since the caller of `repeat` may have a low priority.
Pacer::Pacer(std::size_t most_quick, std::size_t most_slow)
    : most_quick_(most_quick), most_slow_(most_slow) {
  const std::scoped_lock lock(mutex_);
  add_thread_if_none_is_idle();
}

Pacer::~Pacer() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_one();
}

void Pacer::repeat(Clock::duration period, Work work) {
  const std::scoped_lock lock(mutex_);
  quick_.emplace(Clock::now() + period, Job{period, std::move(work)});
  changed_.notify_one();
}

void Pacer::add_thread_if_none_is_idle() {
  if (stopping_ || idle_threads_ > 0) return;
  add_thread(threads_, [this] { keep_working(); });
  ++idle_threads_;
}

void Pacer::mark_slow(Run& run) {
  run.slow = true;
  lower_priority(run.thread);
}

void Pacer::keep_working() {
  while (true) {
    std::unique_lock watcher(clock_watcher_);
    std::unique_lock lock(mutex_);
    Schedule* const schedule = next_due(lock);
    if (schedule == nullptr) return;
    Schedule::node_type beat = schedule->extract(schedule->begin());
    const Clock::time_point start = Clock::now();
    const auto run = runs_.insert(runs_.end(), {start, gettid()});
    --idle_threads_;
    add_thread_if_none_is_idle();  // First, since a thread inherits its maker's priority.
    if (schedule == &slow_) mark_slow(*run);
    lock.unlock();
    watcher.unlock();

    const Job& job = beat.mapped();
    const auto dropped = (start - beat.key()) / job.period;
    beat.key() += (dropped + 1) * job.period;
    if (!job.work(dropped)) beat = {};

    lock.lock();
    const bool lowered = run->slow;
    runs_.erase(run);
    (Clock::now() - start > kSlowWork ? slow_ : quick_).insert(std::move(beat));
    changed_.notify_one();
    if (lowered) return;
    ++idle_threads_;
  }
}

Pacer::Schedule* Pacer::next_due(std::unique_lock<std::mutex>& lock) {
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    Clock::time_point wake = now + std::chrono::hours(1);
    std::size_t quick_runs = 0;
    for (Run& run : runs_) {
      if (!run.slow && run.start + kSlowWork <= now) mark_slow(run);
      if (run.slow) continue;
      ++quick_runs;
      wake = std::min(wake, run.start + kSlowWork);
    }
    for (Schedule* schedule : {&slow_, &quick_}) {
      const bool has_room =
          schedule == &slow_ ? runs_.size() - quick_runs < most_slow_ : quick_runs < most_quick_;
      if (!has_room || schedule->empty()) continue;
      if (schedule->begin()->first <= now) return schedule;
      wake = std::min(wake, schedule->begin()->first);
    }
    changed_.wait_until(lock, wake);
  }
  return nullptr;
}

}  // namespace skulk::service
