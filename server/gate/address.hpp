#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace skulk::gate {

/// Where to listen.
struct Address {
  /// Reads HOST:PORT. Throws InvalidInput naming `field`. gRPC itself would take a missing port for
  /// 443, and wrap a large one.
  static Address parse(std::string_view field, std::string_view text);

  /// Without the brackets of an IPv6 address.
  [[nodiscard]] std::string bare_host() const;

  /// Only `localhost` and loopback addresses are: another name may come to mean anything.
  [[nodiscard]] bool is_loopback() const;

  std::string host;
  std::uint16_t port = 0;  ///< 0 picks a free one.
};

}  // namespace skulk::gate
