#pragma once

#include <functional>
#include <future>
#include <memory>

#include "server/gate/address.hpp"
#include "server/gate/metrics.hpp"

namespace httplib {
class Server;
}

namespace skulk::gate {

/// Serves /metrics, /healthz and /readyz over HTTP, on its own threads, so calls cannot starve it.
class Monitor {
 public:
  /// Is serving by the time it returns. Throws Error if `address` cannot be bound.
  Monitor(const Address& address, const Metrics& metrics, const std::function<Status()>& status);
  ~Monitor();

  [[nodiscard]] int port() const { return port_; }

 private:
  std::unique_ptr<httplib::Server> http_;
  int port_ = 0;
  std::future<void> listening_;
};

}  // namespace skulk::gate
