#include "server/service/service.hpp"

#include <spdlog/spdlog.h>

#include "server/engine/world/world.hpp"
#include "server/service/batch.hpp"
#include "server/service/call.hpp"
#include "server/service/changes.hpp"
#include "server/service/convert_environment.hpp"
#include "server/service/convert_observer.hpp"
#include "server/service/convert_path.hpp"
#include "server/service/convert_profile.hpp"
#include "server/service/convert_visibility.hpp"
#include "server/service/limits.hpp"
#include "server/service/parts.hpp"
#include "server/service/tick_session.hpp"
#include "skulk/v1/service.grpc.pb.h"

namespace skulk::service {
namespace {

using Context = grpc::ServerContext;
using grpc::Status;

template <typename Stream>
auto sender(Stream* stream) {
  return [stream](const auto& message) {
    if (!stream->Write(message)) throw Cancelled();
  };
}

/// Each handler has a thread to itself, so a long call holds up no other.
class Service final : public v1::Skulk::Service {
 public:
  explicit Service(World& world) : world_(world) {}

  Status CreateEnvironment(Context* context, const v1::CreateEnvironmentRequest* request,
                           v1::CreateEnvironmentResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const std::string& id = request->environment().id();
      const SnapshotPtr first = create(*request, world_, cancelled)->snapshot();
      write(id, *first, reply->mutable_summary());
      write(first->observers(), reply->mutable_moved_eyes());
      spdlog::info("created environment {:?} (walls: {}, observers: {})", id,
                   reply->summary().wall_count(), first->observer_count());
    });
  }

  Status GetEnvironment(Context* context, const v1::GetEnvironmentRequest* request,
                        v1::GetEnvironmentResponse* reply) override {
    return to_status(*context, [&](const CancelCheck&) {
      const std::shared_ptr<Environment> environment = find(*request);
      const SnapshotPtr snapshot = environment->snapshot();
      write(environment->id(), *snapshot, reply->mutable_summary());
      if (request->include_environment()) {
        write(*environment, *snapshot, reply->mutable_environment());
      }
    });
  }

  Status ListEnvironments(Context* context, const v1::ListEnvironmentsRequest* /*request*/,
                          v1::ListEnvironmentsResponse* reply) override {
    return to_status(*context, [&](const CancelCheck&) {
      for (const std::shared_ptr<Environment>& environment : world_.list()) {
        write(environment->id(), *environment->snapshot(), reply->add_summaries());
      }
    });
  }

  Status DeleteEnvironment(Context* context, const v1::DeleteEnvironmentRequest* request,
                           v1::DeleteEnvironmentResponse* reply) override {
    return to_status(*context, [&](const CancelCheck&) {
      require(!request->environment_id().empty(), "environment_id");
      write(world_.remove(request->environment_id(), request->epoch()), reply->mutable_revision());
      spdlog::info("deleted environment {:?}", request->environment_id());
    });
  }

