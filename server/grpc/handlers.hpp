#pragma once

#include "server/api/batch.hpp"
#include "server/grpc/call.hpp"
#include "server/grpc/service.hpp"
#include "server/registry/crowds.hpp"
#include "server/registry/registry.hpp"
#include "skulk/v1/service.pb.h"

namespace skulk::service {

/// The handlers of the RPCs that have one request. Each call has been authorized, and holds its
/// turn.
class Handlers {
 public:
  Handlers(Registry& registry, Crowds& crowds, StatusSource status)
      : registry_(registry), crowds_(crowds), status_(std::move(status)) {}

  void answer(const Call& call, const v1::CreateEnvironmentRequest& request,
              v1::CreateEnvironmentResponse* reply);
  void answer(const Call& call, const v1::CloneEnvironmentRequest& request,
              v1::CloneEnvironmentResponse* reply);
  void answer(const Call& call, const v1::GetEnvironmentRequest& request,
              v1::GetEnvironmentResponse* reply);
  void answer(const Call& call, const v1::ListEnvironmentsRequest& request,
              v1::ListEnvironmentsResponse* reply);
  void answer(const Call& call, const v1::DeleteEnvironmentRequest& request,
              v1::DeleteEnvironmentResponse* reply);
  void answer(const Call& call, const v1::UpdateLevelRequest& request,
              v1::UpdateLevelResponse* reply);
  void answer(const Call& call, const v1::UpdateObserversRequest& request,
              v1::UpdateObserversResponse* reply);
  void answer(const Call& call, const v1::ListObserversRequest& request,
              v1::ListObserversResponse* reply);
  void answer(const Call& call, const v1::PlanPathRequest& request, v1::PlanPathResponse* reply);
  void answer(const Call& call, const v1::PlanPathsRequest& request, v1::PlanPathsResponse* reply);
  void answer(const Call& call, const v1::RunProbesRequest& request, v1::RunProbesResponse* reply);
  void answer(const Call& call, const v1::RunTacticsRequest& request,
              v1::RunTacticsResponse* reply);
  void answer(const Call& call, const v1::UpdateCrowdRequest& request,
              v1::UpdateCrowdResponse* reply);
  void answer(const Call& call, const v1::StepCrowdRequest& request, v1::StepCrowdResponse* reply);
  void answer(const Call& call, const v1::GetCrowdRequest& request, v1::GetCrowdResponse* reply);
  void answer(const Call& call, const v1::GetMindsRequest& request, v1::GetMindsResponse* reply);
  void answer(const Call& call, const v1::GetProbabilityMapRequest& request,
              v1::GetProbabilityMapResponse* reply);
  void answer(const Call& call, const v1::GetVisibilityRequest& request,
              v1::GetVisibilityResponse* reply);
  void answer(const Call& call, const v1::GetVisibilityPolygonsRequest& request,
              v1::GetVisibilityPolygonsResponse* reply);
  void answer(const Call& call, const v1::GetStatusRequest& request, v1::GetStatusResponse* reply);

  // These write their replies to the call.
  void stream(Call& call, const v1::SaveEnvironmentRequest& request);
  void stream(Call& call, const v1::WatchCrowdRequest& request);
  void stream(Call& call, const v1::GetFieldRequest& request);
  void stream(Call& call, const v1::GetVisibilityMapRequest& request);
  void stream(Call& call, const v1::GetCorridorMapRequest& request);
  void stream(Call& call, const v1::GetGraphRequest& request);

 private:
  template <typename Request>
  LoadedPtr find(const Call& call, const Request& request) const {
    return registry_.find(request.environment_id(), request.epoch(), call.cancelled());
  }

  /// Takes the snapshot that answers `request`, and names its revision in `reply`.
  template <typename Request, typename Reply>
  SnapshotPtr read(const Call& call, const Request& request, Reply* reply) const;

  [[nodiscard]] Batch batch_for(const Call& call, const Snapshot& snapshot,
                                Budget budget = {}) const {
    return {snapshot, budget, reserve_, call.cancelled()};
  }

  Registry& registry_;
  Crowds& crowds_;
  StatusSource status_;
  const Limits& limits_ = registry_.quota().limits();
  ReserveMemory reserve_ = registry_.quota().for_replies();
};

/// Summarises a new environment in a reply's fields, and returns the snapshot that was used.
SnapshotPtr introduce(const LoadedEnvironment& loaded, v1::EnvironmentSummary* summary,
                      Repeated<v1::MovedEye>* moved_eyes);

}  // namespace skulk::service
