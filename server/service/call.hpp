#pragma once

#include <grpcpp/support/status.h>

#include <functional>

#include "server/engine/core/cancel.hpp"

namespace grpc {
class ServerContext;
}

namespace skulk::service {

/// Runs a handler, and gives what it throws a status code. Left alone, gRPC would report any
/// exception as UNKNOWN and drop its message.
///
/// The check that `work` gets turns true once the call is cancelled or past its deadline. It is
/// cheap, and any thread may poll it until `work` returns.
[[nodiscard]] grpc::Status to_status(const grpc::ServerContext& context,
                                     const std::function<void(const CancelCheck&)>& work);

}  // namespace skulk::service
