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

/// The largest message, in either direction, on a channel that the SDK makes.
inline constexpr int kMaxMessageBytes = 256 << 20;

// With empty braces, a game's compiler does not warn of a field that an initialiser leaves out.
// NOLINTBEGIN(readability-redundant-member-init)

/// Each field is PEM text, not a file name.
struct TlsOptions {
  std::string ca{};           ///< The trusted authorities. Empty: the system's.
  std::string certificate{};  ///< The client's certificate, for mutual TLS. Empty: none.
  std::string key{};          ///< The private key of `certificate`.
};

struct ClientOptions {
  Seconds timeout{60};              ///< For each call that sets no timeout of its own.
  std::string token{};              ///< The bearer token of every call. Empty: none.
  std::optional<TlsOptions> tls{};  ///< Unset: plain text.

  /// How long after its first failure a call is retried while the server is away, within the call's
  /// timeout. 0: no retries. A client that has never had an answer does not retry either.
  Seconds retry_for{10};

  /// Handles log their writes, and resend them to a server that has lost them. If false, handles
  /// log nothing, and throw FAILED_PRECONDITION once the epoch has changed.
  bool restore = true;

  /// While a call is open, a server that is silent for this long is pinged, and has as long again
  /// to answer. At least 1 s. kNoTimeout: no pings.
  Seconds keepalive{2};
};

struct CallOptions {
  std::optional<Seconds> timeout{};  ///< Ends in DEADLINE_EXCEEDED. Unset: the client's timeout.
  std::stop_token stop{};            ///< A stop request, from any thread, gives CANCELLED.
};

// NOLINTEND(readability-redundant-member-init)

}  // namespace skulk::sdk
