#pragma once

#include <spdlog/sinks/ringbuffer_sink.h>

#include <atomic>
#include <functional>
#include <future>

#include "server/engine/core/error.hpp"
#include "tests/client/scratch.hpp"
#include "tests/gpu/driver_fault.hpp"
#include "tests/service/frames.hpp"

namespace skulk::test {

using Channel = std::shared_ptr<grpc::Channel>;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

inline const std::string kMoveGuard = R"(changes {move {id: "guard" position {x: 40 y: 90}}})";
inline const std::string kYardFrame = R"(environment_id: "yard" )";

/// Polls for up to a minute.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// A connection of its own, whose calls carry `authorization` unless that is empty.
[[nodiscard]] Channel channel_to(const std::string& address, const std::string& authorization = "",
                                 const std::shared_ptr<grpc::ChannelCredentials>& credentials =
                                     grpc::InsecureChannelCredentials());

/// Calls a method of any kind with one request. Its last reply is left in `reply`.
grpc::Status call_method(const Channel& channel, const std::string& method,
                         const google::protobuf::Message& request,
                         google::protobuf::Message* reply = nullptr);

/// "SERVING" or "NOT_SERVING", or why the check failed.
[[nodiscard]] std::string health_of(const Channel& channel, const std::string& service = "");

struct Page {
  int status = 0;  ///< 0: no answer.
  std::string body;
};

[[nodiscard]] Page http_get(const std::string& address, const std::string& path);

/// Tests that start their own server, on loopback ports.
class Gated : public ServiceTest {
 protected:
  Gated() { options.http = "127.0.0.1:0"; }
  void SetUp() override;

  /// Starts a server with `options`, and connects `stub`.
  void start(const std::string& authorization = "");
  /// The same, and creates the yard.
  void start_with_yard(const std::string& authorization = "");

  [[nodiscard]] std::string address() const;
  [[nodiscard]] Page get(const std::string& path) const;
  /// The value of a series, as in `skulk_calls_total{code="OK",method="Tick"}`. NaN if there is
  /// none.
  [[nodiscard]] double metric(const std::string& series) const;
  [[nodiscard]] std::string log() const;

  /// Makes a call on another thread.
  template <typename Method>
  std::future<grpc::Status> in_background(Method method, const std::string& text) {
    return std::async(std::launch::async, [=, this] { return status_of(method, text); });
  }

  Scratch scratch;

 private:
  std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> lines_ =
      std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(1000);
};

/// Tests that hold a call at work for as long as they like, in a driver that hangs.
class Stalled : public Gated {
 protected:
  Stalled() { options.backend = Backend::kGl; }
  void TearDown() override;

  /// Starts work that draws, and returns once it hangs.
  void stall(const std::function<void()>& start_work);
  /// The same, for a call that moves the yard's guard. Its status is left in `stalled_call`.
  void stall_a_call();
  void release();

  std::future<grpc::Status> stalled_call;
  /// Calls that cannot end before `release`.
  std::vector<std::future<grpc::Status>> waiting_calls;

 private:
  DriverFault driver_;
  std::atomic<bool> hangs_ = false;
};

}  // namespace skulk::test
