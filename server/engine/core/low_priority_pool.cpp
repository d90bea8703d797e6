#include "server/engine/core/low_priority_pool.hpp"

#include "server/engine/core/priority.hpp"

namespace skulk {

LowPriorityPool::~LowPriorityPool() {
  const std::scoped_lock lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

void LowPriorityPool::run(std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  if (idle_threads_ == tasks_.size()) {
    add_thread(threads_, [this] { serve(); });
    ++idle_threads_;
  }
  tasks_.push_back(std::move(task));
  changed_.notify_one();
}

void LowPriorityPool::serve() {
  lower_priority();
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait_for(lock, idle_time_, [this] { return stopping_ || !tasks_.empty(); });
    --idle_threads_;
    if (tasks_.empty()) return;
    {
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
    lock.lock();
    ++idle_threads_;
  }
}

}  // namespace skulk
