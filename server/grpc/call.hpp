#pragma once

#include <grpcpp/support/status.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/engine/core/cancel.hpp"
#include "server/gate/gate.hpp"

namespace grpc {
class ServerContext;
}
namespace google::protobuf {
class Message;
}

namespace skulk::service {

/// How a call is made, and how long it holds a turn.
enum class CallKind {
  kUnary,   ///< Until the call ends.
  kParts,   ///< A reply in parts: until the call ends, except during `write`.
  kFrames,  ///< A stream of requests: until the request is answered. Each enters anew.
  kWatch,   ///< Until the first `linger`. A watch only reads, so a drain may end it at any moment.
};

/// An environment has a queue for each kind of work, because each kind waits for other locks. So
/// queries never wait behind changes.
enum class Work : char { kQuery, kChange, kCrowd, kFrame };

/// One of an environment's queues.
struct QueueName {
  std::string_view environment_id;
  Work work = Work::kQuery;
};

/// A call whose token is known. One thread at a time uses it.
class Call {
 public:
  /// Waits until the client has room for a message. Returns false if the client has gone.
  using Writer = std::function<bool(const google::protobuf::Message&)>;

  /// Throws Unauthenticated, and what admission throws.
  Call(gate::Gate& gate, grpc::ServerContext& context, CallKind kind, CancelCheck cancelled,
       Writer writer);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { give_turn_back(); }

  /// Turns true once the call is cancelled, past its deadline, or cut off by the end of a drain.
  /// It is cheap, and any thread may poll it until the handler returns.
  [[nodiscard]] const CancelCheck& cancelled() const { return cancelled_; }

  /// Throws PermissionDenied. Call it before looking the id up, so that the answer does not tell
  /// whether the environment exists.
  void authorize(std::string_view environment_id, Access access) const;
  [[nodiscard]] bool may_read(std::string_view environment_id) const;

  /// Returns true with a turn. Otherwise `wake` is called as in Admission::Waiter, unless
  /// `withdraw` returns true, and the caller then calls `resume`.
  [[nodiscard]] bool enter_or_queue(const QueueName& queue, std::function<void()> wake);
  [[nodiscard]] bool withdraw() { return gate_.admission.withdraw(waiter_); }
  /// Throws Cancelled, and Overloaded if the call was shed.
  void resume();

  /// The value of a request header whose name is given in lower case. Empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;

  /// Call before a read. A drain may end the stream from now on. Throws Unavailable once it has
  /// begun.
  void await_frame();
  /// Call after a read. Checks the token anew. Throws as the constructor does.
  void begin_frame();
  /// Call once a frame has been answered. Gives the turn back.
  void end_frame(bool has_reply);

  /// Sends one of several replies, and holds no turn while it waits for the client. Throws
  /// Cancelled.
  void write(const google::protobuf::Message& message);

  /// Lets a watch go on without a turn, and checks the token anew. Throws Unauthenticated,
  /// Cancelled, and Unavailable once the server stops.
  void linger();

 private:
  void give_turn_back();

  gate::Gate& gate_;
  grpc::ServerContext& context_;
  CallKind kind_;
  CancelCheck cancelled_;
  Writer writer_;
  gate::Rights rights_;
  std::optional<gate::Admission::Stream> stream_;
  gate::Admission::Waiter waiter_;
  bool has_turn_ = false;
  std::chrono::steady_clock::time_point queued_at_, frame_read_;
};

/// Maps a call's exception, which may be null, to its status, and counts the call under the RPC
/// name `method`. Left alone, gRPC would report any exception as UNKNOWN and drop its message.
[[nodiscard]] grpc::Status conclude(gate::Gate& gate, grpc::ServerContext& context,
                                    std::string_view method,
                                    std::chrono::steady_clock::time_point start,
                                    const std::exception_ptr& failure);

}  // namespace skulk::service
