#pragma once

#include "client/sdk/internal/prepare_to_connect.hpp"
#include "tests/service/fixture.hpp"

namespace skulk::test {

/// A plain gRPC client of one server, which neither retries nor restores, and calls about one
/// environment.
class Caller {
 public:
  template <typename Request, typename Reply>
  using Unary = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Reply*);

  Caller(const std::string& address, std::string id) : id_(std::move(id)) {
    sdk::prepare_to_connect();
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    const auto channel =
        grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
    channel->WaitForConnected(std::chrono::system_clock::now() + kPatience);
    stub_ = v1::Skulk::NewStub(channel);
  }

  [[nodiscard]] Stub& stub() const { return *stub_; }

  template <typename Request, typename Reply>
  grpc::Status attempt(Unary<Request, Reply> method, const std::string& text = "",
                       Reply* reply = nullptr) const {
    auto request = parse<Request>(text);
    if constexpr (requires { request.environment_id(); }) request.set_environment_id(id_);
    if constexpr (requires { request.environment(); }) request.mutable_environment()->set_id(id_);
    grpc::ClientContext context;
    context.AddMetadata("skulk-environment", id_);
    context.set_deadline(std::chrono::system_clock::now() + kPatience);
    Reply unread;
    return (*stub_.*method)(&context, request, reply != nullptr ? reply : &unread);
  }

  /// Makes a call that must succeed.
  template <typename Request, typename Reply>
  Reply call(Unary<Request, Reply> method, const std::string& text = "") const {
    Reply reply;
    const grpc::Status status = attempt(method, text, &reply);
    EXPECT_TRUE(status.ok()) << status;
    return reply;
  }

  [[nodiscard]] v1::EnvironmentSummary summary() const {
    return call(&Stub::GetEnvironment).summary();
  }
  [[nodiscard]] double guard_x() const {
    return call(&Stub::ListObservers).observers().at(0).position().x();
  }

 private:
  static constexpr std::chrono::seconds kPatience{60};

  std::string id_;
  std::unique_ptr<Stub> stub_;
};

/// A CreateEnvironmentRequest for an open hall, whose "guard" at (1, 1) sees 1 unit all round.
inline const std::string kHall = R"(
  environment {bounds {max {x: 20 y: 10}} cell_size: 0.5 graph_spacing: 2}
  observers {id: "guard" position {x: 1 y: 1} range: 1} )";

/// LevelChanges that add a door, which is named for `number`.
inline std::string adding_door(int number) {
  return "set_doors {id: '" + std::to_string(number) + "' from {x: 19 y: 9} to {x: 19 y: 10}} ";
}

/// ObserverChanges.
inline std::string moving_guard(int x) {
  return "move {id: 'guard' position {x: " + std::to_string(x) + " y: 1}} ";
}

inline std::string as_changes(const std::string& fields) { return "changes {" + fields + "} "; }

}  // namespace skulk::test
