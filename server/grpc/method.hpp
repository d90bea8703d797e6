#pragma once

#include <google/protobuf/message.h>

#include <memory>

#include "server/grpc/call.hpp"

namespace grpc {
class ServerCompletionQueue;
namespace internal {
class ServerAsyncStreamingInterface;
}
}  // namespace grpc

namespace skulk::service {

/// Answers the requests of one call, one at a time, on any thread. An exception ends the call.
class Session {
 public:
  using Message = google::protobuf::Message;

  /// What follows a request.
  enum class Next { kRead, kReplyAndRead, kReplyAndFinish, kFinish };

  virtual ~Session() = default;

  /// Checks the call's rights, and must not block. Returns nullopt if the request needs no turn.
  [[nodiscard]] virtual std::optional<QueueName> route(const Message& request) = 0;
  /// Runs with the turn that `route` asked for. `reply` is empty.
  [[nodiscard]] virtual Next answer(const Message& request, Message* reply) = 0;

  /// These two stand for the two above, once a read finds that the client has sent its last
  /// request. A drain may cut off an end that needs no turn. `end` returns whether `reply` is to be
  /// sent.
  [[nodiscard]] virtual std::optional<QueueName> route_end() { return std::nullopt; }
  [[nodiscard]] virtual bool end(Message* /*reply*/) { return false; }
};

/// One RPC of the service.
struct Method {
  std::string name;
  CallKind kind = CallKind::kUnary;
  const Session::Message* request_prototype = nullptr;
  const Session::Message* reply_prototype = nullptr;
  /// Asks gRPC for the method's next call. Unless the kind is kFrames, the request comes with it.
  std::function<void(grpc::ServerContext*, Session::Message* request,
                     grpc::internal::ServerAsyncStreamingInterface*, grpc::ServerCompletionQueue*,
                     void* tag)>
      accept;
  std::function<std::unique_ptr<Session>(Call&)> open;
};

}  // namespace skulk::service
