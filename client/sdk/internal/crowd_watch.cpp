#include "client/sdk/internal/crowd_watch.hpp"

#include <optional>
#include <tuple>

namespace skulk::sdk {
namespace {

/// Passes each message of one call to `take`. Returns the error that ended the call, or nullopt if
/// `take` returned false.
template <class Take>
std::optional<Error> watch_once(const LiveState& state, const v1::WatchCrowdRequest& request,
                                Deadline deadline, const std::stop_token& stop, const Take& take) {
  const Connection& connection = state.connection();
  Context context(state.id(), connection.options().token, deadline, stop);
  const auto reader = connection.stub().WatchCrowd(&context, request);
  for (v1::WatchCrowdResponse message; reader->Read(&message);) {
    connection.note_answer();
    if (take(message)) continue;
    context.TryCancel();
    return std::nullopt;
  }
  const grpc::Status status = reader->Finish();
  if (status.ok()) return Error(grpc::UNAVAILABLE, "the server ended the stream");
  return connection.error_of(status, context, stop);
}

}  // namespace

void follow_crowd(LiveState& state, v1::WatchCrowdRequest request, const CrowdWatcher& watcher,
                  const CallOptions& options) {
  // Keeps pings answered while `watcher` runs.
  const std::shared_ptr<void> polling = keep_polling();
  const Deadline deadline = deadline_after(options.timeout.value_or(kNoTimeout));
  std::optional<Attempts> outage;
  const auto take = [&](const v1::WatchCrowdResponse& message) {
    outage.reset();
    // Pins a handle with epoch 0 to the first epoch seen.
    request.set_epoch(message.revision().epoch());
    request.set_after_event(message.state().last_event());
    state.saw(message.revision());
    return watcher(message);
  };
  request.set_environment_id(state.id());
  request.set_epoch(state.epoch());
  while (const std::optional<Error> error =
             watch_once(state, request, deadline, options.stop, take)) {
    const bool stale = state.can_recover(*error);
    if (!stale && !state.connection().is_retryable(*error)) throw Error(*error);
    const bool first = !outage;
    if (first) {
      outage.emplace(deadline - Deadline::clock::now(), state.connection().options().retry_for,
                     options.stop);
    }
    if (!stale || !first) outage->pause(*error);
    if (!stale) continue;
    outage->await(state.restore(request.epoch()), *error);
    if (request.epoch() != state.epoch() && request.has_after_event()) {
      request.set_after_event(state.event_to_resume_after(request.after_event()));
    }
    request.set_epoch(state.epoch());
  }
}

}  // namespace skulk::sdk
