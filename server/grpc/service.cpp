#include "server/grpc/service.hpp"

#include <spdlog/spdlog.h>

#include "server/api/batch.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/convert/observer.hpp"
#include "server/api/convert/path.hpp"
#include "server/api/convert/profile.hpp"
#include "server/api/convert/visibility.hpp"
#include "server/api/frame.hpp"
#include "server/api/limits.hpp"
#include "server/api/parts.hpp"
#include "server/engine/level/validate.hpp"
#include "server/grpc/call.hpp"
#include "server/grpc/status.hpp"
#include "server/grpc/tick_session.hpp"
#include "server/registry/changes.hpp"
#include "server/registry/crowd_watch.hpp"
#include "server/registry/crowds.hpp"
#include "server/registry/registry.hpp"
#include "server/registry/saves.hpp"
#include "skulk/v1/service.grpc.pb.h"

namespace skulk::service {
namespace {

using Context = grpc::ServerContext;
using grpc::Status;
using enum CallKind;

constexpr std::string_view kRoutingHeader = "skulk-environment";

/// Summarises a new environment in `reply`, and returns the snapshot that was used.
template <typename Reply>
SnapshotPtr introduce(const LoadedEnvironment& loaded, Reply* reply) {
  SnapshotPtr snapshot = loaded.snapshot();
  loaded.summarise(*snapshot, reply->mutable_summary());
  write(snapshot->observers(), reply->mutable_moved_eyes());
  return snapshot;
}

template <typename Stream>
auto sender(Call& call, Stream* stream) {
  return [&call, stream](const auto& message) { call.write(stream, message); };
}

/// Each handler has a thread to itself, so a long call holds up no other.
class Service final : public v1::Skulk::Service {
 public:
  Service(Registry& registry, gate::Gate& gate, const Limits& limits, StatusSource status)
      : registry_(registry),
        gate_(gate),
        limits_(limits),
        status_(std::move(status)),
        crowds_(registry.quota(), gate.metrics) {
    registry.on_open([this](const LoadedPtr& loaded) { crowds_.adopt(loaded); });
  }

  Status CreateEnvironment(Context* context, const v1::CreateEnvironmentRequest* request,
                           v1::CreateEnvironmentResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      address(call, request->environment().id(), Access::kWrite, Work::kChange);
      introduce(*registry_.create(*request, call.cancelled()), reply);
    });
  }

