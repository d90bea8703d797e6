#include "server/grpc/dispatcher.hpp"

#include <grpc/grpc.h>
#include <grpcpp/alarm.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>

#include <atomic>

#include "server/grpc/throttle.hpp"

namespace skulk::service {
namespace {

/// One thread may be parsing a large request, which happens inside gRPC's poll.
constexpr std::size_t kLeastIdleThreads = 2;
/// A spare thread ends after this long, which frees its search memory.
constexpr std::chrono::seconds kIdleTime{5};
constexpr std::size_t kMostSlowCalls = 256;

/// A thread cannot raise its priority again, so it ends after slow work.
thread_local bool is_lowered = false;

grpc::ByteBuffer encoded(const Session::Message& message) {
  grpc::ByteBuffer bytes;
  bool is_own = false;
  const grpc::Status status =
      grpc::SerializationTraits<Session::Message>::Serialize(message, &bytes, &is_own);
  if (!status.ok()) throw Error("the reply could not be encoded: " + status.error_message());
  return bytes;
}

}  // namespace

/// One call, from before gRPC accepts it. It waits for one thing at a time: a request, a turn, or
/// the sending of a reply. It deletes itself after its last event.
class Dispatcher::AsyncCall {
 public:
  /// The tag of one of the call's events.
  struct Event {
    AsyncCall* call;
    void (AsyncCall::*handle)(bool ok);
  };

  static void await(Dispatcher& dispatcher, const Method& method) {
    {
      const std::scoped_lock lock(dispatcher.mutex_);
      ++dispatcher.calls_;
    }
    auto* call = new AsyncCall(dispatcher, method);
    call->context_.AsyncNotifyWhenDone(call->expect(call->done_));
    method.accept(&call->context_, call->request_.get(), &call->stream_, dispatcher.events_.get(),
                  call->expect(call->accepted_));
  }

