#include "server/grpc/dispatcher.hpp"

#include <grpcpp/alarm.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>

#include <atomic>
#include <thread>

#include "server/engine/core/priority.hpp"

namespace skulk::service {
namespace {

/// One thread may be parsing a large request, which happens inside gRPC's poll.
constexpr std::size_t kLeastIdleThreads = 2;
/// A spare thread ends after this long, which frees its search memory.
constexpr std::chrono::seconds kIdleTime{5};
constexpr std::chrono::microseconds kYieldInterval{200};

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
    const bool lowered = call->lowered_ == gettid();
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
    {
      const std::scoped_lock lock(dispatcher_.mutex_);
      --dispatcher_.idle_threads_;
      dispatcher_.add_threads();
    }
    thread_ = gettid();
    if (dispatcher_.lowers_priority_) slow_at_ = Clock::now() + kSlowWork;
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
    const std::scoped_lock lock(dispatcher_.mutex_);
    if (lowered_ == 0) ++dispatcher_.idle_threads_;
  }

  bool poll() {
    if (const Clock::time_point now = Clock::now(); now > slow_at_) make_way(now);
    return ended_ || dispatcher_.gate_.out_of_time;
  }

  /// The workers that help a slow call serve other calls too, so they keep their priority and
  /// yield.
  void make_way(Clock::time_point now) {
    thread_local Clock::time_point next_yield;
    if (lowered_ == 0) lower_priority(lowered_ = thread_);
    if (now < next_yield) return;
    next_yield = now + kYieldInterval;
    if (gettid() != thread_) std::this_thread::yield();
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
  std::optional<Call> call_;
  std::optional<grpc::Alarm> alarm_;
  Clock::time_point arrival_, slow_at_ = Clock::time_point::max();
  pid_t thread_ = 0;
  std::atomic<pid_t> lowered_ = 0;  ///< The thread whose priority the call has lowered.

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
