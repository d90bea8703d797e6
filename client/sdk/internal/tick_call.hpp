#pragma once

#include <grpcpp/completion_queue.h>

#include <memory>
#include <optional>
#include <string>

#include "client/sdk/internal/connection.hpp"

namespace skulk::sdk {

/// One Tick call. It runs on a completion queue, because gRPC's blocking reads cannot time out, and
/// needs no thread: events are handled while the caller waits.
class TickCall {
 public:
  TickCall(const Connection& connection, const std::string& environment_id,
           const std::stop_token& stop);

  /// Cancels the call.
  ~TickCall();

  [[nodiscard]] bool can_write() const { return !writing_ && !finishing_ && !closed_; }

  /// Both need can_write().
  void write(const v1::TickRequest& frame);
  void half_close();

  /// Handles one event, or returns false if none came in time. Starts a new read only if `read`.
  bool step(bool read, Deadline deadline);

  /// The reply that the last step brought.
  [[nodiscard]] std::optional<v1::TickResponse> take_reply();

  /// Set once the call has ended, which is after its last reply.
  [[nodiscard]] const std::optional<grpc::Status>& end() const { return end_; }

  [[nodiscard]] const Context& context() const { return context_; }

 private:
  // Each operation's tag is the member that it changes.
  bool writing_ = true;  ///< The start of the call counts as the first write.
  bool reading_ = false;
  bool has_reply_ = false;
  bool closed_ = false;
  bool finishing_ = false;
  v1::TickResponse incoming_;
  grpc::Status status_;
  std::optional<grpc::Status> end_;

  grpc::CompletionQueue queue_;
  Context context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::TickRequest, v1::TickResponse>> stream_;
};

}  // namespace skulk::sdk
