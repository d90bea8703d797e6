#include "server/gate/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/gate/memory.hpp"

namespace skulk::gate {
namespace {

/// How often a waiter checks for cancellation. There may be thousands of waiters.
constexpr std::chrono::milliseconds kWaiterPoll{200};

}  // namespace

double Admission::take_turn(Claim claim, Deadline deadline, const CancelCheck& cancelled) {
  std::unique_lock lock(mutex_);
  if (claim == Claim::kNew) refuse_if_closed();
  if (running_ < most_.running) {
    ++running_;
    return 0;
  }
  if (claim == Claim::kNew) refuse_if_no_room();

  const auto arrival = std::chrono::steady_clock::now();
  Waiter waiter;
  const auto place = queue_.insert(queue_.end(), &waiter);
  for (bool wanted = true; wanted;) {
    const bool has_turn =
        waiter.woken.wait_until(lock, std::min(deadline, Deadline::clock::now() + kWaiterPoll),
                                [&] { return waiter.has_turn; });
    lock.unlock();
    wanted = Deadline::clock::now() < deadline && !(cancelled && cancelled());
    if (has_turn && wanted) {
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - arrival).count();
    }
    lock.lock();
  }
  if (waiter.has_turn) {
    pass_turn_on();
  } else {
    queue_.erase(place);
  }
  throw Cancelled();
}

void Admission::give_turn_back() {
  const std::scoped_lock lock(mutex_);
  pass_turn_on();
}

void Admission::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const Stream* stream : streams_) {
    if (stream->idle_) stream->interrupt_();
  }
}

void Admission::interrupt_streams() {
  const std::scoped_lock lock(mutex_);
  for (const Stream* stream : streams_) stream->interrupt_();
}

bool Admission::wait_until_empty(std::chrono::duration<double> patience) {
  std::unique_lock lock(mutex_);
  return emptier_.wait_for(lock, patience, [this] { return running_ == 0 && streams_.empty(); });
}

Load Admission::load() const {
  const std::scoped_lock lock(mutex_);
  return {running_, queue_.size(), streams_.size()};
}

void Admission::refuse_if_closed() const {
  if (closed_) throw Unavailable(kStopping);
}

void Admission::refuse_if_no_room() const {
  if (queue_.size() >= most_.queued) {
    throw Overloaded(fmt::format(
        "the server is busy: it is at its limits of {} running calls (max-running-calls) and {} "
        "queued calls (max-queued-calls)",
        most_.running, most_.queued));
  }
  if (memory_bytes_ > 0 && resident_bytes() > memory_bytes_) {
    throw Overloaded(
        fmt::format("the server is busy, and past its limit of {} bytes of memory (max-memory)",
                    memory_bytes_));
  }
}

void Admission::pass_turn_on() {
  if (queue_.empty()) {
    --running_;
    return tell_if_closed();
  }
  queue_.front()->has_turn = true;
  queue_.front()->woken.notify_one();
  queue_.pop_front();
}

void Admission::tell_if_closed() {
  if (closed_) emptier_.notify_all();
}

Admission::Stream::Stream(Admission& admission, std::function<void()> interrupt)
    : admission_(admission), interrupt_(std::move(interrupt)) {
  const std::scoped_lock lock(admission_.mutex_);
  admission_.refuse_if_closed();
  if (admission_.streams_.size() >= admission_.most_.streams) {
    throw Overloaded(fmt::format("the server is at its limit of {} open streams (max-streams)",
                                 admission_.most_.streams));
  }
  place_ = admission_.streams_.insert(admission_.streams_.end(), this);
}

Admission::Stream::~Stream() {
  const std::scoped_lock lock(admission_.mutex_);
  admission_.streams_.erase(place_);
  admission_.tell_if_closed();
}

void Admission::Stream::set_idle(bool idle) {
  const std::scoped_lock lock(admission_.mutex_);
  admission_.refuse_if_closed();
  idle_ = idle;
}

}  // namespace skulk::gate
