#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/gate/gate.hpp"
#include "server/grpc/method.hpp"

namespace grpc {
class Service;
}

namespace skulk::service {

class Registry;

using StatusSource = std::function<gate::Status()>;

struct Service {
  std::unique_ptr<grpc::Service> registration;  ///< To register with the gRPC server.
  std::vector<Method> methods;  ///< For a Dispatcher. Valid as long as `registration` is.
};

/// The handlers of skulk.v1.Skulk. `registry` and `gate` must outlive the service.
[[nodiscard]] Service make_service(Registry& registry, gate::Gate& gate, StatusSource status);

/// The names of the service's methods, such as "PlanPath".
[[nodiscard]] std::vector<std::string> method_names();

}  // namespace skulk::service
