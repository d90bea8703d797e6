#pragma once

#include <chrono>
#include <limits>
#include <optional>
#include <stop_token>

namespace skulk::sdk {

/// Any std::chrono duration converts to it.
using Seconds = std::chrono::duration<double>;

inline constexpr Seconds kNoTimeout{std::numeric_limits<double>::infinity()};

/// The largest message, either way, on a channel that the SDK makes.
inline constexpr int kMaxMessageBytes = 256 << 20;

struct ClientOptions {
  Seconds timeout{60};  ///< For each call that names none of its own.
};

struct CallOptions {
  std::optional<Seconds> timeout{};  ///< Then DEADLINE_EXCEEDED. Unset: the client's.
  std::stop_token stop{};            ///< A stop request, from any thread, gives CANCELLED.
};

}  // namespace skulk::sdk
