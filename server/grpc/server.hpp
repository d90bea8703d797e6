#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "server/api/limits.hpp"
#include "server/gate/options.hpp"
#include "server/gpu/backend.hpp"
#include "server/store/options.hpp"

namespace grpc {
class Channel;
}

namespace skulk {

struct ServerOptions {
  std::string listen;  ///< HOST:PORT; port 0 picks a free one. Empty: no port.
  Backend backend = Backend::kAuto;
  std::optional<std::size_t> gpu;  ///< An index among EGL's devices.
  std::size_t threads = 0;         ///< Most threads for one batch or update. 0: all cores.
  StoreOptions store;
  Limits limits;
  SecurityOptions security;
  std::string http;  ///< HOST:PORT for /metrics, /healthz and /readyz. Empty: none.
};

/// A running Skulk service, with health and reflection. It logs through spdlog's default logger.
class Server {
 public:
  /// The server is serving when this returns. Throws InvalidInput for a malformed or unguarded
  /// address or a bad token or certificate file, GpuError if the back end is unavailable, and Error
  /// if an address cannot be bound.
  explicit Server(const ServerOptions& options);
  ~Server();

  /// A channel that needs no port, and takes replies of any size that the server sends.
  /// Start no call on it after `shutdown`: gRPC 1.51 crashes on that.
  [[nodiscard]] std::shared_ptr<grpc::Channel> in_process_channel();

  /// The port that was bound; 0 if there is none.
  [[nodiscard]] int port() const;

  /// The port that was bound for `http`; 0 if there is none.
  [[nodiscard]] int http_port() const;

  /// Reads the token file again. A bad file throws InvalidInput, and the old tokens stay.
  void reload_tokens();

  /// Reports not ready, refuses new calls, ends each Tick stream after its current frame, and gives
  /// the calls in flight `patience` to finish. Then cancels the rest, and shuts down.
  ///
  /// Returns false if a handler is still running a second later. The environments have been stored
  /// by then, but `shutdown` and the destructor would block: exit the process without them.
  [[nodiscard]] bool drain(std::chrono::duration<double> patience);

  /// Ends every call and open stream, and waits for their handlers. A second call does nothing.
  void shutdown();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace skulk
