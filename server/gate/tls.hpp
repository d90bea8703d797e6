#pragma once

#include <memory>

#include "server/gate/address.hpp"
#include "server/gate/options.hpp"

namespace grpc {
class ServerCredentials;
}

namespace skulk::gate {

/// Plain text, TLS or mutual TLS, as `options` ask. Throws InvalidInput for files that will not do,
/// and for an `address` beyond loopback that `options` leave unguarded without saying `insecure`.
[[nodiscard]] std::shared_ptr<grpc::ServerCredentials> credentials_for(
    const Address& address, const SecurityOptions& options);

}  // namespace skulk::gate
