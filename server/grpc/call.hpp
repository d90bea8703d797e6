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

namespace skulk::service {

/// When a call holds a turn, once it has called `enter`.
enum class CallKind {
  kUnary,   ///< Until the call ends.
  kParts,   ///< A reply in parts: until the call ends, except during `write`.
  kFrames,  ///< Until the next `read` or `write`. Each frame enters anew.
  kWatch,   ///< Until the first `linger`. A watch only reads, so a drain may end it at any moment.
};

/// An environment has a queue for each kind of work, because each kind waits for other locks. So
/// queries never wait behind changes.
enum class Work : char { kQuery, kChange, kCrowd, kFrame };

/// A call whose token is known. One thread at a time uses it.
class Call {
 public:
  /// Throws Unauthenticated, and what admission throws.
  Call(gate::Gate& gate, grpc::ServerContext& context, CallKind kind, CancelCheck cancelled);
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

  /// Waits for a turn in one of an environment's queues. Throws as Admission::take_turn does.
  void enter(std::string_view environment_id, Work work);

  /// Like `enter`, without blocking. Returns true with a turn. Otherwise `wake` is called as in
  /// Admission::Waiter, unless `withdraw` returns true, and the caller then calls `resume`.
  [[nodiscard]] bool enter_or_queue(std::string_view environment_id, Work work,
                                    std::function<void()> wake);
  [[nodiscard]] bool withdraw() { return gate_.admission.withdraw(waiter_); }
  /// Throws Cancelled, and Overloaded if the call was shed.
  void resume();

  /// The value of a request header whose name is given in lower case. Empty if there is none.
  [[nodiscard]] std::string_view header(std::string_view name) const;

  /// Waits for the next frame, and checks the token anew. False after the last frame.
  /// Throws as the constructor does, and Cancelled.
  template <typename Stream, typename Frame>
  [[nodiscard]] bool read(Stream* stream, Frame* frame) {
    return read_with([&] { return stream->Read(frame); });
  }

  /// Holds no turn while it waits for the client. Throws Cancelled.
  template <typename Stream, typename Message>
  void write(Stream* stream, const Message& message) {
    write_with([&] { return stream->Write(message); });
  }

  /// Lets a watch go on without a turn, and checks the token anew. Throws Unauthenticated,
  /// Cancelled, and Unavailable once the server stops.
  void linger();

 private:
  bool read_with(const std::function<bool()>& read);
  void write_with(const std::function<bool()>& write);
  void address(std::string_view environment_id, Work work);
  void take_turn(gate::Admission::Claim claim);
  void give_turn_back();

  gate::Gate& gate_;
  grpc::ServerContext& context_;
  CallKind kind_;
  CancelCheck cancelled_;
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

/// Runs the handler of a stream on the calling thread, and concludes the call.
[[nodiscard]] grpc::Status serve(gate::Gate& gate, grpc::ServerContext& context,
                                 std::string_view method, CallKind kind,
                                 const std::function<void(Call&)>& handler);

}  // namespace skulk::service
