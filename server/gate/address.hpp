#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace skulk::gate {

/// Where to listen.
struct Address {
  /// Parses HOST:PORT. Throws InvalidInput naming `field`. gRPC itself would default a missing port
  /// to 443, and wrap a port that is too large.
  static Address parse(std::string_view field, std::string_view text);

  /// Without the brackets of an IPv6 address.
  [[nodiscard]] std::string bare_host() const;

  /// True only for `localhost` and loopback addresses, since other names could resolve anywhere.
  [[nodiscard]] bool is_loopback() const;

  std::string host;
  std::uint16_t port = 0;  ///< 0 picks a free port.
};

}  // namespace skulk::gate