  Status CloneEnvironment(Context* context, const v1::CloneEnvironmentRequest* request,
                          v1::CloneEnvironmentResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      address(call, request->environment_id(), Access::kWrite, Work::kChange);
      call.authorize(request->source_id(), Access::kRead);
      const LoadedPtr clone = registry_.clone(*request, call.cancelled());
      const SnapshotPtr snapshot = introduce(*clone, reply);
      if (!request->include_environment()) return;
      write(clone->environment(), *snapshot, reply->mutable_environment());
      write_observers(*snapshot, reply->mutable_observers());
    });
  }

  Status SaveEnvironment(Context* context, const v1::SaveEnvironmentRequest* request,
                         grpc::ServerWriter<v1::SaveEnvironmentResponse>* stream) override {
    return serve(gate_, *context, __func__, kParts, [&](Call& call) {
      send_save(*request, *find(call, *request, Access::kRead, Work::kCrowd), call.cancelled(),
                sender(call, stream));
    });
  }

  Status LoadEnvironment(Context* context, grpc::ServerReader<v1::LoadEnvironmentRequest>* stream,
                         v1::LoadEnvironmentResponse* reply) override {
    return serve(gate_, *context, __func__, kFrames, [&](Call& call) {
      v1::LoadEnvironmentRequest whole;
      require(call.read(stream, &whole) && !whole.environment_id().empty(), "environment_id");
      address(call, whole.environment_id(), Access::kWrite, Work::kChange);
      check_count(whole.size(), limits::kSavedWorldBytes, "size", "bytes");
      Quota::Reservation reservation;
      for (v1::LoadEnvironmentRequest part;
           whole.data().size() < whole.size() && call.read(stream, &part);) {
        reservation = {};
        reservation = registry_.quota().admit_save(whole.data().size() + part.data().size());
        whole.mutable_data()->append(part.data());
      }
      if (whole.data().size() != whole.size()) {
        throw InvalidInput("size", fmt::format("is {}, but the parts have {} bytes", whole.size(),
                                               whole.data().size()));
      }
      call.enter(whole.environment_id(), Work::kChange);
      introduce(*registry_.load_saved(whole, call.cancelled()), reply);
    });
  }

  Status GetEnvironment(Context* context, const v1::GetEnvironmentRequest* request,
                        v1::GetEnvironmentResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const LoadedPtr loaded = find(call, *request, Access::kRead, Work::kQuery);
      const SnapshotPtr snapshot = loaded->snapshot();
      loaded->summarise(*snapshot, reply->mutable_summary());
      if (request->include_environment()) {
        write(loaded->environment(), *snapshot, reply->mutable_environment());
      }
    });
  }

  Status ListEnvironments(Context* context, const v1::ListEnvironmentsRequest* /*request*/,
                          v1::ListEnvironmentsResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      call.enter({}, Work::kQuery);
      for (v1::EnvironmentSummary& summary : registry_.list()) {
        if (call.may_read(summary.id())) reply->add_summaries()->Swap(&summary);
      }
    });
  }

  Status DeleteEnvironment(Context* context, const v1::DeleteEnvironmentRequest* request,
                           v1::DeleteEnvironmentResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      require(!request->environment_id().empty(), "environment_id");
      address(call, request->environment_id(), Access::kWrite, Work::kChange);
      *reply->mutable_revision() =
          registry_.remove(request->environment_id(), request->epoch(), call.cancelled());
      spdlog::info("deleted environment {:?}", request->environment_id());
    });
  }

  Status UpdateLevel(Context* context, const v1::UpdateLevelRequest* request,
                     v1::UpdateLevelResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const LoadedPtr loaded = find(call, *request, Access::kWrite, Work::kChange);
      apply(*request, *loaded, registry_.quota(), call.cancelled(), reply);
      registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
    });
  }

  Status UpdateObservers(Context* context, const v1::UpdateObserversRequest* request,
                         v1::UpdateObserversResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const LoadedPtr loaded = find(call, *request, Access::kWrite, Work::kChange);
      apply(*request, *loaded, registry_.quota(), call.cancelled(), reply);
      registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
    });
  }

  Status ListObservers(Context* context, const v1::ListObserversRequest* request,
                       v1::ListObserversResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const std::vector<PlacedObserver> observers = read(call, *request, reply)->observers();
      for (const PlacedObserver& placed : observers) write(placed.observer, reply->add_observers());
      write(observers, reply->mutable_moved_eyes());
    });
  }

  Status PlanPath(Context* context, const v1::PlanPathRequest* request,
                  v1::PlanPathResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const SnapshotPtr snapshot = read(call, *request, reply);
      require(request->has_query(), "query");
      within({"query"}, [&] {
        const PathQuery query = from_proto(request->query());
        write(request->query().id(), snapshot->plan(query, call.cancelled()),
              reply->mutable_path());
        write(snapshot->warnings(query.profile), reply->mutable_path()->mutable_warnings());
      });
    });
  }

  Status PlanPaths(Context* context, const v1::PlanPathsRequest* request,
                   v1::PlanPathsResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const SnapshotPtr snapshot = read(call, *request, reply);
      check_count(request->queries_size(), limits_.batch, "queries");
      const Budget budget = within({"budget"}, [&] { return from_proto(request->budget()); });
      Batch batch = batch_for(call, *snapshot, budget);
      batch.plan(request->queries(), reply, v1::PlanPathsResponse::kPathsFieldNumber);
    });
  }

  Status RunProbes(Context* context, const v1::RunProbesRequest* request,
                   v1::RunProbesResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const SnapshotPtr snapshot = read(call, *request, reply);
      check_count(request->probes_size(), limits_.batch, "probes");
      batch_for(call, *snapshot).probe(request->probes(), reply->mutable_results());
    });
  }

  Status RunTactics(Context* context, const v1::RunTacticsRequest* request,
                    v1::RunTacticsResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const SnapshotPtr snapshot = read(call, *request, reply);
      check_count(request->tactics_size(), limits_.batch, "tactics");
      batch_for(call, *snapshot).run_tactics(request->tactics(), reply->mutable_results());
    });
  }

  /// Back-pressure: the next frame is read only after the previous reply is written.
  Status Tick(Context* context,
              grpc::ServerReaderWriter<v1::TickResponse, v1::TickRequest>* stream) override {
    return serve(gate_, *context, __func__, kFrames, [&](Call& call) {
      TickSession session(registry_, crowds_, call.cancelled());
      v1::TickRequest frame;
      v1::TickResponse reply;
      // Every frame uses the environment that the first frame names.
      for (std::string id; call.read(stream, &frame); reply.Clear()) {
        if (id.empty()) id = frame.environment_id();
        require(!id.empty(), "environment_id");
        const bool writes = is_write(frame);
        address(call, id, writes ? Access::kWrite : Access::kRead,
                writes || frame.has_step_seconds() ? Work::kFrame : Work::kQuery);
        session.answer(frame, &reply);
        call.write(stream, reply);
      }
      if (session.flush(&reply)) call.write(stream, reply);
    });
  }

  Status UpdateCrowd(Context* context, const v1::UpdateCrowdRequest* request,
                     v1::UpdateCrowdResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const LoadedPtr loaded = find(call, *request, Access::kWrite, Work::kCrowd);
      crowds_.update(*request, loaded, call.cancelled(), reply);
      registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
    });
  }

  Status StepCrowd(Context* context, const v1::StepCrowdRequest* request,
                   v1::StepCrowdResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const Access access = request->seconds() == 0 ? Access::kRead : Access::kWrite;
      const LoadedPtr loaded = find(call, *request, access, Work::kCrowd);
      crowds_.step(*request, *loaded, call.cancelled(), reply);
      if (access == Access::kRead) return;
      registry_.finish_write(*loaded, call.cancelled(), reply->mutable_write_status());
    });
  }

  Status GetCrowd(Context* context, const v1::GetCrowdRequest* request,
                  v1::GetCrowdResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      crowds_.get(*find(call, *request, Access::kRead, Work::kCrowd), call.cancelled(), reply);
    });
  }

  /// A watch holds no turn while it waits for a step, or many watches would starve queries.
  Status WatchCrowd(Context* context, const v1::WatchCrowdRequest* request,
                    grpc::ServerWriter<v1::WatchCrowdResponse>* stream) override {
    return serve(gate_, *context, __func__, kWatch, [&](Call& call) {
      const std::string& id = request->environment_id();
      CrowdWatch watch(*request, find(call, *request, Access::kRead, Work::kCrowd));
      call.linger();
      for (v1::WatchCrowdResponse message;; message.Clear()) {
        const bool has_news = watch.next(call.cancelled(), &message);
        // The stream ends when one of these three calls throws.
        call.linger();
        call.authorize(id, Access::kRead);
        std::ignore = registry_.find(id, watch.epoch(), call.cancelled());
        if (has_news) call.write(stream, message);
      }
    });
  }

  Status GetField(Context* context, const v1::GetFieldRequest* request,
                  grpc::ServerWriter<v1::GetFieldResponse>* stream) override {
    return serve(gate_, *context, __func__, kParts, [&](Call& call) {
      crowds_.get_field(*request, *find(call, *request, Access::kRead, Work::kCrowd),
                        call.cancelled(), sender(call, stream));
    });
  }

  Status GetMinds(Context* context, const v1::GetMindsRequest* request,
                  v1::GetMindsResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      crowds_.get_minds(*request, *find(call, *request, Access::kRead, Work::kCrowd),
                        call.cancelled(), reply);
    });
  }

  Status GetProbabilityMap(Context* context, const v1::GetProbabilityMapRequest* request,
                           v1::GetProbabilityMapResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      crowds_.get_probability_map(*request, *find(call, *request, Access::kRead, Work::kCrowd),
                                  call.cancelled(), reply);
    });
  }

  Status GetVisibility(Context* context, const v1::GetVisibilityRequest* request,
                       v1::GetVisibilityResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const SnapshotPtr snapshot = read(call, *request, reply);
      check_count(request->points_size(), limits::kPoints, "points");
      const ObserverFilter observer_filter = observer_filter_of(*request);
      write(snapshot->warnings({.observer_filter = observer_filter}), reply->mutable_warnings());
      ReplySize size(reserve_);
      for (int i = 0; i < request->points_size(); ++i) {
        throw_if_cancelled(call.cancelled());
        const Vec2 point = from_proto(request->points(i));
        write(within({"points", i}, [&] { return snapshot->watchers(point, observer_filter); }),
              reply->add_points());
        size.add(reply->points(i));
      }
    });
  }

  Status GetVisibilityPolygons(Context* context, const v1::GetVisibilityPolygonsRequest* request,
                               v1::GetVisibilityPolygonsResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary, [&](Call& call) {
      const SnapshotPtr snapshot = read(call, *request, reply);
      ReplySize size(reserve_);
      write_polygons(*snapshot, *request, call.cancelled(), size, reply->mutable_polygons());
    });
  }

  Status GetVisibilityMap(Context* context, const v1::GetVisibilityMapRequest* request,
                          grpc::ServerWriter<v1::GetVisibilityMapResponse>* stream) override {
    return serve(gate_, *context, __func__, kParts, [&](Call& call) {
      send_map(*find(call, *request, Access::kRead, Work::kQuery)->snapshot(), *request,
               call.cancelled(), sender(call, stream));
    });
  }

  Status GetCorridorMap(Context* context, const v1::GetCorridorMapRequest* request,
                        grpc::ServerWriter<v1::GetCorridorMapResponse>* stream) override {
    return serve(gate_, *context, __func__, kParts, [&](Call& call) {
      send_corridor_map(*find(call, *request, Access::kRead, Work::kQuery)->snapshot(),
                        from_proto(request->layer()), sender(call, stream));
    });
  }

  Status GetGraph(Context* context, const v1::GetGraphRequest* request,
                  grpc::ServerWriter<v1::GetGraphResponse>* stream) override {
    return serve(gate_, *context, __func__, kParts, [&](Call& call) {
      send_graph(*find(call, *request, Access::kRead, Work::kQuery)->snapshot(),
                 from_proto(request->layer()), sender(call, stream));
    });
  }

  /// Takes no turn, so that it is answered under overload and while the server drains.
  Status GetStatus(Context* context, const v1::GetStatusRequest* /*request*/,
                   v1::GetStatusResponse* reply) override {
    return serve(gate_, *context, __func__, kUnary,
                 [&](Call&) { write(status_(), limits_, reply); });
  }

 private:
  /// Checks that the call may use this environment and was routed for it, and waits for a turn.
  /// Without the routing header, calls would go to any replica and take the environment along.
  void address(Call& call, const std::string& id, Access access, Work work) const {
    call.authorize(id, access);
    if (registry_.shared() && call.header(kRoutingHeader) != id && is_environment_id(id)) {
      throw InvalidInput(kRoutingHeader,
                         fmt::format("a cluster routes by this header, which must be '{}'", id));
    }
    call.enter(id, work);
  }

  template <typename Request>
  LoadedPtr find(Call& call, const Request& request, Access access, Work work) const {
    require(!request.environment_id().empty(), "environment_id");
    address(call, request.environment_id(), access, work);
    return registry_.find(request.environment_id(), request.epoch(), call.cancelled());
  }

  [[nodiscard]] Batch batch_for(const Call& call, const Snapshot& snapshot,
                                Budget budget = {}) const {
    return {snapshot, budget, reserve_, call.cancelled()};
  }

  /// Takes the snapshot that answers `request`, and names its revision in `reply`.
  template <typename Request, typename Reply>
  SnapshotPtr read(Call& call, const Request& request, Reply* reply) const {
    SnapshotPtr snapshot = find(call, request, Access::kRead, Work::kQuery)->snapshot();
    write(snapshot->revision(), reply->mutable_revision());
    return snapshot;
  }

  Registry& registry_;
  gate::Gate& gate_;
  Limits limits_;
  ReserveMemory reserve_ = registry_.quota().for_replies();
  StatusSource status_;
  Crowds crowds_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_service(Registry& registry, gate::Gate& gate,
                                            const Limits& limits, StatusSource status) {
  return std::make_unique<Service>(registry, gate, limits, std::move(status));
}

std::vector<std::string> method_names() {
  const google::protobuf::ServiceDescriptor* service =
      google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
          v1::Skulk::service_full_name());
  std::vector<std::string> names(service->method_count());
  for (int i = 0; i < service->method_count(); ++i) names[i] = service->method(i)->name();
  return names;
}

}  // namespace skulk::service
