#include "server/gpu/gl_thread.hpp"

#include <utility>

namespace skulk {

GlThread::GlThread() : thread_([this](const std::stop_token& stop) { work(stop); }) {}

void GlThread::run(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  std::future<void> done = jobs_.emplace_back(std::move(job)).get_future();
  lock.unlock();
  added_.notify_one();
  done.get();
}

void GlThread::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (added_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    std::packaged_task<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

}  // namespace skulk
