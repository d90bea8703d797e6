#include "server/service/call.hpp"

#include <grpcpp/server_context.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace skulk::service {
namespace {

/// Asks gRPC whether a call has ended. Asking costs a system call and gRPC lets only a few threads
/// ask at once, so one thread asks each millisecond and the others read its answer.
class CallWatch {
 public:
  explicit CallWatch(const grpc::ServerContext& context) : context_(context) {}

  bool ended() {
    if (!ended_ && Clock::now() >= next_poll_.load()) {
      if (const std::unique_lock lock(polling_, std::try_to_lock); lock) {
        ended_ = context_.IsCancelled();
        next_poll_ = Clock::now() + kInterval;
      }
    }
    return ended_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{1};

  const grpc::ServerContext& context_;
  std::mutex polling_;
  std::atomic<Clock::time_point> next_poll_ = Clock::now() + kInterval;
  std::atomic<bool> ended_ = false;
};

template <typename Kind>
bool is(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

grpc::StatusCode code_of(const std::exception& error, const grpc::ServerContext& context) {
  if (is<InvalidInput>(error)) return grpc::INVALID_ARGUMENT;
  if (is<NotFound>(error)) return grpc::NOT_FOUND;
  if (is<AlreadyExists>(error)) return grpc::ALREADY_EXISTS;
  if (is<StaleEpoch>(error)) return grpc::FAILED_PRECONDITION;
  if (is<StaleLevel>(error)) return grpc::ABORTED;
  if (is<Unavailable>(error)) return grpc::UNAVAILABLE;
  if (is<Unreadable>(error)) return grpc::DATA_LOSS;
  if (is<LimitExceeded>(error)) return grpc::RESOURCE_EXHAUSTED;
  if (is<Cancelled>(error)) {
    const bool late = std::chrono::system_clock::now() >= context.deadline();
    return late ? grpc::DEADLINE_EXCEEDED : grpc::CANCELLED;
  }
  return grpc::INTERNAL;
}

/// A message may quote an id of any length, and a client drops a status whose header passes 8 KiB.
std::string shortened(std::string_view message) {
  std::size_t size = 1000;
  if (message.size() <= size) return std::string(message);
  while (size > 0 && (message[size] & 0xC0) == 0x80) --size;  // Keeps a UTF-8 character whole.
  return std::string(message.substr(0, size)) + "...";
}

}  // namespace

grpc::Status to_status(const grpc::ServerContext& context,
                       const std::function<void(const CancelCheck&)>& work) {
  try {
    CallWatch watch(context);
    work([&watch] { return watch.ended(); });
    return grpc::Status::OK;
  } catch (const std::exception& error) {
    grpc::Status status(code_of(error, context), shortened(error.what()));
    const bool ours = status.error_code() == grpc::INTERNAL;
    spdlog::log(ours ? spdlog::level::err : spdlog::level::debug, "a call from {} failed: {:?}",
                context.peer(), status.error_message());
    return status;
  }
}

}  // namespace skulk::service
