#include "server/grpc/service.hpp"

#include "server/api/fields.hpp"
#include "server/grpc/handlers.hpp"
#include "server/grpc/load_session.hpp"
#include "server/grpc/routing.hpp"
#include "server/grpc/tick_session.hpp"
#include "skulk/v1/service.grpc.pb.h"

namespace skulk::service {
namespace {

const google::protobuf::ServiceDescriptor& descriptor() {
  return *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
      v1::Skulk::service_full_name());
}

/// The session of a call that has one request.
template <typename Request, typename Reply, CallKind kKind, typename Route>
class SingleRequest final : public Session {
 public:
  SingleRequest(Call& call, Handlers& handlers, const Route& route_of)
      : call_(call), handlers_(handlers), route_of_(route_of) {}

  std::optional<QueueName> route(const Message& request) override {
    return route_of_(call_, static_cast<const Request&>(request));
  }

  Next answer(const Message& request, [[maybe_unused]] Message* reply) override {
    if constexpr (kKind == CallKind::kUnary) {
      handlers_.answer(call_, static_cast<const Request&>(request), static_cast<Reply*>(reply));
      return Next::kReplyAndFinish;
    } else {
      handlers_.stream(call_, static_cast<const Request&>(request));
      return Next::kFinish;
    }
  }

 private:
  Call& call_;
  Handlers& handlers_;
  const Route& route_of_;
};

/// Gives each RPC its rights, its queue and its session.
class SkulkService final : public v1::Skulk::Service {
 public:
  SkulkService(Registry& registry, gate::Gate& gate, StatusSource status)
      : registry_(registry),
        crowds_(registry.quota(), gate.metrics),
        handlers_(registry, crowds_, std::move(status)) {
    registry.on_open([this](const LoadedPtr& loaded) { crowds_.adopt(loaded); });
  }

  /// Takes the methods from gRPC's own threads. Call it before the service is registered.
  std::vector<Method> methods() {
    using enum CallKind;
    using enum Access;
    using enum Work;
    const auto creating = [this](const Call& call, const v1::CreateEnvironmentRequest& request) {
      return queue_for(call, registry_, request.environment().id(), kWrite, kChange);
    };
    const auto cloning = [this](const Call& call, const v1::CloneEnvironmentRequest& request) {
      const QueueName queue = queue_for(call, registry_, request.environment_id(), kWrite, kChange);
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
        single<v1::CreateEnvironmentRequest, v1::CreateEnvironmentResponse>(creating),
        single<v1::CloneEnvironmentRequest, v1::CloneEnvironmentResponse>(cloning),
        single<v1::GetEnvironmentRequest, v1::GetEnvironmentResponse>(as(kRead, kQuery)),
        single<v1::ListEnvironmentsRequest, v1::ListEnvironmentsResponse>(listing),
        single<v1::DeleteEnvironmentRequest, v1::DeleteEnvironmentResponse>(as(kWrite, kChange)),
        single<v1::UpdateLevelRequest, v1::UpdateLevelResponse>(as(kWrite, kChange)),
        single<v1::UpdateObserversRequest, v1::UpdateObserversResponse>(as(kWrite, kChange)),
        single<v1::ListObserversRequest, v1::ListObserversResponse>(as(kRead, kQuery)),
        single<v1::PlanPathRequest, v1::PlanPathResponse>(as(kRead, kQuery)),
        single<v1::PlanPathsRequest, v1::PlanPathsResponse>(as(kRead, kQuery)),
        single<v1::RunProbesRequest, v1::RunProbesResponse>(as(kRead, kQuery)),
        single<v1::RunTacticsRequest, v1::RunTacticsResponse>(as(kRead, kQuery)),
        single<v1::UpdateCrowdRequest, v1::UpdateCrowdResponse>(as(kWrite, kCrowd)),
        single<v1::StepCrowdRequest, v1::StepCrowdResponse>(stepping),
        single<v1::GetCrowdRequest, v1::GetCrowdResponse>(as(kRead, kCrowd)),
        single<v1::GetMindsRequest, v1::GetMindsResponse>(as(kRead, kCrowd)),
        single<v1::GetProbabilityMapRequest, v1::GetProbabilityMapResponse>(as(kRead, kCrowd)),
        single<v1::GetVisibilityRequest, v1::GetVisibilityResponse>(as(kRead, kQuery)),
        single<v1::GetVisibilityPolygonsRequest, v1::GetVisibilityPolygonsResponse>(
            as(kRead, kQuery)),
        single<v1::GetStatusRequest, v1::GetStatusResponse>(at_once),
        single<v1::SaveEnvironmentRequest, v1::SaveEnvironmentResponse, kParts>(as(kRead, kCrowd)),
        single<v1::GetFieldRequest, v1::GetFieldResponse, kParts>(as(kRead, kCrowd)),
        single<v1::GetVisibilityMapRequest, v1::GetVisibilityMapResponse, kParts>(
            as(kRead, kQuery)),
        single<v1::GetCorridorMapRequest, v1::GetCorridorMapResponse, kParts>(as(kRead, kQuery)),
        single<v1::GetGraphRequest, v1::GetGraphResponse, kParts>(as(kRead, kQuery)),
        single<v1::WatchCrowdRequest, v1::WatchCrowdResponse, kWatch>(as(kRead, kCrowd)),
        method<v1::LoadEnvironmentRequest, v1::LoadEnvironmentResponse>(
            kFrames,
            [this](const Call& call) { return std::make_unique<LoadSession>(call, registry_); }),
        method<v1::TickRequest, v1::TickResponse>(kFrames,
                                                  [this](const Call& call) {
                                                    return std::make_unique<TickSession>(
                                                        call, registry_, crowds_);
                                                  }),
    };
  }

