#include "server/engine/core/sliced_job.hpp"

#include "server/engine/core/priority.hpp"
#include "server/engine/core/wait.hpp"

namespace skulk {

SlicedJob::SlicedJob(Body body, WorkUnits granted)
    : body_(std::move(body)), granted_(granted), thread_([this] { run(); }) {}

void SlicedJob::run() {
  lower_priority();
  std::exception_ptr failure;
  try {
    body_(*this, [this] { return dropped_.load(); });
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  failure_ = std::move(failure);
  ended_ = true;
  changed_.notify_all();
}

SlicedJob::~SlicedJob() {
  const std::scoped_lock lock(mutex_);
  dropped_ = true;
  changed_.notify_all();
}

void SlicedJob::grant(WorkUnits more) {
  const std::scoped_lock lock(mutex_);
  granted_ += more;
  changed_.notify_all();
}

bool SlicedJob::finishes(const CancelCheck& cancelled) {
  std::unique_lock lock(mutex_);
  if (run_again_) {
    spent_ = 0;
    thread_ = std::jthread([this] { run(); });
    ended_ = run_again_ = false;
  }
  wait_until(changed_, lock, cancelled, [&] { return ended_ || spent_ > granted_; });
  run_again_ = ended_ && failure_;
  if (run_again_) std::rethrow_exception(failure_);
  return ended_;
}

void SlicedJob::spend(WorkUnits units) {
  std::unique_lock lock(mutex_);
  if ((spent_ += units) > granted_) changed_.notify_all();
  changed_.wait(lock, [&] { return dropped_ || spent_ <= granted_; });
  if (dropped_) throw Cancelled();
}

}  // namespace skulk
