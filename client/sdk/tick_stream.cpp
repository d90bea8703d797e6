#include "client/sdk/tick_stream.hpp"

#include <grpcpp/completion_queue.h>

#include <deque>
#include <utility>

#include "client/sdk/connection.hpp"

namespace skulk::sdk {

/// The call runs on a completion queue, because gRPC's blocking reads cannot time out. It needs no
/// thread: events are handled while the caller waits. Each operation's tag is the member that it
/// changes.
class TickStream::Call {
 public:
  Call(std::shared_ptr<const Connection> connection, std::string id, std::uint64_t epoch,
       const CallOptions& options)
      : connection_(std::move(connection)),
        id_(std::move(id)),
        epoch_(epoch),
        timeout_(connection_->timeout(options)),
        context_(kNoTimeout, options.stop),
        stream_(connection_->stub().AsyncTick(&context_, &queue_, &writing_)) {}

  ~Call() {
    context_.TryCancel();
    queue_.Shutdown();
    void* tag = nullptr;
    for (bool ok = false; queue_.Next(&tag, &ok);) {
    }
  }

  void send(v1::TickRequest request) {
    request.set_environment_id(id_);
    request.set_epoch(epoch_);
    wait_until([&] { return can_write(); });
    if (end_) throw_end();
    writing_ = true;
    stream_->Write(request, &writing_);
  }

  v1::TickResponse receive() {
    wait_until([&] { return !replies_.empty(); });
    return take();
  }

  std::optional<v1::TickResponse> try_receive(Seconds wait) {
    if (!run_until([&] { return !replies_.empty(); }, wait)) return std::nullopt;
    return take();
  }

  void close() {
    wait_until([&] {
      replies_.clear();
      if (can_write() && !closed_) {
        writing_ = closed_ = true;
        stream_->WritesDone(&writing_);
      }
      return false;
    });
    check(end_.value_or(grpc::Status::OK));
  }

 private:
  [[nodiscard]] bool can_write() const { return !writing_ && !finishing_; }

  /// Handles events until `ready` holds or the stream has ended; false if the time runs out first.
  template <class Ready>
  bool run_until(Ready ready, Seconds timeout) {
    const Deadline deadline = deadline_after(timeout);
    while (!ready() && !end_) {
      if (!reading_ && !finishing_ && replies_.size() < kMaxUnreadReplies) {
        reading_ = true;
        stream_->Read(&incoming_, &reading_);
      }
      void* tag = nullptr;
      bool ok = false;
      if (queue_.AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) return false;
      handle(tag, ok);
    }
    return true;
  }

  /// A failed write needs no handling, since the read then fails too.
  void handle(const void* tag, bool ok) {
    if (tag == &writing_) {
      writing_ = false;
    } else if (tag == &end_) {
      end_ = status_;
    } else if (ok) {
      reading_ = false;
      replies_.emplace_back().Swap(&incoming_);
    } else {
      finishing_ = true;
      stream_->Finish(&status_, &end_);
    }
  }

  template <class Ready>
  void wait_until(Ready ready) {
    if (run_until(ready, timeout_)) return;
    context_.TryCancel();
    end_ = grpc::Status(grpc::DEADLINE_EXCEEDED, "timed out waiting on the tick stream");
  }

  v1::TickResponse take() {
    if (replies_.empty()) throw_end();
    v1::TickResponse reply = std::move(replies_.front());
    replies_.pop_front();
    return reply;
  }

  [[noreturn]] void throw_end() const {
    check(end_.value_or(grpc::Status::OK));
    throw Error(grpc::FAILED_PRECONDITION, "the tick stream is closed");
  }

  std::shared_ptr<const Connection> connection_;
  std::string id_;
  std::uint64_t epoch_;
  Seconds timeout_;

  bool writing_ = true;  ///< The start of the call counts as the first write.
  bool reading_ = false;
  bool closed_ = false;
  bool finishing_ = false;
  v1::TickResponse incoming_;
  std::deque<v1::TickResponse> replies_;
  grpc::Status status_;
  std::optional<grpc::Status> end_;  ///< Set once the stream has ended.

  grpc::CompletionQueue queue_;
  Context context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>> stream_;
};

TickStream::TickStream(std::shared_ptr<const Connection> connection, std::string id,
                       std::uint64_t epoch, const CallOptions& options)
    : call_(std::make_unique<Call>(std::move(connection), std::move(id), epoch, options)) {}

TickStream::TickStream(TickStream&&) noexcept = default;
TickStream& TickStream::operator=(TickStream&&) noexcept = default;
TickStream::~TickStream() = default;

void TickStream::send(v1::TickRequest request) { call_->send(std::move(request)); }

v1::TickResponse TickStream::receive() { return call_->receive(); }

std::optional<v1::TickResponse> TickStream::try_receive(Seconds wait) {
  return call_->try_receive(wait);
}

v1::TickResponse TickStream::tick(v1::TickRequest request) {
  send(std::move(request));
  return receive();
}

void TickStream::close() { call_->close(); }

}  // namespace skulk::sdk