  Status UpdateLevel(Context* context, const v1::UpdateLevelRequest* request,
                     v1::UpdateLevelResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      apply(*request, *find(*request), cancelled, reply);
    });
  }

  Status UpdateObservers(Context* context, const v1::UpdateObserversRequest* request,
                         v1::UpdateObserversResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      apply(*request, *find(*request), cancelled, reply);
    });
  }

  Status ListObservers(Context* context, const v1::ListObserversRequest* request,
                       v1::ListObserversResponse* reply) override {
    return to_status(*context, [&](const CancelCheck&) {
      const std::vector<PlacedObserver> observers = read(*request, reply)->observers();
      for (const PlacedObserver& placed : observers) write(placed.observer, reply->add_observers());
      write(observers, reply->mutable_moved_eyes());
    });
  }

  Status PlanPath(Context* context, const v1::PlanPathRequest* request,
                  v1::PlanPathResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const SnapshotPtr snapshot = read(*request, reply);
      require(request->has_query(), "query");
      const Path path = within(
          {"query"}, [&] { return snapshot->plan(from_proto(request->query()), cancelled); });
      write(request->query().id(), path, reply->mutable_path());
    });
  }

  Status PlanPaths(Context* context, const v1::PlanPathsRequest* request,
                   v1::PlanPathsResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const SnapshotPtr snapshot = read(*request, reply);
      check_count(request->queries_size(), limits::kQueries, "queries");
      const Budget budget = within({"budget"}, [&] { return from_proto(request->budget()); });
      plan_batch(*snapshot, request->queries(), budget, cancelled, reply,
                 v1::PlanPathsResponse::kPathsFieldNumber);
    });
  }

  Status RunProbes(Context* context, const v1::RunProbesRequest* request,
                   v1::RunProbesResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const SnapshotPtr snapshot = read(*request, reply);
      check_count(request->probes_size(), limits::kQueries, "probes");
      probe_batch(*snapshot, request->probes(), cancelled, reply->mutable_results());
    });
  }

  /// The next frame is read only once the last reply is on its way: that is the back-pressure.
  Status Tick(Context* context,
              grpc::ServerReaderWriter<v1::TickResponse, v1::TickRequest>* stream) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const auto send = sender(stream);
      TickSession session(world_, cancelled);
      v1::TickRequest frame;
      v1::TickResponse reply;
      for (; stream->Read(&frame); reply.Clear()) {
        session.answer(frame, &reply);
        send(reply);
      }
      if (session.flush(&reply)) send(reply);
    });
  }

  Status GetVisibility(Context* context, const v1::GetVisibilityRequest* request,
                       v1::GetVisibilityResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const SnapshotPtr snapshot = read(*request, reply);
      check_count(request->points_size(), limits::kPoints, "points");
      const Outlook outlook = outlook_of(*request);
      for (int i = 0; i < request->points_size(); ++i) {
        throw_if_cancelled(cancelled);
        const Vec2 point = from_proto(request->points(i));
        write(within({"points", i}, [&] { return snapshot->watchers(point, outlook); }),
              reply->add_points());
      }
    });
  }

  Status GetVisibilityPolygons(Context* context, const v1::GetVisibilityPolygonsRequest* request,
                               v1::GetVisibilityPolygonsResponse* reply) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      const SnapshotPtr snapshot = read(*request, reply);
      write_polygons(*snapshot, *request, cancelled, reply->mutable_polygons());
    });
  }

  Status GetVisibilityMap(Context* context, const v1::GetVisibilityMapRequest* request,
                          grpc::ServerWriter<v1::GetVisibilityMapResponse>* stream) override {
    return to_status(*context, [&](const CancelCheck& cancelled) {
      send_map(*find(*request)->snapshot(), *request, cancelled, sender(stream));
    });
  }

  Status GetCorridorMap(Context* context, const v1::GetCorridorMapRequest* request,
                        grpc::ServerWriter<v1::GetCorridorMapResponse>* stream) override {
    return to_status(*context, [&](const CancelCheck&) {
      send_corridor_map(*find(*request)->snapshot(), from_proto(request->layer()), sender(stream));
    });
  }

  Status GetGraph(Context* context, const v1::GetGraphRequest* request,
                  grpc::ServerWriter<v1::GetGraphResponse>* stream) override {
    return to_status(*context, [&](const CancelCheck&) {
      send_graph(*find(*request)->snapshot(), from_proto(request->layer()), sender(stream));
    });
  }

 private:
  template <typename Request>
  std::shared_ptr<Environment> find(const Request& request) const {
    require(!request.environment_id().empty(), "environment_id");
    return world_.find(request.environment_id(), request.epoch());
  }

  /// Takes the snapshot that answers `request`, and names its revision in `reply`.
  template <typename Request, typename Reply>
  SnapshotPtr read(const Request& request, Reply* reply) const {
    SnapshotPtr snapshot = find(request)->snapshot();
    write(snapshot->revision(), reply->mutable_revision());
    return snapshot;
  }

  World& world_;
};

}  // namespace

std::unique_ptr<grpc::Service> make_service(World& world) {
  return std::make_unique<Service>(world);
}

}  // namespace skulk::service
