#pragma once

#include <cstddef>

#include "server/engine/level/limits.hpp"

namespace skulk {

/// The limits that an operator can set. A default from the engine's limits is also the maximum.
struct Limits {
  std::size_t message_bytes = 64 << 20;            ///< Largest request.
  std::size_t vertices = limits::kObstaclePoints;  ///< Obstacle vertices in one environment.
  std::size_t map_cells = limits::kMapCells;       ///< Visibility map cells in one environment.
  std::size_t observers = limits::kObservers;      ///< In one environment.
  std::size_t batch = 10'000;                      ///< Queries or probes in one list of a request.
  std::size_t environments = 10'000;               ///< In memory.
  std::size_t memory_bytes = 0;                    ///< Process memory. 0: no limit.
  std::size_t running_calls = 0;                   ///< Concurrent calls. 0: from the core count.
  std::size_t queued_calls = 1'024;                ///< Calls waiting for a turn.
  std::size_t streams = 4'096;                     ///< Open streams of all kinds.
  std::size_t agents = 100'000;                    ///< Agents and bodies in one environment.
  std::size_t checkpointed = 10'000;               ///< Environments, in memory or in the store.
  /// Running calls of one kind for one environment. 0: by the count of cores.
  std::size_t environment_calls = 0;
  std::size_t environment_queued = 512;  ///< Waiting calls of one kind for one environment.
};

}  // namespace skulk

/// What the service limits, beyond the engine's own limits.
namespace skulk::limits {

inline constexpr int kMessageBytes = 256 << 20;  ///< Largest request or reply.
inline constexpr std::size_t kSavedWorldBytes = 1 << 30;
inline constexpr std::size_t kPoints = 100'000;         ///< Visibility points in one request.
inline constexpr std::size_t kDeferredQueries = 1'024;  ///< Unfinished, in one Tick stream.

}  // namespace skulk::limits
