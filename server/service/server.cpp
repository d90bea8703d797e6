#include "server/service/server.hpp"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <spdlog/spdlog.h>

#include <charconv>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

#include "grpc/health/v1/health.pb.h"
#include "server/engine/core/parallel.hpp"
#include "server/engine/world/world.hpp"
#include "server/service/limits.hpp"
#include "server/service/service.hpp"

namespace skulk {
namespace {

/// How many idle handler threads are kept. gRPC keeps two, and would start a thread, with cold
/// search memory, for most calls of a busy server.
constexpr int kIdleHandlers = 64;

/// The HOST of HOST:PORT. gRPC itself would take a missing port for 443 and wrap a large one.
std::string host_of(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  if (colon != std::string::npos && colon > 0) {
    std::string host = address.substr(0, colon);
    const char* const end = address.data() + address.size();
    std::uint16_t port = 0;
    const auto [stop, error] = std::from_chars(address.data() + colon + 1, end, port);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (error == std::errc() && stop == end &&
        (bracketed || host.find_first_of(":/[] ") == std::string::npos)) {
      return host;
    }
  }
  throw InvalidInput(
      fmt::format("listen: must be HOST:PORT with a port from 0 to 65535, is {:?}", address));
}

void enable_health_and_reflection() {
  static std::once_flag once;
  std::call_once(once, [] {
    google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });
}

}  // namespace

struct Server::Parts {
  explicit Parts(Backend backend) : world(make_renderer(backend)) {}

  std::optional<ThreadLimit> thread_limit;
  World world;
  std::unique_ptr<grpc::Service> service = service::make_service(world);
  std::unique_ptr<grpc::Server> server;
  int port = 0;
  std::once_flag stopped;
};

Server::Server(const ServerOptions& options) {
  const bool listens = !options.listen.empty();
  const std::string host = listens ? host_of(options.listen) : "";
  parts_ = std::make_unique<Parts>(options.backend);
  if (options.threads > 0) parts_->thread_limit.emplace(options.threads);

  enable_health_and_reflection();
  grpc::ServerBuilder builder;
  builder.RegisterService(parts_->service.get());
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.SetMaxReceiveMessageSize(limits::kMessageBytes);
  builder.SetMaxSendMessageSize(limits::kMessageBytes);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleHandlers);
  if (listens) {
    builder.AddListeningPort(options.listen, grpc::InsecureServerCredentials(), &parts_->port);
  }
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) {
    throw Error(fmt::format("cannot listen on {:?}: the port is taken or the host is not local",
                            options.listen));
  }
  parts_->server->GetHealthCheckService()->SetServingStatus("skulk.v1.Skulk", true);
  if (listens) spdlog::info("listening on {}:{}", host, parts_->port);
}

Server::~Server() { shutdown(); }

std::shared_ptr<grpc::Channel> Server::in_process_channel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(limits::kMessageBytes);
  return parts_->server->InProcessChannel(arguments);
}

int Server::port() const { return parts_->port; }

void Server::shutdown() {
  std::call_once(parts_->stopped, [this] {
    parts_->server->GetHealthCheckService()->Shutdown();
    // A deadline that has passed cancels the calls; without one, an open stream would stall this.
    parts_->server->Shutdown(std::chrono::system_clock::now());
    parts_->server->Wait();
  });
}

}  // namespace skulk
