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

/// Creates, clones or loads an environment. Returns the state for its handles, and the reply.
template <class Method, class Request>
auto make(const std::shared_ptr<const Connection>& connection, Method method, const std::string& id,
          Request& request, const CallOptions& options) {
  connection->identify(request);
  Attempts attempts = connection->attempts(options);
  while (true) {
    auto response = connection->call(method, id, request, attempts);
    auto state = std::make_shared<LiveState>(connection, response.summary(), true);
    try {
      state->keep_first_checkpoint(attempts);
      return std::pair(std::move(state), std::move(response));
    } catch (const Error& error) {
      // The server has restarted since it made the environment, or is busy.
      if (error.code() != grpc::FAILED_PRECONDITION && !error.overloaded()) throw;
      attempts.pause(error);
    }
  }
}

}  // namespace

Client::Client(const std::string& address, const ClientOptions& options)
    : Client(channel_to(address, options), options) {}

Client::Client(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options)
    : connection_(std::make_shared<Connection>(channel, options)) {}

CreatedEnvironment Client::create_environment(v1::CreateEnvironmentRequest request,
                                              const CallOptions& options) const {
  const bool first_time = request.request_id().empty();
  auto [state, response] =
      make(connection_, &Stub::CreateEnvironment, request.environment().id(), request, options);
  v1::EnvironmentSummary& summary = *response.mutable_summary();
  Environment handle(std::move(state));
  // The server crashed between two attempts, so send the observers again. Not so for a caller's own
  // request id, which may name a creation of long ago.
  if (first_time && summary.revision().observers_in_doubt() && !request.observers_in_doubt()) {
    v1::ObserverChanges again;
    *again.mutable_set() = request.observers();
    again.set_confirm(true);
    *summary.mutable_revision() = handle.update_observers(std::move(again), options).revision();
  }
  return {std::move(handle), std::move(response)};
}

ClonedEnvironment Client::clone_environment(v1::CloneEnvironmentRequest request,
                                            const CallOptions& options) const {
  auto [state, response] =
      make(connection_, &Stub::CloneEnvironment, request.environment_id(), request, options);
  return {Environment(std::move(state)), std::move(response)};
}

ClonedEnvironment Client::clone_environment(const std::string& source_id, const std::string& id,
                                            const CallOptions& options) const {
  v1::CloneEnvironmentRequest request;
  request.set_source_id(source_id);
  request.set_environment_id(id);
  return clone_environment(std::move(request), options);
}

LoadedEnvironment Client::load_environment(v1::LoadEnvironmentRequest request,
                                           const CallOptions& options) const {
  auto [state, response] =
      make(connection_, &Stub::LoadEnvironment, request.environment_id(), request, options);
  return {Environment(std::move(state)), std::move(response)};
}

LoadedEnvironment Client::load_environment(const std::string& id, std::string data,
                                           const CallOptions& options) const {
  v1::LoadEnvironmentRequest request;
  request.set_environment_id(id);
  request.set_data(std::move(data));
  return load_environment(std::move(request), options);
}

Environment Client::open_environment(const std::string& id, const CallOptions& options) const {
  const v1::GetEnvironmentResponse found = environment(id, 0).get({}, options);
  return Environment(std::make_shared<LiveState>(connection_, found.summary(), false));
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
