#pragma once

#include <chrono>
#include <limits>
#include <optional>
#include <stop_token>
#include <string>

namespace skulk::sdk {

/// Any std::chrono duration converts to it.
using Seconds = std::chrono::duration<double>;

inline constexpr Seconds kNoTimeout{std::numeric_limits<double>::infinity()};

/// The largest message, either way, on a channel that the SDK makes.
inline constexpr int kMaxMessageBytes = 256 << 20;

/// Each is PEM text, and not the name of a file.
struct TlsOptions {
  std::string ca{};           ///< Whose certificates are trusted. Empty: the system's authorities.
  std::string certificate{};  ///< The client's own, for mutual TLS. Empty: none.
  std::string key{};          ///< The private key of `certificate`.
};

struct ClientOptions {
  Seconds timeout{60};              ///< For each call that names none of its own.
  std::string token{};              ///< The bearer token of every call. Empty: none.
  std::optional<TlsOptions> tls{};  ///< Unset: plain text.

  /// For how long after its first failure a call is repeated while the server is away, within the
  /// call's timeout. 0: never. Nor is it if this client has never had an answer.
  Seconds retry_for{10};

  /// Handles keep what they have sent, and send it again to a server that has lost it.
  /// Off: they keep nothing, and throw FAILED_PRECONDITION then.
  bool restore = true;

  /// While a call is open, a server that is silent for this long is pinged, and has as long again
  /// to answer. At least 1 s. kNoTimeout: no pings.
  Seconds keepalive{2};
};

struct CallOptions {
  std::optional<Seconds> timeout{};  ///< Then DEADLINE_EXCEEDED. Unset: the client's.
  std::stop_token stop{};            ///< A stop request, from any thread, gives CANCELLED.
};

}  // namespace skulk::sdk
