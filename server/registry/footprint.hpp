#pragma once

#include <cstddef>

#include "server/engine/level/level_spec.hpp"

/// Estimates of peak memory, rounded up from what docs/operating/running.md measures.
namespace skulk::service {

inline constexpr std::size_t kObserverBytes = 4096;

/// For an environment without its level and its crowd.
[[nodiscard]] std::size_t environment_bytes(std::size_t cells, std::size_t observers);
/// For a level like `spec`, with this many vertices.
[[nodiscard]] std::size_t level_bytes(const LevelSpec& spec, std::size_t vertices);

}  // namespace skulk::service
