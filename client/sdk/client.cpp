#include "client/sdk/client.hpp"

#include <algorithm>
#include <utility>

#include "client/sdk/internal/channel.hpp"
#include "client/sdk/internal/live_state.hpp"

namespace skulk::sdk {
namespace {

template <class Method, class Request>
auto call_through(const Connection& connection, Method method, const std::string& id,
                  const Request& request, const CallOptions& options) {
  Attempts attempts = connection.attempts(options);
  return connection.call(method, id, request, attempts);
}

/// A `request_id` of the caller's own may name a creation of long ago, which has changed since.
bool is_as_created(const v1::CreateEnvironmentRequest& request, const v1::Revision& revision) {
  return revision.change() == 1 && !revision.observers_in_doubt() &&
         revision.level_change() == std::max<std::uint64_t>(request.level_change(), 1);
}

}  // namespace

Client::Client(const std::string& address, const ClientOptions& options)
    : Client(channel_to(address, options), options) {}

Client::Client(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(channel, options)) {}

CreatedEnvironment Client::create_environment(v1::CreateEnvironmentRequest request,
                                              const CallOptions& options) const {
  const bool first_time = request.request_id().empty();
  connection_->identify(request);
  auto response = call_through(*connection_, &Stub::CreateEnvironment, request.environment().id(),
                               request, options);
  v1::EnvironmentSummary& summary = *response.mutable_summary();
  if (!first_time && !is_as_created(request, summary.revision())) {
    return {Environment(std::make_shared<LiveState>(connection_, summary)), std::move(response)};
  }
  Environment handle(std::make_shared<LiveState>(
      connection_, summary, std::move(*request.mutable_environment()), request.observers()));
  if (summary.revision().observers_in_doubt()) {  // The server crashed between two attempts.
    v1::ObserverChanges again;
    *again.mutable_set() = request.observers();
    again.set_confirm(true);
    *summary.mutable_revision() = handle.update_observers(std::move(again), options).revision();
  }
  return {std::move(handle), std::move(response)};
}

ClonedEnvironment Client::clone_environment(v1::CloneEnvironmentRequest request,
                                            const CallOptions& options) const {
  const bool wanted = request.include_environment();
  request.set_include_environment(wanted || connection_->options().restore);
  connection_->identify(request);
  auto response = call_through(*connection_, &Stub::CloneEnvironment, request.environment_id(),
                               request, options);
  v1::Environment level = std::move(*response.mutable_environment());
  if (wanted) *response.mutable_environment() = level;
  Environment handle(std::make_shared<LiveState>(connection_, response.summary(), std::move(level),
                                                 response.observers()));
  if (!wanted) {
    response.clear_environment();
    response.clear_observers();
  }
  return {std::move(handle), std::move(response)};
}

ClonedEnvironment Client::clone_environment(const std::string& source_id, const std::string& id,
                                            const CallOptions& options) const {
  v1::CloneEnvironmentRequest request;
  request.set_source_id(source_id);
  request.set_environment_id(id);
  return clone_environment(std::move(request), options);
}

Environment Client::open_environment(const std::string& id, const CallOptions& options) const {
  const v1::GetEnvironmentResponse found = environment(id, 0).get({}, options);
  return Environment(std::make_shared<LiveState>(connection_, found.summary()));
}

Environment Client::environment(const std::string& id, std::uint64_t epoch) const {
  return Environment(std::make_shared<LiveState>(connection_, id, epoch));
}

v1::ListEnvironmentsResponse Client::list_environments(const v1::ListEnvironmentsRequest& request,
                                                       const CallOptions& options) const {
  return call_through(*connection_, &Stub::ListEnvironments, "", request, options);
}

v1::GetStatusResponse Client::get_status(const CallOptions& options) const {
  return call_through(*connection_, &Stub::GetStatus, "", v1::GetStatusRequest(), options);
}

}  // namespace skulk::sdk
