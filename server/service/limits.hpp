#pragma once

#include <cstddef>

/// What the service limits, beyond the engine's own limits.
namespace skulk::limits {

inline constexpr int kMessageBytes = 256 << 20;         ///< Of a request or a reply.
inline constexpr std::size_t kQueries = 10'000;         ///< Or probes, in one list of a request.
inline constexpr std::size_t kPoints = 100'000;         ///< Whose visibility one request asks for.
inline constexpr std::size_t kDeferredQueries = 1'024;  ///< Unfinished, in one Tick stream.

}  // namespace skulk::limits
