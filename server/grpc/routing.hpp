#pragma once

#include "server/engine/level/validate.hpp"
#include "server/grpc/call.hpp"
#include "server/registry/registry.hpp"

namespace skulk::service {

/// Checks that a call may use an environment and was routed for it, and names the call's queue.
/// Without the routing header, a cluster's calls would go to any replica and take the environment
/// along.
inline QueueName queue_for(const Call& call, const Registry& registry, const std::string& id,
                           Access access, Work work) {
  constexpr std::string_view kRoutingHeader = "skulk-environment";
  call.authorize(id, access);
  if (registry.shared() && call.header(kRoutingHeader) != id && is_environment_id(id)) {
    throw InvalidInput(kRoutingHeader,
                       fmt::format("a cluster routes by this header, which must be '{}'", id));
  }
  return {id, work};
}

}  // namespace skulk::service
