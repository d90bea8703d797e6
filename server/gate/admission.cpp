#include "server/gate/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "server/gate/memory.hpp"

namespace skulk::gate {
namespace {

/// How often a waiter checks for cancellation. There may be thousands of waiters.
constexpr std::chrono::milliseconds kWaiterPoll{200};

}  // namespace

bool Admission::take_turn_or_queue(Waiter& waiter) {
  const std::scoped_lock lock(mutex_);
  if (waiter.claim == Claim::kNew) refuse_if_closed();
  const auto known = queues_.find(waiter.queue);
  const bool is_new = known == queues_.end();
  if (running_ < options_.most.running && (is_new || has_room(known->second, waiter))) {
    ++running_;
    ++(is_new ? queues_[waiter.queue] : known->second).running;
    return true;
  }
  if (waiter.claim == Claim::kNew) make_room(is_new ? 0 : known->second.waiters.size());
  Queue& queue = queues_[waiter.queue];
  if (queue.waiters.empty()) queue.ticket = ++tickets_;
  queue.waiters.push_back(&waiter);
  ++waiting_;
  return false;
}

bool Admission::withdraw(Waiter& waiter) {
  const std::scoped_lock lock(mutex_);
  const auto queue = queues_.find(waiter.queue);
  if (queue == queues_.end() || queue->second.waiters.remove(&waiter) == 0) return false;
  --waiting_;
  drop_if_unused(queue);
  return true;
}

double Admission::take_turn(Waiter waiter, Deadline deadline, const CancelCheck& cancelled) {
  struct {
    std::condition_variable woken;
    std::optional<bool> has_turn;
  } state;
  waiter.wake = [&state](bool has_turn) {
    state.has_turn = has_turn;
    state.woken.notify_one();
  };
  if (take_turn_or_queue(waiter)) return 0;
  const auto arrival = std::chrono::steady_clock::now();
  while (true) {
    std::unique_lock lock(mutex_);
    const bool woken =
        state.woken.wait_until(lock, std::min(deadline, Deadline::clock::now() + kWaiterPoll),
                               [&] { return state.has_turn.has_value(); });
    lock.unlock();
    if (Deadline::clock::now() >= deadline || (cancelled && cancelled())) break;
    if (woken && !*state.has_turn) throw too_many_waiters();
    if (woken)
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - arrival).count();
  }
  if (!withdraw(waiter) && *state.has_turn) give_turn_back(waiter.queue);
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

void Admission::interrupt_all() {
  const std::scoped_lock lock(mutex_);
  for (const Stream* stream : streams_) stream->interrupt_();
  for (auto& [name, queue] : queues_) {
    for (Waiter* waiter : std::exchange(queue.waiters, {})) waiter->wake(false);
  }
  std::erase_if(queues_, [](const auto& entry) { return entry.second.running == 0; });
  waiting_ = 0;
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
      options_.most.queued, options_.most.running, options_.turns_per_queue));
}

void Admission::make_room(std::size_t length) {
  if (options_.memory_bytes > 0 && resident_bytes() > options_.memory_bytes) {
    throw Overloaded(
        fmt::format("the server is busy, and past its limit of {} bytes of memory (max-memory)",
                    options_.memory_bytes));
  }
  if (length >= options_.waiters_per_queue) {
    throw Overloaded(
        fmt::format("the environment is busy: it is at its limit of {} queued calls of this kind "
                    "(max-environment-queued)",
                    options_.waiters_per_queue));
  }
  if (waiting_ < options_.most.queued) return;
  if (waiting_ == 0) throw too_many_waiters();
  const auto size = [](const auto& entry) { return entry.second.waiters.size(); };
  std::list<Waiter*>& longest = std::ranges::max_element(queues_, {}, size)->second.waiters;
  const auto newest = std::find_if(longest.rbegin(), longest.rend(),
                                   [](const Waiter* one) { return one->claim == Claim::kNew; });
  if (longest.size() <= length + 1 || newest == longest.rend()) throw too_many_waiters();
  (*newest)->wake(false);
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
    if (other.waiters.empty() || !has_room(other, *other.waiters.front())) continue;
    if (next == nullptr ||
        std::tie(other.running, other.ticket) < std::tie(next->running, next->ticket)) {
      next = &other;
    }
  }
  if (next == nullptr) return;
  next->waiters.front()->wake(true);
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
  if (admission_.streams_.size() >= admission_.options_.most.streams) {
    throw Overloaded(fmt::format("the server is at its limit of {} open streams (max-streams)",
                                 admission_.options_.most.streams));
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
