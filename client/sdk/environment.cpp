#include "client/sdk/environment.hpp"

#include <type_traits>
#include <utility>
#include <vector>

#include "client/sdk/internal/crowd_watch.hpp"
#include "client/sdk/internal/live_state.hpp"

namespace skulk::sdk {
namespace {

/// Makes a call in the handle's epoch. If that epoch has ended, restores the environment and
/// retries. `keep(reply)` returns false if the reply is from an epoch that the handle has left.
template <class Method, class Request, class Keep>
auto call_in_epoch(LiveState& state, Method method, Request& request, const CallOptions& options,
                   const Keep& keep) {
  Attempts attempts = state.connection().attempts(options);
  request.set_environment_id(state.id());
  for (bool first = true;; first = false) {
    request.set_epoch(state.epoch());
    try {
      auto reply = state.connection().call(method, state.id(), request, attempts);
      if (!keep(reply)) throw stale_reply_error();
      return reply;
    } catch (const Error& error) {
      if (!state.can_recover(error)) throw;
      if (!first) attempts.pause(error);
      attempts.await(state.restore(request.epoch()), error);
      if constexpr (requires { request.after_event(); }) {
        if (request.has_after_event() && request.epoch() != state.epoch()) {
          request.set_after_event(state.event_to_resume_after(request.after_event()));
        }
      }
    }
  }
}

template <class Method, class Request>
auto ask(LiveState& state, Method method, Request request, const CallOptions& options) {
  return call_in_epoch(state, method, request, options, [&](const auto& reply) {
    if constexpr (requires { reply.revision(); }) state.saw(reply.revision());
    return true;
  });
}

/// Makes a write, and logs it as a Tick frame that `fill` fills in.
template <class Method, class Request, class Fill>
auto write(LiveState& state, Method method, Request& request, const CallOptions& options,
           const Fill& fill) {
  state.connection().identify(request);
  return call_in_epoch(state, method, request, options, [&](const auto& reply) {
    v1::TickRequest frame;
    frame.set_request_id(request.request_id());
    fill(frame);
    return state.record(std::move(frame), reply);
  });
}

/// The Error for a failed probe or tactical query, whose `error` has the form "field: reason".
template <class Result>
Error error_in(const Result& result) {
  const std::string& field = result.error_field();
  if (field.empty()) return {grpc::INVALID_ARGUMENT, result.error()};
  return Error::at(field, result.error().substr(field.size() + 2), grpc::INVALID_ARGUMENT);
}

template <class Part>
Part merged(const std::vector<Part>& parts) {
  Part whole;
  for (const Part& part : parts) whole.MergeFrom(part);
  return whole;
}

}  // namespace

Environment::Environment(std::shared_ptr<LiveState> state) : state_(std::move(state)) {}

const std::string& Environment::id() const { return state_->id(); }

std::uint64_t Environment::epoch() const { return state_->epoch(); }

std::uint64_t Environment::restores() const { return state_->restores(); }

v1::GetEnvironmentResponse Environment::get(v1::GetEnvironmentRequest request,
                                            const CallOptions& options) const {
  return ask(*state_, &Stub::GetEnvironment, std::move(request), options);
}

v1::DeleteEnvironmentResponse Environment::destroy(v1::DeleteEnvironmentRequest request,
                                                   const CallOptions& options) const {
  return state_->destroy(std::move(request), options);
}

v1::SaveEnvironmentResponse Environment::save(v1::SaveEnvironmentRequest request,
                                              const CallOptions& options) const {
  return joined(ask(*state_, &Stub::SaveEnvironment, std::move(request), options));
}

v1::UpdateLevelResponse Environment::update_level(v1::UpdateLevelRequest request,
                                                  const CallOptions& options) const {
  return write(*state_, &Stub::UpdateLevel, request, options,
               [&](v1::TickRequest& frame) { *frame.mutable_level_changes() = request.changes(); });
}

v1::UpdateLevelResponse Environment::update_level(v1::LevelChanges changes,
                                                  const CallOptions& options) const {
  v1::UpdateLevelRequest request;
  *request.mutable_changes() = std::move(changes);
  return update_level(std::move(request), options);
}

v1::UpdateObserversResponse Environment::update_observers(v1::UpdateObserversRequest request,
                                                          const CallOptions& options) const {
  return write(*state_, &Stub::UpdateObservers, request, options, [&](v1::TickRequest& frame) {
    *frame.mutable_observer_changes() = request.changes();
  });
}

v1::UpdateObserversResponse Environment::update_observers(v1::ObserverChanges changes,
                                                          const CallOptions& options) const {
  v1::UpdateObserversRequest request;
  *request.mutable_changes() = std::move(changes);
  return update_observers(std::move(request), options);
}

v1::ListObserversResponse Environment::list_observers(v1::ListObserversRequest request,
                                                      const CallOptions& options) const {
  return ask(*state_, &Stub::ListObservers, std::move(request), options);
}

v1::PlanPathResponse Environment::plan_path(v1::PlanPathRequest request,
                                            const CallOptions& options) const {
  return ask(*state_, &Stub::PlanPath, std::move(request), options);
}

v1::PlanPathResponse Environment::plan_path(v1::PathQuery query, const CallOptions& options) const {
  v1::PlanPathRequest request;
  *request.mutable_query() = std::move(query);
  return plan_path(std::move(request), options);
}

v1::PlanPathsResponse Environment::plan_paths(v1::PlanPathsRequest request,
                                              const CallOptions& options) const {
  return ask(*state_, &Stub::PlanPaths, std::move(request), options);
}

v1::RunProbesResponse Environment::run_probes(v1::RunProbesRequest request,
                                              const CallOptions& options) const {
  return ask(*state_, &Stub::RunProbes, std::move(request), options);
}

v1::ProbeResult Environment::run_probe(v1::Probe probe, const CallOptions& options) const {
  v1::RunProbesRequest request;
  *request.add_probes() = std::move(probe);
  v1::ProbeResult result = run_probes(std::move(request), options).results().at(0);
  if (result.has_error()) throw error_in(result);
  return result;
}

v1::RunTacticsResponse Environment::run_tactics(v1::RunTacticsRequest request,
                                                const CallOptions& options) const {
  return ask(*state_, &Stub::RunTactics, std::move(request), options);
}

v1::TacticalResult Environment::run_tactic(v1::TacticalQuery query,
                                           const CallOptions& options) const {
  v1::RunTacticsRequest request;
  *request.add_tactics() = std::move(query);
  v1::TacticalResult result = run_tactics(std::move(request), options).results().at(0);
  if (!result.error().empty()) throw error_in(result);
  return result;
}

TickStream Environment::open_ticks(const CallOptions& options) const { return {state_, options}; }

v1::UpdateCrowdResponse Environment::update_crowd(v1::UpdateCrowdRequest request,
                                                  const CallOptions& options) const {
  return write(*state_, &Stub::UpdateCrowd, request, options,
               [&](v1::TickRequest& frame) { *frame.mutable_crowd_changes() = request.changes(); });
}

v1::UpdateCrowdResponse Environment::update_crowd(v1::CrowdChanges changes,
                                                  const CallOptions& options) const {
  v1::UpdateCrowdRequest request;
  *request.mutable_changes() = std::move(changes);
  return update_crowd(std::move(request), options);
}

v1::StepCrowdResponse Environment::step_crowd(v1::StepCrowdRequest request,
                                              const CallOptions& options) const {
  if (request.seconds() == 0) return ask(*state_, &Stub::StepCrowd, std::move(request), options);
  return write(*state_, &Stub::StepCrowd, request, options,
               [&](v1::TickRequest& frame) { frame.set_step_seconds(request.seconds()); });
}

v1::StepCrowdResponse Environment::step_crowd(double seconds, const CallOptions& options) const {
  v1::StepCrowdRequest request;
  request.set_seconds(seconds);
  return step_crowd(std::move(request), options);
}

v1::GetCrowdResponse Environment::get_crowd(v1::GetCrowdRequest request,
                                            const CallOptions& options) const {
  return ask(*state_, &Stub::GetCrowd, std::move(request), options);
}

void Environment::watch_crowd(const CrowdWatcher& watcher, v1::WatchCrowdRequest request,
                              const CallOptions& options) const {
  follow_crowd(*state_, std::move(request), watcher, options);
}

v1::GetFieldResponse Environment::get_field(v1::GetFieldRequest request,
                                            const CallOptions& options) const {
  v1::GetFieldResponse whole = merged(ask(*state_, &Stub::GetField, std::move(request), options));
  whole.clear_row();
  const std::int64_t cells = std::int64_t{whole.grid().columns()} * whole.grid().rows();
  if (whole.costs_size() != cells || whole.flows_size() != 2 * cells) {
    throw Error(grpc::DATA_LOSS, "the field's parts do not fill its grid");
  }
  return whole;
}

v1::GetFieldResponse Environment::get_field(const std::string& field_id,
                                            const CallOptions& options) const {
  v1::GetFieldRequest request;
  request.set_field_id(field_id);
  return get_field(std::move(request), options);
}

v1::GetMindsResponse Environment::get_minds(v1::GetMindsRequest request,
                                            const CallOptions& options) const {
  return ask(*state_, &Stub::GetMinds, std::move(request), options);
}

v1::GetProbabilityMapResponse Environment::get_probability_map(v1::GetProbabilityMapRequest request,
                                                               const CallOptions& options) const {
  v1::GetProbabilityMapResponse map =
      ask(*state_, &Stub::GetProbabilityMap, std::move(request), options);
  if (map.probabilities_size() != std::int64_t{map.grid().columns()} * map.grid().rows()) {
    throw Error(grpc::DATA_LOSS, "the probabilities do not fill their grid");
  }
  return map;
}

v1::GetProbabilityMapResponse Environment::get_probability_map(const std::string& team,
                                                               const CallOptions& options) const {
  v1::GetProbabilityMapRequest request;
  request.set_team(team);
  return get_probability_map(std::move(request), options);
}

v1::GetVisibilityResponse Environment::get_visibility(v1::GetVisibilityRequest request,
                                                      const CallOptions& options) const {
  return ask(*state_, &Stub::GetVisibility, std::move(request), options);
}

v1::GetVisibilityPolygonsResponse Environment::get_visibility_polygons(
    v1::GetVisibilityPolygonsRequest request, const CallOptions& options) const {
  return ask(*state_, &Stub::GetVisibilityPolygons, std::move(request), options);
}

VisibilityMap Environment::get_visibility_map(v1::GetVisibilityMapRequest request,
                                              const CallOptions& options) const {
  return VisibilityMap(ask(*state_, &Stub::GetVisibilityMap, std::move(request), options));
}

v1::GetCorridorMapResponse Environment::get_corridor_map(v1::GetCorridorMapRequest request,
                                                         const CallOptions& options) const {
  return merged(ask(*state_, &Stub::GetCorridorMap, std::move(request), options));
}

v1::GetGraphResponse Environment::get_graph(v1::GetGraphRequest request,
                                            const CallOptions& options) const {
  return merged(ask(*state_, &Stub::GetGraph, std::move(request), options));
}

}  // namespace skulk::sdk
