#include "server/gate/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <strings.h>

#include <charconv>

#include "server/engine/core/error.hpp"

namespace skulk::gate {

Address Address::parse(std::string_view field, std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && colon > 0) {
    Address address{std::string(text.substr(0, colon))};
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, address.port);
    const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
    if (error == std::errc() && stop == end &&
        (bracketed || address.host.find_first_of(":/[] ") == std::string::npos)) {
      return address;
    }
  }
  throw InvalidInput(
      fmt::format("{}: must be HOST:PORT with a port from 0 to 65535, is {:?}", field, text));
}

std::string Address::bare_host() const {
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

bool Address::is_loopback() const {
  const std::string bare = bare_host();
  if (in_addr v4{}; inet_pton(AF_INET, bare.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (in6_addr v6{}; inet_pton(AF_INET6, bare.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return strcasecmp(bare.c_str(), "localhost") == 0;
}

}  // namespace skulk::gate
