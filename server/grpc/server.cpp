#include "server/grpc/server.hpp"

#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "server/engine/core/parallel.hpp"
#include "server/gate/memory.hpp"
#include "server/gate/monitor.hpp"
#include "server/gate/tls.hpp"
#include "server/grpc/dispatcher.hpp"
#include "server/grpc/service.hpp"
#include "server/grpc/transport.hpp"
#include "server/registry/registry.hpp"
#include "server/store/periodic_task.hpp"

namespace skulk {
namespace {

/// Extra time after a drain: once for cancelled handlers to end, and once for the last replies.
constexpr std::chrono::seconds kDrainGrace{1};

Limits limits_in_force(const ServerOptions& options) {
  Limits limits = options.limits;
  // Far more than the cores: long builds and waits for the store also hold turns, and must leave
  // some for short queries.
  if (limits.running_calls == 0) {
    limits.running_calls = std::max(64U, 16 * std::thread::hardware_concurrency());
  }
  // Enough for one environment to use every core, and no more, which would only slow the others.
  if (limits.environment_calls == 0) {
    limits.environment_calls = std::max(2U, std::thread::hardware_concurrency());
  }
  // Without a port, a request is in the process's memory already.
  if (options.listen.empty()) limits.message_bytes = limits::kMessageBytes;
  return limits;
}

RenderEvents counted_in(gate::Metrics& metrics) {
  return {.drew = [&metrics](double seconds) { metrics.count_draw(seconds); },
          .gl_failed = [&metrics] { metrics.count_gl_failure(); }};
}

}  // namespace

struct Server::Parts {
  explicit Parts(const ServerOptions& options)
      : limits(limits_in_force(options)),
        gate{gate::Tokens(options.security.token_file),
             gate::Admission({{limits.running_calls, limits.queued_calls, limits.streams},
                              limits.memory_bytes,
                              limits.environment_calls,
                              limits.environment_queued}),
             gate::Metrics(service::method_names())},
        renderer(make_renderer(options.backend, counted_in(gate.metrics), options.gpu)),
        registry(renderer, limits, options.store,
                 [this](std::string_view id) { return gate.tokens.shares_of(id); }) {}

  [[nodiscard]] gate::Status status() const {
    gate::Status status;
    status.version = SKULK_VERSION;
    status.backend = renderer->description();
    status.registry_status = registry.registry_status();
    status.ready = serving && status.registry_status.ready;
    status.uptime_seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    status.memory_bytes = gate::resident_bytes();
    status.memory_limit_bytes = limits.memory_bytes;
    status.agents = registry.agent_count();
    status.load = gate.admission.load();
    return status;
  }

  void start_reporting_health() {
    constexpr std::chrono::milliseconds kInterval{200};
    health_reporter.emplace("report health", kInterval, [this, reported = true]() mutable {
      const bool ready = registry.registry_status().ready;
      // Sets the status of the whole server and of each named service.
      if (std::exchange(reported, ready) != ready) {
        server->GetHealthCheckService()->SetServingStatus(ready);
      }
    });
  }

  void refuse_new_calls() {
    if (!serving.exchange(false)) return;
    health_reporter.reset();
    server->GetHealthCheckService()->Shutdown();
    gate.admission.close();
  }

  void cancel_calls() {
    gate.out_of_time = true;
    gate.admission.interrupt_all();
  }

  /// Cancels the calls that are still open after `grace`.
  void close_port(std::chrono::seconds grace) {
    std::call_once(port_closed, [&] {
      server->Shutdown(std::chrono::system_clock::now() + grace);
      server->Wait();
      dispatcher->stop();
    });
  }

  void close_environments_once() {
    std::call_once(environments_closed, [this] { registry.close(); });
  }

  const std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  const Limits limits;
  gate::Gate gate;
  std::optional<ThreadLimit> thread_limit;
  std::shared_ptr<Renderer> renderer;
  service::Registry registry;
  std::atomic<bool> serving = false;
  service::Service service = service::make_service(registry, gate, [this] { return status(); });
  std::optional<service::Dispatcher> dispatcher;
  std::optional<gate::Monitor> monitor;
  std::unique_ptr<grpc::Server> server;
  int port = 0;
  std::optional<store::PeriodicTask> health_reporter;
  std::once_flag port_closed;
  std::once_flag environments_closed;
};

Server::Server(const ServerOptions& options) {
  service::enable_health_and_reflection();
  grpc::ServerBuilder builder;
  std::optional<gate::Address> address;
  std::optional<gate::Address> http;
  if (!options.listen.empty()) address = gate::Address::parse("listen", options.listen);
  if (!options.http.empty()) http = gate::Address::parse("http", options.http);
  const auto credentials = address ? gate::credentials_for(*address, options.security) : nullptr;

  parts_ = std::make_unique<Parts>(options);
  if (options.threads > 0) parts_->thread_limit.emplace(options.threads);
  if (address) start_workers();
  if (http)
    parts_->monitor.emplace(*http, parts_->gate.metrics,
                            [&parts = *parts_] { return parts.status(); });

  builder.RegisterService(parts_->service.registration.get());
  // Without a port there is one client, which no one needs protecting from.
  parts_->dispatcher.emplace(parts_->gate, builder.AddCompletionQueue(), address.has_value());
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  service::set_bounds(builder, parts_->limits);
  if (!options.security.token_file.empty()) service::guard_reflection(builder, parts_->gate.tokens);
  if (address) builder.AddListeningPort(options.listen, credentials, &parts_->port);
  parts_->server = builder.BuildAndStart();
  if (!parts_->server) {
    throw Error(fmt::format("cannot listen on {:?}: the port is taken or the host is not local",
                            options.listen));
  }
  parts_->dispatcher->start(std::move(parts_->service.methods));
  parts_->server->GetHealthCheckService()->SetServingStatus("skulk.v1.Skulk", true);
  parts_->start_reporting_health();
  parts_->serving = true;
  if (address) spdlog::info("listening on {}:{}", address->host, parts_->port);
}

Server::~Server() { shutdown(); }

std::shared_ptr<grpc::Channel> Server::in_process_channel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(limits::kMessageBytes);
  return parts_->server->InProcessChannel(arguments);
}

int Server::port() const { return parts_->port; }

int Server::http_port() const { return parts_->monitor ? parts_->monitor->port() : 0; }

void Server::reload_tokens() { parts_->gate.tokens.reload(); }

bool Server::drain(std::chrono::duration<double> patience) {
  gate::Admission& admission = parts_->gate.admission;
  parts_->refuse_new_calls();
  bool ended = admission.wait_until_empty(patience);
  if (!ended) {
    const gate::Load left = admission.load();
    spdlog::warn("the drain is over: cancelling the rest (running: {}, queued: {}, streams: {})",
                 left.running, left.queued, left.streams);
    parts_->cancel_calls();
    ended = admission.wait_until_empty(kDrainGrace);
  }
  parts_->close_environments_once();
  if (ended) parts_->close_port(kDrainGrace);
  return ended;
}

void Server::shutdown() {
  parts_->refuse_new_calls();
  parts_->close_port({});
  parts_->close_environments_once();
}

}  // namespace skulk
