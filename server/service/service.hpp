#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/gate/gate.hpp"
#include "server/service/limits.hpp"

namespace grpc {
class Service;
}

namespace skulk {
class World;
}

namespace skulk::service {

using StatusSource = std::function<gate::Status()>;

/// The handlers of skulk.v1.Skulk. `world` and `gate` must outlive them.
[[nodiscard]] std::unique_ptr<grpc::Service> make_service(World& world, gate::Gate& gate,
                                                          const Limits& limits,
                                                          StatusSource status);

/// The names of its methods, as in "PlanPath".
[[nodiscard]] std::vector<std::string> method_names();

}  // namespace skulk::service
