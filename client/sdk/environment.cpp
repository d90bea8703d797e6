#include "client/sdk/environment.hpp"

#include <utility>

#include "client/sdk/connection.hpp"

namespace skulk::sdk {

struct Environment::State {
  std::shared_ptr<const Connection> connection;
  std::string id;
  std::uint64_t epoch = 0;

  template <class Request>
  const Request& addressed(Request& request) const {
    request.set_environment_id(id);
    request.set_epoch(epoch);
    return request;
  }

  template <class Method, class Request>
  auto call(Method method, Request request, const CallOptions& options) const {
    return connection->call(method, addressed(request), options);
  }

  template <class Response, class Method, class Request>
  Response merged(Method method, Request request, const CallOptions& options) const {
    Response whole;
    connection->read(method, addressed(request), options,
                     [&](const Response& part) { whole.MergeFrom(part); });
    return whole;
  }
};

Environment::Environment(std::shared_ptr<const Connection> connection, std::string id,
                         std::uint64_t epoch)
    : state_(std::make_shared<State>(State{std::move(connection), std::move(id), epoch})) {}

const std::string& Environment::id() const { return state_->id; }

std::uint64_t Environment::epoch() const { return state_->epoch; }

v1::GetEnvironmentResponse Environment::get(v1::GetEnvironmentRequest request,
                                            const CallOptions& options) const {
  return state_->call(&Stub::GetEnvironment, std::move(request), options);
}

v1::DeleteEnvironmentResponse Environment::destroy(v1::DeleteEnvironmentRequest request,
                                                   const CallOptions& options) const {
  return state_->call(&Stub::DeleteEnvironment, std::move(request), options);
}

v1::UpdateLevelResponse Environment::update_level(v1::UpdateLevelRequest request,
                                                  const CallOptions& options) const {
  return state_->call(&Stub::UpdateLevel, std::move(request), options);
}

v1::UpdateLevelResponse Environment::update_level(v1::LevelChanges changes,
                                                  const CallOptions& options) const {
  v1::UpdateLevelRequest request;
  *request.mutable_changes() = std::move(changes);
  return update_level(std::move(request), options);
}

v1::UpdateObserversResponse Environment::update_observers(v1::UpdateObserversRequest request,
                                                          const CallOptions& options) const {
  return state_->call(&Stub::UpdateObservers, std::move(request), options);
}

v1::UpdateObserversResponse Environment::update_observers(v1::ObserverChanges changes,
                                                          const CallOptions& options) const {
  v1::UpdateObserversRequest request;
  *request.mutable_changes() = std::move(changes);
  return update_observers(std::move(request), options);
}

v1::ListObserversResponse Environment::list_observers(v1::ListObserversRequest request,
                                                      const CallOptions& options) const {
  return state_->call(&Stub::ListObservers, std::move(request), options);
}

v1::PlanPathResponse Environment::plan_path(v1::PlanPathRequest request,
                                            const CallOptions& options) const {
  return state_->call(&Stub::PlanPath, std::move(request), options);
}

v1::PlanPathResponse Environment::plan_path(v1::PathQuery query, const CallOptions& options) const {
  v1::PlanPathRequest request;
  *request.mutable_query() = std::move(query);
  return plan_path(std::move(request), options);
}

v1::PlanPathsResponse Environment::plan_paths(v1::PlanPathsRequest request,
                                              const CallOptions& options) const {
  return state_->call(&Stub::PlanPaths, std::move(request), options);
}

v1::RunProbesResponse Environment::run_probes(v1::RunProbesRequest request,
                                              const CallOptions& options) const {
  return state_->call(&Stub::RunProbes, std::move(request), options);
}

v1::ProbeResult Environment::run_probe(v1::Probe probe, const CallOptions& options) const {
  v1::RunProbesRequest request;
  *request.add_probes() = std::move(probe);
  v1::ProbeResult result = run_probes(std::move(request), options).results().at(0);
  if (result.has_error()) throw Error(grpc::INVALID_ARGUMENT, result.error());
  return result;
}

TickStream Environment::open_ticks(const CallOptions& options) const {
  return {state_->connection, id(), epoch(), options};
}

v1::GetVisibilityResponse Environment::get_visibility(v1::GetVisibilityRequest request,
                                                      const CallOptions& options) const {
  return state_->call(&Stub::GetVisibility, std::move(request), options);
}

v1::GetVisibilityPolygonsResponse Environment::get_visibility_polygons(
    v1::GetVisibilityPolygonsRequest request, const CallOptions& options) const {
  return state_->call(&Stub::GetVisibilityPolygons, std::move(request), options);
}

VisibilityMap Environment::get_visibility_map(v1::GetVisibilityMapRequest request,
                                              const CallOptions& options) const {
  std::vector<v1::GetVisibilityMapResponse> parts;
  state_->connection->read(
      &Stub::GetVisibilityMap, state_->addressed(request), options,
      [&](v1::GetVisibilityMapResponse& part) { parts.emplace_back().Swap(&part); });
  return VisibilityMap(parts);
}

v1::GetCorridorMapResponse Environment::get_corridor_map(v1::GetCorridorMapRequest request,
                                                         const CallOptions& options) const {
  return state_->merged<v1::GetCorridorMapResponse>(&Stub::GetCorridorMap, std::move(request),
                                                    options);
}

v1::GetGraphResponse Environment::get_graph(v1::GetGraphRequest request,
                                            const CallOptions& options) const {
  return state_->merged<v1::GetGraphResponse>(&Stub::GetGraph, std::move(request), options);
}

}  // namespace skulk::sdk
