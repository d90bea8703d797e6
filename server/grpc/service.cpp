#include "server/grpc/service.hpp"

#include <future>

#include "server/api/convert/profile.hpp"
#include "server/api/frame.hpp"
#include "server/api/limits.hpp"
#include "server/api/parts.hpp"
#include "server/engine/level/validate.hpp"
#include "server/grpc/call.hpp"
#include "server/grpc/handlers.hpp"
#include "server/grpc/throttle.hpp"
#include "server/grpc/tick_session.hpp"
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

const google::protobuf::ServiceDescriptor& descriptor() {
  return *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
      v1::Skulk::service_full_name());
}

template <typename Stream>
auto sender(Call& call, Stream* stream) {
  return [&call, stream](const auto& message) { call.write(stream, message); };
}

/// Routes the unary calls to their queues, and handles the streams, each on a thread of its own.
class SkulkService final : public v1::Skulk::Service {
 public:
  SkulkService(Registry& registry, gate::Gate& gate, StatusSource status)
      : registry_(registry),
        gate_(gate),
        crowds_(registry.quota(), gate.metrics),
        handlers_(registry, crowds_, std::move(status)) {
    registry.on_open([this](const LoadedPtr& loaded) { crowds_.adopt(loaded); });
  }

  /// Takes the unary methods from gRPC's own threads. Call it before the service is registered.
  std::vector<UnaryMethod> unary_methods() {
    using enum Access;
    using enum Work;
    const auto creating = [this](const Call& call, const v1::CreateEnvironmentRequest& request) {
      return route(call, request.environment().id(), kWrite, kChange);
    };
    const auto cloning = [this](const Call& call, const v1::CloneEnvironmentRequest& request) {
      const QueueName queue = route(call, request.environment_id(), kWrite, kChange);
      call.authorize(request.source_id(), kRead);
      return queue;
    };
    const auto stepping = [this](const Call& call, const v1::StepCrowdRequest& request) {
      return route_request(call, request, request.seconds() == 0 ? kRead : kWrite, kCrowd);
    };
    const auto listing = [](const auto&... /*any*/) { return QueueName(); };
    // Takes no turn, so that it is answered under overload and while the server drains.
    const auto at_once = [](const auto&... /*any*/) { return std::nullopt; };
    const auto as = [this](Access access, Work work) {
      return [=, this](const Call& call, const auto& request) {
        return route_request(call, request, access, work);
      };
    };
    return {
        unary<v1::CreateEnvironmentRequest, v1::CreateEnvironmentResponse>(creating),
        unary<v1::CloneEnvironmentRequest, v1::CloneEnvironmentResponse>(cloning),
        unary<v1::GetEnvironmentRequest, v1::GetEnvironmentResponse>(as(kRead, kQuery)),
        unary<v1::ListEnvironmentsRequest, v1::ListEnvironmentsResponse>(listing),
        unary<v1::DeleteEnvironmentRequest, v1::DeleteEnvironmentResponse>(as(kWrite, kChange)),
        unary<v1::UpdateLevelRequest, v1::UpdateLevelResponse>(as(kWrite, kChange)),
        unary<v1::UpdateObserversRequest, v1::UpdateObserversResponse>(as(kWrite, kChange)),
        unary<v1::ListObserversRequest, v1::ListObserversResponse>(as(kRead, kQuery)),
        unary<v1::PlanPathRequest, v1::PlanPathResponse>(as(kRead, kQuery)),
        unary<v1::PlanPathsRequest, v1::PlanPathsResponse>(as(kRead, kQuery)),
        unary<v1::RunProbesRequest, v1::RunProbesResponse>(as(kRead, kQuery)),
        unary<v1::RunTacticsRequest, v1::RunTacticsResponse>(as(kRead, kQuery)),
        unary<v1::UpdateCrowdRequest, v1::UpdateCrowdResponse>(as(kWrite, kCrowd)),
        unary<v1::StepCrowdRequest, v1::StepCrowdResponse>(stepping),
        unary<v1::GetCrowdRequest, v1::GetCrowdResponse>(as(kRead, kCrowd)),
        unary<v1::GetMindsRequest, v1::GetMindsResponse>(as(kRead, kCrowd)),
        unary<v1::GetProbabilityMapRequest, v1::GetProbabilityMapResponse>(as(kRead, kCrowd)),
        unary<v1::GetVisibilityRequest, v1::GetVisibilityResponse>(as(kRead, kQuery)),
        unary<v1::GetVisibilityPolygonsRequest, v1::GetVisibilityPolygonsResponse>(
            as(kRead, kQuery)),
        unary<v1::GetStatusRequest, v1::GetStatusResponse>(at_once),
    };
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
      introduce(*registry_.load_saved(whole, call.cancelled()), reply->mutable_summary(),
                reply->mutable_moved_eyes());
    });
  }

  /// Back-pressure: the next frame is read only after the previous reply is written.
  Status Tick(Context* context,
              grpc::ServerReaderWriter<v1::TickResponse, v1::TickRequest>* stream) override {
    return serve(gate_, *context, __func__, kFrames, [&](Call& call) {
      Throttle throttle;
      const CancelCheck cancelled = [&] {
        throttle.poll();
        return call.cancelled()();
      };
      TickSession session(registry_, crowds_, cancelled);
      v1::TickRequest frame;
      v1::TickResponse reply;
      std::string id;  // Every frame uses the environment that the first frame names.
      bool was_slow = false;
      // Returns false after the last frame.
      const auto play_until_lowered = [&] {
        while (call.read(stream, &frame)) {
          if (id.empty()) id = frame.environment_id();
          require(!id.empty(), "environment_id");
          const bool writes = is_write(frame);
          address(call, id, writes ? Access::kWrite : Access::kRead,
                  writes || frame.has_step_seconds() ? Work::kFrame : Work::kQuery);
          throttle.begin(was_slow);
          session.answer(frame, &reply);
          was_slow = throttle.end();
          call.write(stream, reply);
          reply.Clear();
          if (throttle.has_lowered_caller()) return true;
        }
        return false;
      };
      // gRPC's own thread serves other streams later, and must keep its priority.
      while (std::async(std::launch::async, play_until_lowered).get()) continue;
      if (session.flush(&reply)) call.write(stream, reply);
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

 private:
  template <typename Request, typename Reply, typename Route>
  UnaryMethod unary(const Route& route_of) {
    using Message = UnaryMethod::Message;
    int index = 0;
    while (descriptor().method(index)->input_type() != Request::descriptor()) ++index;
    MarkMethodAsync(index);
    return {descriptor().method(index)->name(),
            &Request::default_instance(),
            &Reply::default_instance(),
            accept(index),
            [route_of](const Call& call, const Message& request) -> std::optional<QueueName> {
              return route_of(call, static_cast<const Request&>(request));
            },
            [this](Call& call, const Message& request, Message* reply) {
              handlers_.answer(call, static_cast<const Request&>(request),
                               static_cast<Reply*>(reply));
            }};
  }

  decltype(UnaryMethod::accept) accept(int index) {
    return
        [this, index](Context* context, auto* request, auto* responder, auto* events, void* tag) {
          RequestAsyncUnary(index, context, request, responder, events, events, tag);
        };
  }

  /// Checks that the call may use this environment and was routed for it. Without the routing
  /// header, calls would go to any replica and take the environment along.
  QueueName route(const Call& call, const std::string& id, Access access, Work work) const {
    call.authorize(id, access);
    if (registry_.shared() && call.header(kRoutingHeader) != id && is_environment_id(id)) {
      throw InvalidInput(kRoutingHeader,
                         fmt::format("a cluster routes by this header, which must be '{}'", id));
    }
    return {id, work};
  }

  template <typename Request>
  QueueName route_request(const Call& call, const Request& request, Access access,
                          Work work) const {
    require(!request.environment_id().empty(), "environment_id");
    return route(call, request.environment_id(), access, work);
  }

  /// Routes a stream, and waits for its turn.
  void address(Call& call, const std::string& id, Access access, Work work) const {
    route(call, id, access, work);
    call.enter(id, work);
  }

  template <typename Request>
  LoadedPtr find(Call& call, const Request& request, Access access, Work work) const {
    route_request(call, request, access, work);
    call.enter(request.environment_id(), work);
    return registry_.find(request.environment_id(), request.epoch(), call.cancelled());
  }

  Registry& registry_;
  gate::Gate& gate_;
  Crowds crowds_;
  Handlers handlers_;
};

}  // namespace

Service make_service(Registry& registry, gate::Gate& gate, StatusSource status) {
  auto service = std::make_unique<SkulkService>(registry, gate, std::move(status));
  std::vector<UnaryMethod> methods = service->unary_methods();
  return {std::move(service), std::move(methods)};
}

std::vector<std::string> method_names() {
  std::vector<std::string> names(descriptor().method_count());
  for (int i = 0; i < descriptor().method_count(); ++i) names[i] = descriptor().method(i)->name();
  return names;
}

}  // namespace skulk::service
