#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/completion_queue.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "server/grpc/call.hpp"

namespace grpc::internal {
class ServerAsyncStreamingInterface;
}

namespace skulk::service {

/// One of an environment's queues.
struct QueueName {
  std::string_view environment_id;
  Work work = Work::kQuery;
};

/// An RPC with one request and one reply.
struct UnaryMethod {
  using Message = google::protobuf::Message;

  std::string name;
  const Message* request_prototype = nullptr;
  const Message* reply_prototype = nullptr;
  /// Asks gRPC for the method's next call, as Service::RequestAsyncUnary does.
  std::function<void(grpc::ServerContext*, Message* request,
                     grpc::internal::ServerAsyncStreamingInterface*, grpc::ServerCompletionQueue*,
                     void* tag)>
      accept;
  /// Checks the call's rights, and must not block. Returns nullopt for a call that needs no turn.
  std::function<std::optional<QueueName>(const Call&, const Message& request)> route;
  std::function<void(Call&, const Message& request, Message* reply)> answer;
};

/// Runs unary calls. A call has a thread only while it holds a turn, so a long call holds up no
/// other, and a waiting call costs only its request's memory. The thread that gRPC wakes for a call
/// also answers the call if a turn is free.
class Dispatcher {
 public:
  /// With `lowers_priority`, a call that has run for kSlowWork goes on at a low priority. The
  /// next call of that method on that environment begins at a low priority.
  Dispatcher(gate::Gate& gate, std::unique_ptr<grpc::ServerCompletionQueue> events,
             bool lowers_priority);
  /// The gRPC server must have shut down, or never have started.
  ~Dispatcher();

  /// Call once the gRPC server has started.
  void start(std::vector<UnaryMethod> methods);
  /// Call once the gRPC server has shut down. Waits for the handlers that still run.
  void stop();

 private:
  class UnaryCall;
  /// A method and an environment's id.
  using CallType = std::pair<const UnaryMethod*, std::string>;

  /// Returns whether the last call of this type was slow.
  [[nodiscard]] bool begin_work(const CallType& type);
  void end_work(const CallType& type, bool lowered, bool slow);
  void poll();
  /// Keeps threads free to poll while the calling thread is busy. Needs the lock.
  void add_threads();

  gate::Gate& gate_;
  std::unique_ptr<grpc::ServerCompletionQueue> events_;
  bool lowers_priority_;
  std::vector<UnaryMethod> methods_;

  std::mutex mutex_;
  std::condition_variable call_ended_;
  std::size_t calls_ = 0;  ///< Including one for each method that waits to be accepted.
  std::size_t idle_threads_ = 0;
  std::deque<CallType> slow_calls_;  ///< The types whose last call was slow, oldest first.
  std::list<std::future<void>> threads_;
};

}  // namespace skulk::service
