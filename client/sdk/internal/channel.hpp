#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>

#include "client/sdk/options.hpp"

namespace skulk::sdk {

/// A channel with a connection of its own, which reconnects quickly.
[[nodiscard]] std::shared_ptr<grpc::Channel> channel_to(const std::string& address,
                                                        const ClientOptions& options);

}  // namespace skulk::sdk
