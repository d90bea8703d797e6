#include "server/grpc/dispatcher.hpp"

#include <grpcpp/alarm.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>

#include <atomic>

#include "server/grpc/throttle.hpp"

namespace skulk::service {
namespace {

/// One thread may be parsing a large request, which happens inside gRPC's poll.
constexpr std::size_t kLeastIdleThreads = 2;
/// A spare thread ends after this long, which frees its search memory.
constexpr std::chrono::seconds kIdleTime{5};
constexpr std::size_t kMostSlowCalls = 256;

}  // namespace

/// One call, from before gRPC accepts it. It deletes itself after its last event.
class Dispatcher::UnaryCall {
 public:
  /// The tag of one of the call's events.
  struct Event {
    UnaryCall* call;
    void (UnaryCall::*handle)(bool ok);
  };

  static void await(Dispatcher& dispatcher, const UnaryMethod& method) {
    {
      const std::scoped_lock lock(dispatcher.mutex_);
      ++dispatcher.calls_;
    }
    auto* call = new UnaryCall(dispatcher, method);
    call->context_.AsyncNotifyWhenDone(&call->done_);
    method.accept(&call->context_, call->request_.get(), &call->responder_,
                  dispatcher.events_.get(), &call->accepted_);
  }

  /// Returns whether the calling thread's priority has been lowered.
  static bool handle(const Event& event, bool ok) {
    UnaryCall* call = event.call;
    Dispatcher& dispatcher = call->dispatcher_;
    (call->*event.handle)(ok);
    const bool lowered = call->throttle_.has_lowered_caller();
    if (--call->pending_ > 0) return lowered;
    delete call;
    const std::scoped_lock lock(dispatcher.mutex_);
    if (--dispatcher.calls_ == 0) dispatcher.call_ended_.notify_all();
    return lowered;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Message = UnaryMethod::Message;

  UnaryCall(Dispatcher& dispatcher, const UnaryMethod& method)
      : dispatcher_(dispatcher), method_(method) {}

  void on_accepted(bool ok) {
    if (!ok) {
      --pending_;  // A call that never began is never done.
      return;
    }
    await(dispatcher_, method_);
    arrival_ = Clock::now();
    try {
      call_.emplace(dispatcher_.gate_, context_, CallKind::kUnary, [this] { return poll(); });
      const std::optional<QueueName> queue = method_.route(*call_, *request_);
      type_ = {&method_, std::string(queue ? queue->environment_id : "")};
      if (queue && !enter(*queue)) return;
    } catch (...) {
      return finish(std::current_exception(), nullptr);
    }
    run();
  }

  /// Returns false if the call has to wait.
  bool enter(const QueueName& queue) {
    const std::scoped_lock lock(mutex_);
    if (ended_) throw Cancelled();
    queued_ = !call_->enter_or_queue(queue.environment_id, queue.work, [this] {
      ++pending_;
      alarm_.emplace().Set(dispatcher_.events_.get(), gpr_time_0(GPR_CLOCK_MONOTONIC), &woken_);
    });
    return !queued_;
  }

  void on_woken(bool /*ok*/) {
    try {
      {
        const std::scoped_lock lock(mutex_);
        queued_ = false;
      }
      call_->resume();
    } catch (...) {
      return finish(std::current_exception(), nullptr);
    }
    run();
  }

  /// Comes after the reply, or else when the client has gone or its deadline has passed.
  void on_done(bool /*ok*/) {
    std::unique_lock lock(mutex_);
    ended_ = true;
    if (!queued_ || !call_->withdraw()) return;
    lock.unlock();
    finish(std::make_exception_ptr(Cancelled()), nullptr);
  }

  void on_sent(bool /*ok*/) {}

  void run() {
    const bool was_slow = dispatcher_.begin_work(type_);
    if (dispatcher_.lowers_priority_) throttle_.begin(was_slow);
    {
      const std::unique_ptr<Message> reply(method_.reply_prototype->New());
      std::exception_ptr failure;
      try {
        method_.answer(*call_, *request_, reply.get());
      } catch (...) {
        failure = std::current_exception();
      }
      finish(failure, reply.get());
    }
    const bool is_slow = throttle_.end();
    dispatcher_.end_work(type_, throttle_.has_lowered_caller(), is_slow);
  }

  bool poll() {
    throttle_.poll();
    return ended_ || dispatcher_.gate_.out_of_time;
  }

  void finish(const std::exception_ptr& failure, const Message* reply) {
    call_.reset();
    const grpc::Status status =
        conclude(dispatcher_.gate_, context_, method_.name, arrival_, failure);
    ++pending_;
    if (status.ok()) {
      responder_.Finish(*reply, status, &sent_);
    } else {
      responder_.FinishWithError(status, &sent_);
    }
    request_.reset();
  }

  Dispatcher& dispatcher_;
  const UnaryMethod& method_;
  grpc::ServerContext context_;
  grpc::ServerAsyncResponseWriter<Message> responder_{&context_};
  std::unique_ptr<Message> request_{method_.request_prototype->New()};
  CallType type_;
  std::optional<Call> call_;
  std::optional<grpc::Alarm> alarm_;
  Clock::time_point arrival_;
  Throttle throttle_;

  std::mutex mutex_;  ///< Orders joining a queue against the call's end.
  bool queued_ = false;
  std::atomic<bool> ended_ = false;

  std::atomic<int> pending_ = 2;  ///< The events still to be handled: at first, accepted and done.
  Event accepted_{this, &UnaryCall::on_accepted};
  Event woken_{this, &UnaryCall::on_woken};
  Event done_{this, &UnaryCall::on_done};
  Event sent_{this, &UnaryCall::on_sent};
};

Dispatcher::Dispatcher(gate::Gate& gate, std::unique_ptr<grpc::ServerCompletionQueue> events,
                       bool lowers_priority)
    : gate_(gate), events_(std::move(events)), lowers_priority_(lowers_priority) {}

Dispatcher::~Dispatcher() { stop(); }

void Dispatcher::start(std::vector<UnaryMethod> methods) {
  methods_ = std::move(methods);
  for (const UnaryMethod& method : methods_) UnaryCall::await(*this, method);
  const std::scoped_lock lock(mutex_);
  add_threads();
}

void Dispatcher::stop() {
  std::unique_lock lock(mutex_);
  call_ended_.wait(lock, [this] { return calls_ == 0; });
  const std::list<std::future<void>> threads = std::exchange(threads_, {});
  lock.unlock();
  events_->Shutdown();
}

bool Dispatcher::begin_work(const CallType& type) {
  const std::scoped_lock lock(mutex_);
  --idle_threads_;
  add_threads();
  return std::ranges::find(slow_calls_, type) != slow_calls_.end();
}

void Dispatcher::end_work(const CallType& type, bool lowered, bool slow) {
  const std::scoped_lock lock(mutex_);
  if (!lowered) ++idle_threads_;
  std::erase(slow_calls_, type);
  if (slow) slow_calls_.push_back(type);
  if (slow_calls_.size() > kMostSlowCalls) slow_calls_.pop_front();
}

void Dispatcher::add_threads() {
  for (; idle_threads_ < kLeastIdleThreads; ++idle_threads_) {
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds()) == std::future_status::ready;
    });
    threads_.push_back(std::async(std::launch::async, [this] { poll(); }));
  }
}

// A thread cannot raise its priority again, so it ends after a slow call.
void Dispatcher::poll() {
  while (true) {
    void* tag = nullptr;
    bool ok = false;
    const auto next = events_->AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kIdleTime);
    if (next == grpc::CompletionQueue::SHUTDOWN) return;
    if (next == grpc::CompletionQueue::GOT_EVENT) {
      if (UnaryCall::handle(*static_cast<UnaryCall::Event*>(tag), ok)) return;
      continue;
    }
    const std::scoped_lock lock(mutex_);
    if (idle_threads_ > kLeastIdleThreads) {
      --idle_threads_;
      return;
    }
  }
}

}  // namespace skulk::service
