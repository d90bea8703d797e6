#pragma once

#include <string_view>

#include "server/api/limits.hpp"
#include "server/gate/tokens.hpp"

namespace grpc {
class ServerBuilder;
class ServerContextBase;
}  // namespace grpc

namespace skulk::service {

/// Makes the builders that are constructed from now on add Health and reflection.
void enable_health_and_reflection();

/// Bounds gRPC's messages, threads and buffers, and has it drop clients that have vanished.
void set_bounds(grpc::ServerBuilder& builder, const Limits& limits);

/// Requires a token for reflection, whose streams hold threads. `tokens` must outlive the server.
void guard_reflection(grpc::ServerBuilder& builder, const gate::Tokens& tokens);

/// The value of a request header whose name is given in lower case. Empty if there is none.
[[nodiscard]] std::string_view header_of(const grpc::ServerContextBase& context,
                                         std::string_view name);

}  // namespace skulk::service
