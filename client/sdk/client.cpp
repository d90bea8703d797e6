#include "client/sdk/client.hpp"

#include <absl/base/internal/sysinfo.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <utility>

#include "client/sdk/connection.hpp"

namespace skulk::sdk {
namespace {

std::shared_ptr<grpc::Channel> channel_to(const std::string& address) {
  // gRPC 1.51 takes a lock between connect() and its look at errno. The first time that any lock is
  // contended, Abseil looks this figure up and sets errno, which would fail a good connection.
  absl::base_internal::NominalCPUFrequency();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetMaxSendMessageSize(kMaxMessageBytes);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

Client::Client(const std::string& address, const ClientOptions& options)
    : Client(channel_to(address), options) {}

Client::Client(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(channel, options)) {}

CreatedEnvironment Client::create_environment(const v1::CreateEnvironmentRequest& request,
                                              const CallOptions& options) const {
  auto response = connection_->call(&Stub::CreateEnvironment, request, options);
  Environment handle = environment(response.summary().id(), response.summary().revision().epoch());
  return {std::move(handle), std::move(response)};
}

Environment Client::open_environment(const std::string& id, const CallOptions& options) const {
  return environment(id, environment(id, 0).get({}, options).summary().revision().epoch());
}

Environment Client::environment(const std::string& id, std::uint64_t epoch) const {
  return {connection_, id, epoch};
}

v1::ListEnvironmentsResponse Client::list_environments(const v1::ListEnvironmentsRequest& request,
                                                       const CallOptions& options) const {
  return connection_->call(&Stub::ListEnvironments, request, options);
}

}  // namespace skulk::sdk
