#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/gate/gate.hpp"
#include "server/grpc/dispatcher.hpp"

namespace grpc {
class Service;
}

namespace skulk::service {

class Registry;

using StatusSource = std::function<gate::Status()>;

struct Service {
  std::unique_ptr<grpc::Service> streams;  ///< To register with the gRPC server.
  std::vector<UnaryMethod> unary_methods;  ///< For a Dispatcher. Valid as long as `streams` is.
};

/// The handlers of skulk.v1.Skulk. `registry` and `gate` must outlive the service.
[[nodiscard]] Service make_service(Registry& registry, gate::Gate& gate, StatusSource status);

/// The names of the service's methods, such as "PlanPath".
[[nodiscard]] std::vector<std::string> method_names();

}  // namespace skulk::service
