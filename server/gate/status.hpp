#pragma once

#include <cstddef>
#include <string>

namespace skulk::gate {

/// The state of the registry of environments.
struct RegistryStatus {
  std::size_t environments = 0;  ///< In memory.
  std::string store;             ///< "sqlite" or "postgresql". Empty: none.
  std::string store_error;       ///< Why the last write failed. Empty if it succeeded.
  bool ready = true;             ///< False for a replica that has lost its store.
};

/// The current amount of work, or the limits on it.
struct Load {
  std::size_t running = 0;  ///< Calls and frames that hold a turn.
  std::size_t queued = 0;   ///< Calls and frames that wait for a turn.
  std::size_t streams = 0;  ///< Open streams: ticks, watches and streamed replies.
};

/// A snapshot of a server's state, for GetStatus, the gauges and readiness.
struct Status {
  std::string version;
  std::string backend;
  bool ready = false;  ///< The server has started, is not stopping, and its registry is ready.
  double uptime_seconds = 0;
  std::size_t memory_bytes = 0;
  std::size_t memory_limit_bytes = 0;  ///< 0: none.
  std::size_t agents = 0;              ///< Agents and bodies in all environments.
  RegistryStatus registry_status;
  Load load;
};

}  // namespace skulk::gate
