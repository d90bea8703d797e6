#include "client/sdk/internal/live_state.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace skulk::sdk {
namespace {

bool does_more_than_set_clock(const v1::ObserverChanges& changes) {
  return changes.set_size() + changes.move_size() + changes.remove_size() > 0 || changes.clear() ||
         changes.confirm();
}

}  // namespace

Error overtaken() { return {grpc::FAILED_PRECONDITION, "epoch: it ended during the call"}; }

LiveState::LiveState(std::shared_ptr<const Connection> connection, std::string id,
                     std::uint64_t epoch)
    : connection_(std::move(connection)), id_(std::move(id)), epoch_(epoch) {}

LiveState::LiveState(std::shared_ptr<const Connection> connection,
                     const v1::EnvironmentSummary& summary)
    : LiveState(std::move(connection), summary.id(), summary.revision().epoch()) {
  if (connection_->options().restore) creation_id_ = summary.creation_id();
  authorship_.begin(summary.revision());
  clock_.begin(summary.revision());
}

LiveState::LiveState(std::shared_ptr<const Connection> connection,
                     const v1::EnvironmentSummary& summary, v1::Environment level,
                     ObserverRecord::Observers observers)
    : LiveState(std::move(connection), summary) {
  if (!keeps()) return;
  made_ = true;
  v1::ObserverChanges first;
  *first.mutable_set() = std::move(observers);
  observers_.note(first, summary.revision());
  if (summary.retention().durability() == v1::DURABILITY_EPHEMERAL) {
    level_.emplace(std::move(level), summary);
  }
}

bool LiveState::record(const v1::Revision& revision, const News& news) {
  if (!keeps()) return true;
  const auto& level = news.level != nullptr ? *news.level : v1::LevelChanges::default_instance();
  const auto& observers =
      news.observers != nullptr ? *news.observers : v1::ObserverChanges::default_instance();
  const std::scoped_lock lock(mutex_);
  if (sealed_ || revision.epoch() != epoch_) return false;
  authorship_.saw(revision);
  if (level.ByteSizeLong() > 0 || does_more_than_set_clock(observers)) {
    authorship_.made(revision, observers);
  }
  if (observers.has_time() || news.step_seconds > 0 || crowd_.paced()) {
    clock_.made(revision, news.step_seconds);
  }
  clock_.saw(revision);
  observers_.note(observers, revision, news.step_seconds);
  if (level_) level_->note(level, revision.level_change());
  if (news.crowd != nullptr) observers_.note(crowd_.note(*news.crowd, *news.members), revision);
  const CrowdRecord::Events none;
  if (news.state != nullptr) crowd_.note(*news.state, news.events != nullptr ? *news.events : none);
  return true;
}

void LiveState::saw(const v1::Revision& revision) { std::ignore = record(revision, {}); }

void LiveState::expect_step(double seconds) {
  const std::scoped_lock lock(mutex_);
  if (!sealed_) clock_.expect_step(seconds);
}

bool LiveState::can_mend(const Error& error) const {
  return error.code() == grpc::FAILED_PRECONDITION && keeps() && !stop_.stop_requested();
}

std::shared_future<void> LiveState::restore(std::uint64_t stale_epoch) {
  const std::scoped_lock lock(mutex_);
  const bool running =
      restoring_.valid() && restoring_.wait_for(Seconds::zero()) != std::future_status::ready;
  if (!running && (sealed_ || epoch_ == stale_epoch)) {
    sealed_ = true;
    restoring_ = std::async(std::launch::async, [this] { run_restore(); });
  }
  return restoring_;
}

void LiveState::stop_restoring() {
  stop_.request_stop();
  std::unique_lock lock(mutex_);
  const std::shared_future<void> last = restoring_;
  lock.unlock();
  if (last.valid()) last.wait();
}

void LiveState::run_restore() {
  // Building a large level again may take far longer than the client allows its calls.
  constexpr Seconds kLeastTimeout{60};
  const ClientOptions& options = connection_->options();
  Attempts attempts(std::max(options.timeout, kLeastTimeout) + options.retry_for, options.retry_for,
                    stop_.get_token());
  v1::Revision next;
  while (next.epoch() == 0) {
    bool found = false;
    try {
      const v1::EnvironmentSummary summary = load_or_create(attempts);
      found = true;
      // A call that took a wrong turn in a cluster can be refused in an epoch that goes on.
      v1::Revision revision = summary.revision();
      if (revision.epoch() != epoch_) {
        revision = send_clock(revision, attempts);
        if (summary.intact_since_epoch() > epoch_) revision = send_observers(revision, attempts);
        send_crowd(revision.epoch(), attempts);
      }
      next = revision;
    } catch (const Error& error) {
      // Once it is found, what went wrong may be a race with another client or another failover.
      if (!found && error.code() != grpc::RESOURCE_EXHAUSTED) throw;
      attempts.pause(error);
    }
  }
  const std::scoped_lock lock(mutex_);
  if (epoch_.exchange(next.epoch()) != next.epoch()) {
    ++restores_;
    authorship_.begin(next);
    clock_.begin(next);
    crowd_.begin();
  }
  sealed_ = false;
}

