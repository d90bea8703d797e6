#include "server/gate/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/gate/memory.hpp"

namespace skulk::gate {
namespace {

/// How often a waiter checks for cancellation. There may be thousands of waiters.
constexpr std::chrono::milliseconds kWaiterPoll{200};

}  // namespace

double Admission::take_turn(const std::string& queue_name, Claim claim, Deadline deadline,
                            const CancelCheck& cancelled) {
  using enum Waiter::State;
  std::unique_lock lock(mutex_);
  if (claim == Claim::kNew) refuse_if_closed();
  const auto known = queues_.find(queue_name);
  const bool is_new = known == queues_.end();
  if (running_ < most_.running && (is_new || known->second.running < turns_per_queue_)) {
    ++running_;
    ++(is_new ? queues_[queue_name] : known->second).running;
    return 0;
  }
  if (claim == Claim::kNew) make_room(is_new ? 0 : known->second.waiters.size());

  const auto arrival = std::chrono::steady_clock::now();
  const auto queue = queues_.try_emplace(queue_name).first;
  Waiter waiter{claim};
  if (queue->second.waiters.empty()) queue->second.ticket = ++tickets_;
  queue->second.waiters.push_back(&waiter);
  ++waiting_;
  for (bool wanted = true; wanted;) {
    waiter.woken.wait_until(lock, std::min(deadline, Deadline::clock::now() + kWaiterPoll),
                            [&] { return waiter.state != kWaiting; });
    if (waiter.state == kShed) throw too_many_waiters();
    const bool has_turn = waiter.state == kHasTurn;
    lock.unlock();
    wanted = Deadline::clock::now() < deadline && !(cancelled && cancelled());
    if (has_turn && wanted) {
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - arrival).count();
    }
    lock.lock();
  }
  if (waiter.state == kHasTurn) {
    end_turn(queue);
  } else if (waiter.state == kWaiting) {
    queue->second.waiters.remove(&waiter);
    --waiting_;
    drop_if_unused(queue);
  }
  throw Cancelled();
}

void Admission::give_turn_back(const std::string& queue_name) {
  const std::scoped_lock lock(mutex_);
  end_turn(queues_.find(queue_name));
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
  return {running_, waiting_, streams_.size()};
}

void Admission::refuse_if_closed() const {
  if (closed_) throw Unavailable(kStopping);
}

Overloaded Admission::too_many_waiters() const {
  return Overloaded(fmt::format(
      "the server is busy: it is at its limit of {} queued calls (max-queued-calls), and runs at "
      "most {} (max-running-calls), or {} of a kind for one environment (max-environment-calls)",
      most_.queued, most_.running, turns_per_queue_));
}

void Admission::make_room(std::size_t length) {
  if (memory_bytes_ > 0 && resident_bytes() > memory_bytes_) {
    throw Overloaded(
        fmt::format("the server is busy, and past its limit of {} bytes of memory (max-memory)",
                    memory_bytes_));
  }
  if (waiting_ < most_.queued) return;
  if (waiting_ == 0) throw too_many_waiters();
  const auto size = [](const auto& entry) { return entry.second.waiters.size(); };
  std::list<Waiter*>& longest = std::ranges::max_element(queues_, {}, size)->second.waiters;
  const auto newest = std::find_if(longest.rbegin(), longest.rend(),
                                   [](const Waiter* one) { return one->claim == Claim::kNew; });
  if (longest.size() <= length + 1 || newest == longest.rend()) throw too_many_waiters();
  (*newest)->state = Waiter::State::kShed;
  (*newest)->woken.notify_one();
  longest.erase(std::next(newest).base());
  --waiting_;
}

void Admission::end_turn(Queues::iterator queue) {
  --running_;
  --queue->second.running;
  drop_if_unused(queue);
  if (waiting_ == 0) return tell_if_closed();

  Queue* next = nullptr;
  for (auto& [name, other] : queues_) {
    if (other.waiters.empty() || other.running >= turns_per_queue_) continue;
    if (next == nullptr ||
        std::tie(other.running, other.ticket) < std::tie(next->running, next->ticket)) {
      next = &other;
    }
  }
  if (next == nullptr) return;
  next->waiters.front()->state = Waiter::State::kHasTurn;
  next->waiters.front()->woken.notify_one();
  next->waiters.pop_front();
  next->ticket = ++tickets_;
  ++next->running;
  ++running_;
  --waiting_;
}

void Admission::drop_if_unused(Queues::iterator queue) {
  if (queue->second.running == 0 && queue->second.waiters.empty()) queues_.erase(queue);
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
