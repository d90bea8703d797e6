#include "server/grpc/handlers.hpp"

#include <spdlog/spdlog.h>

#include "server/api/convert/environment.hpp"
#include "server/api/convert/observer.hpp"
#include "server/api/convert/path.hpp"
#include "server/api/convert/profile.hpp"
#include "server/api/convert/visibility.hpp"
#include "server/api/parts.hpp"
#include "server/grpc/status.hpp"
#include "server/registry/changes.hpp"

namespace skulk::service {

SnapshotPtr introduce(const LoadedEnvironment& loaded, v1::EnvironmentSummary* summary,
                      Repeated<v1::MovedEye>* moved_eyes) {
  SnapshotPtr snapshot = loaded.snapshot();
  loaded.summarise(*snapshot, summary);
  write(snapshot->observers(), moved_eyes);
  return snapshot;
}

template <typename Request, typename Reply>
SnapshotPtr Handlers::read(const Call& call, const Request& request, Reply* reply) const {
  SnapshotPtr snapshot = find(call, request)->snapshot();
  write(snapshot->revision(), reply->mutable_revision());
  return snapshot;
}

void Handlers::answer(const Call& call, const v1::CreateEnvironmentRequest& request,
                      v1::CreateEnvironmentResponse* reply) {
  introduce(*registry_.create(request, call.cancelled()), reply->mutable_summary(),
            reply->mutable_moved_eyes());
}

void Handlers::answer(const Call& call, const v1::CloneEnvironmentRequest& request,
                      v1::CloneEnvironmentResponse* reply) {
  const LoadedPtr clone = registry_.clone(request, call.cancelled());
  const SnapshotPtr snapshot =
      introduce(*clone, reply->mutable_summary(), reply->mutable_moved_eyes());
  if (!request.include_environment()) return;
  write(clone->environment(), *snapshot, reply->mutable_environment());
  write_observers(*snapshot, reply->mutable_observers());
}

void Handlers::answer(const Call& call, const v1::GetEnvironmentRequest& request,
                      v1::GetEnvironmentResponse* reply) {
  const LoadedPtr loaded = find(call, request);
  const SnapshotPtr snapshot = loaded->snapshot();
  loaded->summarise(*snapshot, reply->mutable_summary());
  if (request.include_environment()) {
    write(loaded->environment(), *snapshot, reply->mutable_environment());
  }
}

void Handlers::answer(const Call& call, const v1::ListEnvironmentsRequest& /*request*/,
                      v1::ListEnvironmentsResponse* reply) {
  for (v1::EnvironmentSummary& summary : registry_.list()) {
    if (call.may_read(summary.id())) reply->add_summaries()->Swap(&summary);
  }
}

void Handlers::answer(const Call& call, const v1::DeleteEnvironmentRequest& request,
                      v1::DeleteEnvironmentResponse* reply) {
  *reply->mutable_revision() =
      registry_.remove(request.environment_id(), request.epoch(), call.cancelled());
  spdlog::info("deleted environment {:?}", request.environment_id());
}

void Handlers::answer(const Call& call, const v1::UpdateLevelRequest& request,
                      v1::UpdateLevelResponse* reply) {
  const LoadedPtr loaded = find(call, request);
  apply(request, *loaded, registry_.quota(), call.cancelled(), reply);
  registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
}

void Handlers::answer(const Call& call, const v1::UpdateObserversRequest& request,
                      v1::UpdateObserversResponse* reply) {
  const LoadedPtr loaded = find(call, request);
  apply(request, *loaded, registry_.quota(), call.cancelled(), reply);
  registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
}

void Handlers::answer(const Call& call, const v1::ListObserversRequest& request,
                      v1::ListObserversResponse* reply) {
  const std::vector<PlacedObserver> observers = read(call, request, reply)->observers();
  for (const PlacedObserver& placed : observers) write(placed.observer, reply->add_observers());
  write(observers, reply->mutable_moved_eyes());
}

void Handlers::answer(const Call& call, const v1::PlanPathRequest& request,
                      v1::PlanPathResponse* reply) {
  const SnapshotPtr snapshot = read(call, request, reply);
  require(request.has_query(), "query");
  within({"query"}, [&] {
    const PathQuery query = from_proto(request.query());
    write(request.query().id(), snapshot->plan(query, call.cancelled()), reply->mutable_path());
    write(snapshot->warnings(query.profile), reply->mutable_path()->mutable_warnings());
  });
}

void Handlers::answer(const Call& call, const v1::PlanPathsRequest& request,
                      v1::PlanPathsResponse* reply) {
  const SnapshotPtr snapshot = read(call, request, reply);
  check_count(request.queries_size(), limits_.batch, "queries");
  const Budget budget = within({"budget"}, [&] { return from_proto(request.budget()); });
  Batch batch = batch_for(call, *snapshot, budget);
  batch.plan(request.queries(), reply, v1::PlanPathsResponse::kPathsFieldNumber);
}

void Handlers::answer(const Call& call, const v1::RunProbesRequest& request,
                      v1::RunProbesResponse* reply) {
  const SnapshotPtr snapshot = read(call, request, reply);
  check_count(request.probes_size(), limits_.batch, "probes");
  batch_for(call, *snapshot).probe(request.probes(), reply->mutable_results());
}

void Handlers::answer(const Call& call, const v1::RunTacticsRequest& request,
                      v1::RunTacticsResponse* reply) {
  const SnapshotPtr snapshot = read(call, request, reply);
  check_count(request.tactics_size(), limits_.batch, "tactics");
  batch_for(call, *snapshot).run_tactics(request.tactics(), reply->mutable_results());
}

void Handlers::answer(const Call& call, const v1::UpdateCrowdRequest& request,
                      v1::UpdateCrowdResponse* reply) {
  const LoadedPtr loaded = find(call, request);
  crowds_.update(request, loaded, call.cancelled(), reply);
  registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
}

void Handlers::answer(const Call& call, const v1::StepCrowdRequest& request,
                      v1::StepCrowdResponse* reply) {
  const LoadedPtr loaded = find(call, request);
  crowds_.step(request, *loaded, call.cancelled(), reply);
  if (request.seconds() == 0) return;
  registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
}

void Handlers::answer(const Call& call, const v1::GetCrowdRequest& request,
                      v1::GetCrowdResponse* reply) {
  crowds_.get(*find(call, request), call.cancelled(), reply);
}

void Handlers::answer(const Call& call, const v1::GetMindsRequest& request,
                      v1::GetMindsResponse* reply) {
  crowds_.get_minds(request, *find(call, request), call.cancelled(), reply);
}

void Handlers::answer(const Call& call, const v1::GetProbabilityMapRequest& request,
                      v1::GetProbabilityMapResponse* reply) {
  crowds_.get_probability_map(request, *find(call, request), call.cancelled(), reply);
}

void Handlers::answer(const Call& call, const v1::GetVisibilityRequest& request,
                      v1::GetVisibilityResponse* reply) {
  const SnapshotPtr snapshot = read(call, request, reply);
  check_count(request.points_size(), limits::kPoints, "points");
  const ObserverFilter observer_filter = observer_filter_of(request);
  write(snapshot->warnings({.observer_filter = observer_filter}), reply->mutable_warnings());
  ReplySize size(reserve_);
  for (int i = 0; i < request.points_size(); ++i) {
    throw_if_cancelled(call.cancelled());
    const Vec2 point = from_proto(request.points(i));
    write(within({"points", i}, [&] { return snapshot->watchers(point, observer_filter); }),
          reply->add_points());
    size.add(reply->points(i));
  }
}

void Handlers::answer(const Call& call, const v1::GetVisibilityPolygonsRequest& request,
                      v1::GetVisibilityPolygonsResponse* reply) {
  const SnapshotPtr snapshot = read(call, request, reply);
  ReplySize size(reserve_);
  write_polygons(*snapshot, request, call.cancelled(), size, reply->mutable_polygons());
}

void Handlers::answer(const Call& /*call*/, const v1::GetStatusRequest& /*request*/,
                      v1::GetStatusResponse* reply) {
  write(status_(), limits_, reply);
}

}  // namespace skulk::service
