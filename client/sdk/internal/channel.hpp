#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>
#include <string_view>

#include "client/sdk/options.hpp"

namespace skulk::sdk {

/// Whether a gRPC target is `localhost` or a loopback address, with or without a scheme and a port.
[[nodiscard]] bool is_loopback(std::string_view target);

/// A channel with a connection of its own, which reconnects quickly. It takes an HTTP proxy from
/// the environment, as gRPC does, unless the address is on loopback.
[[nodiscard]] std::shared_ptr<grpc::Channel> channel_to(const std::string& address,
                                                        const ClientOptions& options);

}  // namespace skulk::sdk
