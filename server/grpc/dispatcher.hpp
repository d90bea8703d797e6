#pragma once

#include <grpcpp/completion_queue.h>

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "server/engine/core/low_priority_pool.hpp"
#include "server/grpc/method.hpp"

namespace skulk::service {

/// Runs calls. A call has a thread only while one of its requests is answered, so a long call holds
/// up no other, and a call that waits for a turn or a frame costs only memory. The thread that gRPC
/// wakes for a request also answers the request if a turn is free.
class Dispatcher {
 public:
  /// With `lowers_priority`, a request that has run for kSlowWork goes on at a low priority. The
  /// next request of that method on that environment runs on a thread of a LowPriorityPool.
  Dispatcher(gate::Gate& gate, std::unique_ptr<grpc::ServerCompletionQueue> events,
             bool lowers_priority);
  /// The gRPC server must have shut down, or never have started.
  ~Dispatcher();

  /// Call once the gRPC server has started.
  void start(std::vector<Method> methods);
  /// Call once the gRPC server has shut down. Waits for the handlers that still run.
  void stop();

 private:
  class AsyncCall;
  /// A method and an environment's id.
  using CallType = std::pair<const Method*, std::string>;

  /// Whether the last call of this type was slow.
  [[nodiscard]] bool was_slow(const CallType& type);
  void record(const CallType& type, bool slow);
  /// A polling thread calls these two round its work.
  void begin_work();
  void end_work(bool lowered);
  void poll();
  /// Keeps threads free to poll while the calling thread is busy. Needs the lock.
  void add_threads();

  gate::Gate& gate_;
  std::unique_ptr<grpc::ServerCompletionQueue> events_;
  bool lowers_priority_;
  std::vector<Method> methods_;

  std::mutex mutex_;
  std::condition_variable call_ended_;
  std::size_t calls_ = 0;  ///< Including one for each method that waits to be accepted.
  std::size_t idle_threads_ = 0;
  std::deque<CallType> slow_calls_;  ///< The types whose last call was slow, oldest first.
  Threads threads_;
  LowPriorityPool slow_pool_;
};

}  // namespace skulk::service
