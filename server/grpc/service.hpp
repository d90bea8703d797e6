#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/api/limits.hpp"
#include "server/gate/gate.hpp"

namespace grpc {
class Service;
}

namespace skulk::service {

class Registry;

using StatusSource = std::function<gate::Status()>;

/// The handlers of skulk.v1.Skulk. `registry` and `gate` must outlive the service.
[[nodiscard]] std::unique_ptr<grpc::Service> make_service(Registry& registry, gate::Gate& gate,
                                                          const Limits& limits,
                                                          StatusSource status);

/// The names of the service's methods, such as "PlanPath".
[[nodiscard]] std::vector<std::string> method_names();

}  // namespace skulk::service