Error LiveState::replaced() const {
  return {grpc::FAILED_PRECONDITION, "environment '" + id_ + "' is now another of that name"};
}

v1::EnvironmentSummary LiveState::load(Attempts& attempts) const {
  v1::GetEnvironmentRequest request;
  request.set_environment_id(id_);
  v1::EnvironmentSummary summary =
      connection_->call(&Stub::GetEnvironment, id_, request, attempts).summary();
  if (summary.creation_id() != creation_id_) throw replaced();
  return summary;
}

v1::EnvironmentSummary LiveState::load_or_create(Attempts& attempts) {
  try {
    return load(attempts);
  } catch (const Error& error) {
    if (error.code() != grpc::NOT_FOUND || !level_) throw;
  }
  v1::CreateEnvironmentRequest request = level_->creation();
  *request.mutable_observers() = observers_.repair({}, clock_.time()).first.set();
  request.set_observers_in_doubt(!can_vouch());
  request.set_time(clock_.time());
  try {
    return connection_->call(&Stub::CreateEnvironment, id_, request, attempts).summary();
  } catch (const Error& error) {
    if (error.code() == grpc::ALREADY_EXISTS) throw replaced();
    throw;
  }
}

v1::Revision LiveState::send(v1::ObserverChanges changes, std::uint64_t epoch,
                             Attempts& attempts) const {
  v1::UpdateObserversRequest request;
  request.set_environment_id(id_);
  request.set_epoch(epoch);
  *request.mutable_changes() = std::move(changes);
  connection_->identify(request);
  return connection_->call(&Stub::UpdateObservers, id_, request, attempts).revision();
}

v1::Revision LiveState::send_clock(const v1::Revision& present, Attempts& attempts) const {
  const std::optional<double> time = clock_.repair(present.time());
  if (!time) return present;
  v1::ObserverChanges changes;
  changes.set_time(*time);
  return send(std::move(changes), present.epoch(), attempts);
}

v1::Revision LiveState::send_observers(const v1::Revision& present, Attempts& attempts) const {
  const auto unless_in_doubt = [&](const v1::Revision& revision) {
    if (!revision.observers_in_doubt()) return revision;
    throw Error(grpc::FAILED_PRECONDITION,
                "environment '" + id_ +
                    "' may have lost changes to its observers, and no one has confirmed them");
  };
  // Its maker can tell that an environment has no observers, and whoever drives the clock that
  // nothing else has changed.
  if (observers_.empty() && !made_ && !(clock_.drives() && can_vouch())) {
    return unless_in_doubt(present);
  }

  v1::ListObserversRequest request;
  request.set_environment_id(id_);
  request.set_epoch(present.epoch());
  const v1::ListObserversResponse list =
      connection_->call(&Stub::ListObservers, id_, request, attempts);
  auto [changes, then, complete] = observers_.repair(list.observers(), list.revision().time());
  if (!then.move().empty())
    send(std::exchange(changes, std::move(then)), present.epoch(), attempts);
  changes.set_confirm(complete && can_vouch());
  const v1::Revision revision = send(std::move(changes), present.epoch(), attempts);
  // One of several writers goes on, with replies that say that they are in doubt.
  return complete ? revision : unless_in_doubt(revision);
}

void LiveState::send_crowd(std::uint64_t epoch, Attempts& attempts) {
  if (crowd_.empty()) return;
  const auto call = [&](auto method, auto request) {
    request.set_environment_id(id_);
    request.set_epoch(epoch);
    return connection_->call(method, id_, request, attempts);
  };
  try {
    v1::UpdateCrowdRequest request;
    *request.mutable_changes() =
        crowd_.repair(call(&Stub::GetCrowd, v1::GetCrowdRequest()).crowd());
    if (request.changes().ByteSizeLong() == 0) return;
    connection_->identify(request);
    call(&Stub::UpdateCrowd, std::move(request));
  } catch (const Error& error) {
    // NOT_FOUND is for a field or a tree that another client has yet to bring back.
    if (error.code() != grpc::NOT_FOUND && error.code() != grpc::INVALID_ARGUMENT &&
        error.code() != grpc::FAILED_PRECONDITION) {
      throw;
    }
    throw Error(grpc::FAILED_PRECONDITION,
                "the crowd of environment '" + id_ + "' cannot be restored: " + error.what());
  }
}

v1::DeleteEnvironmentResponse LiveState::destroy(v1::DeleteEnvironmentRequest request,
                                                 const CallOptions& options) {
  stop_restoring();
  Attempts attempts = connection_->attempts(options);
  request.set_environment_id(id_);
  request.set_epoch(epoch_);
  for (bool stale = false;; stale = true) {
    bool found = false;
    try {
      if (stale) request.set_epoch(load(attempts).revision().epoch());
      found = true;
      return connection_->call(&Stub::DeleteEnvironment, id_, request, attempts);
    } catch (const Error& error) {
      if (error.code() == grpc::NOT_FOUND && (stale || attempts.any_failed())) return {};
      if (error.code() != grpc::FAILED_PRECONDITION || !keeps() || !found) throw;
      if (stale) attempts.pause(error);
    }
  }
}

}  // namespace skulk::sdk
