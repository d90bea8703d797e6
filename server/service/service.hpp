#pragma once

#include <memory>

namespace grpc {
class Service;
}

namespace skulk {
class World;
}

namespace skulk::service {

/// The handlers of skulk.v1.Skulk. `world` must outlive them.
[[nodiscard]] std::unique_ptr<grpc::Service> make_service(World& world);

}  // namespace skulk::service
