#pragma once

#include <memory>

#include "server/gate/address.hpp"
#include "server/gate/options.hpp"

namespace grpc {
class ServerCredentials;
}

namespace skulk::gate {

/// Plain text, TLS or mutual TLS, as `options` ask. Throws InvalidInput for unusable files, and for
/// an unprotected `address` beyond loopback unless `options.insecure` is set.
[[nodiscard]] std::shared_ptr<grpc::ServerCredentials> credentials_for(
    const Address& address, const SecurityOptions& options);

}  // namespace skulk::gate
