#include "server/registry/pacer.hpp"

namespace skulk::service {

Pacer::~Pacer() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_one();
}

void Pacer::repeat(Clock::duration period, Work work) {
  const std::scoped_lock lock(mutex_);
  quick_.emplace(Clock::now() + period, Job{period, std::move(work)});
  changed_.notify_one();
  add_thread_if_none_is_idle();
}

void Pacer::add_thread_if_none_is_idle() {
  if (stopping_ || threads_.size() > quick_starts_.size() + running_slow_) return;
  threads_.emplace_back([this] { keep_working(); });
}

void Pacer::keep_working() {
  while (true) {
    std::unique_lock lookout(lookout_);
    std::unique_lock lock(mutex_);
    Schedule* const schedule = next_due(lock);
    if (schedule == nullptr) return;
    Schedule::node_type beat = schedule->extract(schedule->begin());
    const Clock::time_point start = Clock::now();
    const bool was_slow = schedule == &slow_;
    if (was_slow) {
      ++running_slow_;
    } else {
      quick_starts_.insert(start);
    }
    add_thread_if_none_is_idle();
    lock.unlock();
    lookout.unlock();

    const Job& job = beat.mapped();
    const auto dropped = (start - beat.key()) / job.period;
    beat.key() += (dropped + 1) * job.period;
    if (!job.work(dropped)) beat = {};

    lock.lock();
    if (was_slow) {
      --running_slow_;
    } else {
      quick_starts_.erase(quick_starts_.find(start));
    }
    (Clock::now() - start > kSlowRun ? slow_ : quick_).insert(std::move(beat));
    changed_.notify_one();
  }
}

Pacer::Schedule* Pacer::next_due(std::unique_lock<std::mutex>& lock) {
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    Clock::time_point quick_at = quick_.empty() ? Clock::time_point::max() : quick_.begin()->first;
    if (quick_starts_.size() >= most_quick_) {
      quick_at = std::max(quick_at, *std::prev(quick_starts_.end(), most_quick_) + kSlowRun);
    }
    const bool slow_may_run = !slow_.empty() && running_slow_ < most_slow_;
    const Clock::time_point slow_at =
        slow_may_run ? slow_.begin()->first : Clock::time_point::max();
    if (slow_at <= now) return &slow_;
    if (quick_at <= now) return &quick_;
    changed_.wait_until(lock, std::min({quick_at, slow_at, now + std::chrono::hours(1)}));
  }
  return nullptr;
}

}  // namespace skulk::service