  static void handle(const Event& event, bool ok) {
    AsyncCall* call = event.call;
    Dispatcher& dispatcher = call->dispatcher_;
    try {
      (call->*event.handle)(ok);
    } catch (...) {
      call->finish(std::current_exception());
    }
    if (--call->pending_ > 0) return;
    delete call;
    const std::scoped_lock lock(dispatcher.mutex_);
    if (--dispatcher.calls_ == 0) dispatcher.call_ended_.notify_all();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Message = Session::Message;
  using Next = Session::Next;

  AsyncCall(Dispatcher& dispatcher, const Method& method)
      : dispatcher_(dispatcher), method_(method) {}

  /// Returns the tag to give gRPC.
  Event* expect(Event& event) {
    ++pending_;
    return &event;
  }

  void on_accepted(bool ok) {
    if (!ok) {
      --pending_;  // A call that never began is never done.
      return;
    }
    await(dispatcher_, method_);
    arrival_ = Clock::now();
    call_.emplace(
        dispatcher_.gate_, context_, method_.kind, [this] { return poll(); },
        [this](const Message& part) { return write_part(part); });
    session_ = method_.open(*call_);
    if (method_.kind == CallKind::kFrames) return read();
    route();
  }

  void read() {
    call_->await_frame();
    stream_.Read(request_.get(), expect(read_));
  }

  void on_read(bool ok) {
    call_->begin_frame();
    has_request_ = ok;
    if (!ok && (ended_ || grpc_call_failed_before_recv_message(context_.c_call()) != 0))
      throw Cancelled();
    route();
  }

  void route() {
    const std::optional<QueueName> queue =
        has_request_ ? session_->route(*request_) : session_->route_end();
    type_ = {&method_, std::string(queue ? queue->environment_id : "")};
    if (!has_request_ && !queue) call_->await_frame();
    if (!queue || enter(*queue)) answer();
  }

  /// Returns false if the call has to wait.
  bool enter(const QueueName& queue) {
    const std::scoped_lock lock(mutex_);
    if (ended_) throw Cancelled();
    queued_ = !call_->enter_or_queue(queue, [this] {
      alarm_.emplace().Set(dispatcher_.events_.get(), gpr_time_0(GPR_CLOCK_MONOTONIC),
                           expect(woken_));
    });
    return !queued_;
  }

  void on_woken(bool /*ok*/) {
    {
      const std::scoped_lock lock(mutex_);
      queued_ = false;
    }
    call_->resume();
    answer();
  }

  /// Comes after the last reply, or else when the client has gone or its deadline has passed.
  void on_done(bool /*ok*/) {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    if (queued_ && call_->withdraw()) throw Cancelled();
  }

  [[nodiscard]] Next work() {
    if (has_request_) return session_->answer(*request_, reply_.get());
    return session_->end(reply_.get()) ? Next::kReplyAndFinish : Next::kFinish;
  }

  void answer() {
    if (!dispatcher_.was_slow(type_)) return answer_here(false);
    try {
      dispatcher_.slow_pool_.run([event = expect(in_slow_pool_)] { handle(*event, true); });
    } catch (...) {
      --pending_;
      throw;
    }
  }

  /// Does the work, which may take long, and sends its reply.
  void answer_here(bool in_slow_pool) {
    Throttle throttle;
    if (!in_slow_pool) dispatcher_.begin_work();
    // A watch lasts, and mostly sleeps.
    if (dispatcher_.lowers_priority_ && method_.kind != CallKind::kWatch)
      throttle.begin(in_slow_pool);
    throttle_ = &throttle;
    Next next = Next::kFinish;
    grpc::ByteBuffer bytes;
    std::exception_ptr failure;
    try {
      next = work();
      if (next == Next::kReplyAndRead || next == Next::kReplyAndFinish) bytes = encoded(*reply_);
    } catch (...) {
      failure = std::current_exception();
    }
    throttle_ = nullptr;
    const bool goes_on = !failure && (next == Next::kRead || next == Next::kReplyAndRead);
    if (goes_on) {
      call_->end_frame(bytes.Valid());
      reply_->Clear();
    } else {
      finish(failure, bytes);
    }
    dispatcher_.record(type_, throttle.end());
    if (!in_slow_pool) dispatcher_.end_work(throttle.has_lowered_caller());
    if (!goes_on) return;
    if (next == Next::kRead) return read();
    stream_.Write(bytes, expect(replied_));
  }

  void on_replied(bool ok) {
    if (!ok) throw Cancelled();
    read();
  }

  /// Blocks until another of the dispatcher's threads has handled the write's event.
  bool write_part(const Message& part) {
    std::future<bool> is_written = (part_written_ = {}).get_future();
    const grpc::ByteBuffer bytes = encoded(part);
    stream_.Write(bytes, expect(written_));
    return is_written.get();
  }

  void on_written(bool ok) { std::exchange(part_written_, {}).set_value(ok); }

  bool poll() {
    if (throttle_ != nullptr) throttle_->poll();
    return ended_ || dispatcher_.gate_.out_of_time;
  }

  void finish(const std::exception_ptr& failure, const grpc::ByteBuffer& reply = {}) {
    session_.reset();
    call_.reset();
    const grpc::Status status =
        conclude(dispatcher_.gate_, context_, method_.name, arrival_, failure);
    if (reply.Valid()) {
      stream_.WriteAndFinish(reply, {}, status, expect(finished_));
    } else {
      stream_.Finish(status, expect(finished_));
    }
    request_.reset();
    reply_.reset();
  }

  void on_finished(bool /*ok*/) {}

  Dispatcher& dispatcher_;
  const Method& method_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, Message> stream_{&context_};
  std::unique_ptr<Message> request_{method_.request_prototype->New()};
  std::unique_ptr<Message> reply_{method_.reply_prototype->New()};
  CallType type_;
  std::optional<Call> call_;
  std::unique_ptr<Session> session_;
  std::optional<grpc::Alarm> alarm_;
  std::promise<bool> part_written_;
  bool has_request_ = true;  ///< False once the client has half-closed.
  Clock::time_point arrival_;
  Throttle* throttle_ = nullptr;  ///< Set while a request is being answered.

  std::mutex mutex_;  ///< Orders joining a queue against the call's end.
  bool queued_ = false;
  std::atomic<bool> ended_ = false;

  std::atomic<int> pending_ = 0;  ///< The events still to be handled.
  Event accepted_{this, &AsyncCall::on_accepted};
  Event read_{this, &AsyncCall::on_read};
  Event woken_{this, &AsyncCall::on_woken};
  Event in_slow_pool_{this, &AsyncCall::answer_here};
  Event replied_{this, &AsyncCall::on_replied};
  Event written_{this, &AsyncCall::on_written};
  Event finished_{this, &AsyncCall::on_finished};
  Event done_{this, &AsyncCall::on_done};
};

Dispatcher::Dispatcher(gate::Gate& gate, std::unique_ptr<grpc::ServerCompletionQueue> events,
                       bool lowers_priority)
    : gate_(gate),
      events_(std::move(events)),
      lowers_priority_(lowers_priority),
      slow_pool_(kIdleTime) {}

Dispatcher::~Dispatcher() { stop(); }

void Dispatcher::start(std::vector<Method> methods) {
  methods_ = std::move(methods);
  for (const Method& method : methods_) AsyncCall::await(*this, method);
  const std::scoped_lock lock(mutex_);
  add_threads();
}

void Dispatcher::stop() {
  std::unique_lock lock(mutex_);
  call_ended_.wait(lock, [this] { return calls_ == 0; });
  const Threads threads = std::exchange(threads_, {});
  lock.unlock();
  events_->Shutdown();
}

bool Dispatcher::was_slow(const CallType& type) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::find(slow_calls_, type) != slow_calls_.end();
}

void Dispatcher::record(const CallType& type, bool slow) {
  const std::scoped_lock lock(mutex_);
  std::erase(slow_calls_, type);
  if (slow) slow_calls_.push_back(type);
  if (slow_calls_.size() > kMostSlowCalls) slow_calls_.pop_front();
}

void Dispatcher::begin_work() {
  const std::scoped_lock lock(mutex_);
  --idle_threads_;
  add_threads();
}

void Dispatcher::end_work(bool lowered) {
  const std::scoped_lock lock(mutex_);
  is_lowered = lowered;
  if (!lowered) ++idle_threads_;
}

void Dispatcher::add_threads() {
  for (; idle_threads_ < kLeastIdleThreads; ++idle_threads_)
    add_thread(threads_, [this] { poll(); });
}

void Dispatcher::poll() {
  while (!is_lowered) {
    void* tag = nullptr;
    bool ok = false;
    const auto next = events_->AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kIdleTime);
    if (next == grpc::CompletionQueue::SHUTDOWN) return;
    if (next == grpc::CompletionQueue::GOT_EVENT) {
      AsyncCall::handle(*static_cast<AsyncCall::Event*>(tag), ok);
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
