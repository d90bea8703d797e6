// The handlers of the RPCs that have several replies.

#include "server/api/convert/profile.hpp"
#include "server/api/parts.hpp"
#include "server/grpc/handlers.hpp"
#include "server/registry/crowd_watch.hpp"
#include "server/registry/saves.hpp"

namespace skulk::service {
namespace {

auto sender(Call& call) {
  return [&call](const google::protobuf::Message& part) { call.write(part); };
}

}  // namespace

void Handlers::stream(Call& call, const v1::SaveEnvironmentRequest& request) {
  send_save(request, *find(call, request), registry_.quota(), call.cancelled(), sender(call));
}

// A watch holds no turn while it waits for a step, or many watches would starve queries.
void Handlers::stream(Call& call, const v1::WatchCrowdRequest& request) {
  const std::string& id = request.environment_id();
  CrowdWatch watch(request, find(call, request));
  call.linger();
  for (v1::WatchCrowdResponse message;; message.Clear()) {
    const bool has_news = watch.next(call.cancelled(), &message);
    // The stream ends when one of these three calls throws.
    call.linger();
    call.authorize(id, Access::kRead);
    std::ignore = registry_.find(id, watch.epoch(), call.cancelled());
    if (has_news) call.write(message);
  }
}

void Handlers::stream(Call& call, const v1::GetFieldRequest& request) {
  crowds_.get_field(request, *find(call, request), call.cancelled(), sender(call));
}

void Handlers::stream(Call& call, const v1::GetVisibilityMapRequest& request) {
  send_map(*find(call, request)->snapshot(), request, call.cancelled(), sender(call));
}

void Handlers::stream(Call& call, const v1::GetCorridorMapRequest& request) {
  send_corridor_map(*find(call, request)->snapshot(), from_proto(request.layer()), sender(call));
}

void Handlers::stream(Call& call, const v1::GetGraphRequest& request) {
  send_graph(*find(call, request)->snapshot(), from_proto(request.layer()), sender(call));
}

}  // namespace skulk::service