 private:
  template <typename Request, typename Reply, CallKind kKind = CallKind::kUnary, typename Route>
  Method single(const Route& route_of) {
    return method<Request, Reply>(kKind, [this, route_of](Call& call) {
      return std::make_unique<SingleRequest<Request, Reply, kKind, Route>>(call, handlers_,
                                                                           route_of);
    });
  }

  template <typename Request, typename Reply>
  Method method(CallKind kind, decltype(Method::open) open) {
    int index = 0;
    while (descriptor().method(index)->input_type() != Request::descriptor()) ++index;
    MarkMethodAsync(index);
    return {descriptor().method(index)->name(),
            kind,
            &Request::default_instance(),
            &Reply::default_instance(),
            accept(index, kind),
            std::move(open)};
  }

  // gRPC's calls for the four shapes of RPC differ only in whether a request comes with the call.
  decltype(Method::accept) accept(int index, CallKind kind) {
    return [=, this](auto* context, auto* request, auto* stream, auto* events, void* tag) {
      if (kind == CallKind::kFrames) {
        RequestAsyncBidiStreaming(index, context, stream, events, events, tag);
      } else {
        RequestAsyncServerStreaming(index, context, request, stream, events, events, tag);
      }
    };
  }

  template <typename Request>
  QueueName route_request(const Call& call, const Request& request, Access access,
                          Work work) const {
    require(!request.environment_id().empty(), "environment_id");
    return queue_for(call, registry_, request.environment_id(), access, work);
  }

  Registry& registry_;
  Crowds crowds_;
  Handlers handlers_;
};

}  // namespace

Service make_service(Registry& registry, gate::Gate& gate, StatusSource status) {
  auto service = std::make_unique<SkulkService>(registry, gate, std::move(status));
  std::vector<Method> methods = service->methods();
  return {std::move(service), std::move(methods)};
}

std::vector<std::string> method_names() {
  std::vector<std::string> names(descriptor().method_count());
  for (int i = 0; i < descriptor().method_count(); ++i) names[i] = descriptor().method(i)->name();
  return names;
}

}  // namespace skulk::service
