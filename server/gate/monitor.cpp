#include "server/gate/monitor.hpp"

#include <httplib.h>
#include <spdlog/spdlog.h>

#include <chrono>

#include "server/engine/core/error.hpp"

namespace skulk::gate {
namespace {

constexpr const char* kPlainText = "text/plain; charset=utf-8";

/// Connections that are served at once. httplib's default is 8, which a few idle clients use up.
constexpr std::size_t kHttpThreads = 128;

/// Each client occupies a thread, so slow clients and kept-alive connections are dropped.
void keep_visits_short(httplib::Server& http) {
  constexpr std::chrono::seconds kPatience{1};
  http.set_keep_alive_max_count(1);
  http.set_keep_alive_timeout(kPatience.count());
  http.set_read_timeout(kPatience);
  http.set_write_timeout(kPatience);
  http.set_payload_max_length(0);
}

/// Returns the port, or -1.
int bind_alone(httplib::Server& http, const Address& address) {
  // Replaces httplib's SO_REUSEPORT, with which a second server would silently share the port.
  const auto listener = std::make_shared<int>(-1);
  http.set_socket_options([listener](int socket) {
    *listener = socket;
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  int port = address.port;
  if (port == 0) {
    port = http.bind_to_any_port(address.bare_host());
  } else if (!http.bind_to_port(address.bare_host(), port)) {
    port = -1;
  }
  // httplib's backlog is 5, and a client that finds it full tries again only after a second.
  return port >= 0 && listen(*listener, SOMAXCONN) == 0 ? port : -1;
}

}  // namespace

Monitor::Monitor(const Address& address, const Metrics& metrics,
                 const std::function<Status()>& status)
    : http_(std::make_unique<httplib::Server>()) {
  using httplib::Request;
  using httplib::Response;
  http_->Get("/metrics", [&metrics, status](const Request&, Response& response) {
    response.set_content(metrics.exposition(status()), "text/plain; version=0.0.4; charset=utf-8");
  });
  http_->Get("/healthz",
             [](const Request&, Response& response) { response.set_content("ok\n", kPlainText); });
  http_->Get("/readyz", [status](const Request&, Response& response) {
    const bool ready = status().ready;
    response.status = ready ? 200 : 503;
    response.set_content(ready ? "ready\n" : "not ready\n", kPlainText);
  });
  keep_visits_short(*http_);
  http_->new_task_queue = [] { return new httplib::ThreadPool(kHttpThreads); };

  port_ = bind_alone(*http_, address);
  if (port_ < 0) {
    throw Error(fmt::format("cannot serve HTTP on {:?}: the port is taken or the host is not local",
                            fmt::format("{}:{}", address.host, address.port)));
  }
  listening_ = std::async(std::launch::async, [this] {
    if (!http_->listen_after_bind()) spdlog::error("the monitoring port has failed");
  });
  // httplib ignores `stop` until it is running.
  while (!http_->is_running() &&
         listening_.wait_for(std::chrono::milliseconds(1)) == std::future_status::timeout) {
  }
  spdlog::info("monitoring on {}:{}", address.host, port_);
}

Monitor::~Monitor() {
  http_->stop();
  listening_.wait();
}

}  // namespace skulk::gate
