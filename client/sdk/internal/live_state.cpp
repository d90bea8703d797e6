#include "client/sdk/internal/live_state.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace skulk::sdk {
namespace {

bool does_more_than_set_clock(const v1::ObserverChanges& changes) {
  return changes.set_size() + changes.move_size() + changes.remove_size() > 0 || changes.clear() ||
         changes.confirm();
}

/// A large world is fetched less often.
Seconds fetch_interval(std::size_t bytes) {
  constexpr double kBytesPerSecond = 4 << 20;
  return Seconds(std::max(1.0, static_cast<double>(bytes) / kBytesPerSecond));
}

bool is_running(const std::shared_future<void>& work) {
  return work.valid() && work.wait_for(Seconds::zero()) != std::future_status::ready;
}

}  // namespace

Error stale_reply_error() { return {grpc::FAILED_PRECONDITION, "epoch: it ended during the call"}; }

LiveState::LiveState(std::shared_ptr<const Connection> connection, std::string id,
                     std::uint64_t epoch)
    : connection_(std::move(connection)), id_(std::move(id)), epoch_(epoch) {}

LiveState::LiveState(std::shared_ptr<const Connection> connection,
                     const v1::EnvironmentSummary& summary, bool made)
    : LiveState(std::move(connection), summary.id(), summary.revision().epoch()) {
  if (connection_->options().restore) creation_id_ = summary.creation_id();
  retention_ = summary.retention();
  is_writer_ = made;
  writer_tracker_.begin(summary.revision());
  last_seen_ = {summary.revision().change(), summary.revision().time()};
}

void LiveState::keep_first_checkpoint(Attempts& attempts) {
  if (keeps() && retention_.durability() != v1::DURABILITY_DURABLE) fetch_checkpoint(attempts);
}

void LiveState::pin_handles(v1::TickRequest& write, const Members& members) {
  if (members.empty()) return;
  std::unordered_map<std::string_view, std::uint32_t> handles;
  for (const v1::Member& member : members) handles[member.id()] = member.handle();
  const auto pin = [&](auto& list) {
    for (auto& member : list) {
      if (member.handle() == 0) member.set_handle(handles[member.id()]);
    }
  };
  pin(*write.mutable_crowd_changes()->mutable_set_agents());
  pin(*write.mutable_crowd_changes()->mutable_set_bodies());
}

bool LiveState::log(v1::TickRequest write, const v1::Revision& revision,
                    const v1::WriteStatus& status, WriteOutcome outcome) {
  const v1::ObserverChanges& observers = write.observer_changes();
  const bool beyond_level =
      write.has_observer_changes() || write.has_crowd_changes() || write.step_seconds() != 0;
  const std::scoped_lock lock(mutex_);
  if (sealed_ || revision.epoch() != epoch_) return false;
  if (write.level_changes().ByteSizeLong() > 0 || does_more_than_set_clock(observers)) {
    writer_tracker_.made(revision, observers);
  }
  is_writer_ = is_writer_ || beyond_level;
  drives_clock_ = drives_clock_ || observers.has_time() || write.step_seconds() > 0 ||
                  write.crowd_changes().settings().steps_per_second() > 0;
  changed_since_fetch_ = true;

  const bool durable = retention_.durability() == v1::DURABILITY_DURABLE;
  if (durable) write.clear_level_changes();  // The server has stored the level changes already.
  if (beyond_level || !durable) log_.add({{epoch_, status.sequence()}, std::move(write), outcome});
  if (status.stored()) {
    log_.drop_through({epoch_, status.stored_sequence()});
    checkpoint_.reset();
  }
  note(revision);
  return true;
}

bool LiveState::saw(const v1::Revision& revision) {
  if (!keeps()) return true;
  const std::scoped_lock lock(mutex_);
  if (sealed_ || revision.epoch() != epoch_) return false;
  note(revision);
  return true;
}

void LiveState::note(const v1::Revision& revision) {
  writer_tracker_.saw(revision);
  clock_moves_observers_ = clock_moves_observers_ || revision.clock_change() > 0;
  const std::pair seen(revision.change(), revision.time());
  if (std::exchange(last_seen_, seen) != seen) changed_since_fetch_ = true;

  if (retention_.durability() != v1::DURABILITY_EPHEMERAL || !is_writer_ || !changed_since_fetch_ ||
      Deadline::clock::now() < next_fetch_at_ || is_running(fetching_) || stop_.stop_requested()) {
    return;
  }
  changed_since_fetch_ = false;
  next_fetch_at_ = deadline_after(fetch_interval(0));
  fetching_ = std::async(std::launch::async, [this] {
    Attempts attempts(connection_->options().timeout, Seconds::zero(), stop_.get_token());
    fetch_checkpoint(attempts);  // On failure, the log continues from the last checkpoint.
  });
}

void LiveState::fetch_checkpoint(Attempts& attempts) {
  v1::SaveEnvironmentRequest request;
  request.set_environment_id(id_);
  request.set_epoch(epoch_);
  request.set_checkpoint(true);
  v1::SaveEnvironmentResponse saved =
      joined(connection_->call(&Stub::SaveEnvironment, id_, request, attempts));

  const std::scoped_lock lock(mutex_);
  if (sealed_ || request.epoch() != epoch_) return;
  // The log reaches back one more checkpoint, since another client may restore from an older one.
  if (checkpoint_) log_.drop_through(checkpoint_->position);
  next_fetch_at_ = deadline_after(fetch_interval(saved.data().size()));
  checkpoint_ = {{epoch_, saved.position().sequence()}, std::move(*saved.mutable_data())};
}

bool LiveState::can_recover(const Error& error) const {
  return error.code() == grpc::FAILED_PRECONDITION && keeps() && !stop_.stop_requested();
}

std::shared_future<void> LiveState::restore(std::uint64_t stale_epoch) {
  const std::scoped_lock lock(mutex_);
  if (!is_running(restoring_) && (sealed_ || epoch_ == stale_epoch)) {
    sealed_ = true;
    restoring_ = std::async(std::launch::async, [this] { run_restore(); });
  }
  return restoring_;
}

void LiveState::stop_restoring() {
  stop_.request_stop();
  std::unique_lock lock(mutex_);
  const std::array works{restoring_, fetching_};
  lock.unlock();
  for (const std::shared_future<void>& work : works) {
    if (work.valid()) work.wait();
  }
}

void LiveState::run_restore() {
  // Rebuilding a large level may take far longer than the client's timeout for calls.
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
      // A call that a cluster misrouted can be refused even though the epoch continues.
      next =
          summary.revision().epoch() == epoch_ ? summary.revision() : catch_up(summary, attempts);
    } catch (const Error& error) {
      // Once the environment is found, an error may be a race with another client or failover.
      if (!found && error.code() != grpc::RESOURCE_EXHAUSTED) throw;
      attempts.pause(error);
    }
  }
  const std::scoped_lock lock(mutex_);
  if (epoch_.exchange(next.epoch()) != next.epoch()) {
    ++restores_;
    writer_tracker_.begin(next);
    clock_moves_observers_ = false;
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

v1::EnvironmentSummary LiveState::load_or_create(Attempts& attempts) const {
  try {
    return load(attempts);
  } catch (const Error& error) {
    if (error.code() != grpc::NOT_FOUND || !checkpoint_) throw;
  }
  v1::LoadEnvironmentRequest request;
  request.set_environment_id(id_);
  request.set_request_id(creation_id_);
  *request.mutable_retention() = retention_;
  request.set_data(checkpoint_->data);
  request.set_checkpoint(true);
  request.set_observers_in_doubt(true);
  try {
    return connection_->call(&Stub::LoadEnvironment, id_, request, attempts).summary();
  } catch (const Error& error) {
    if (error.code() == grpc::ALREADY_EXISTS) throw replaced();
    throw;
  }
}

v1::Revision LiveState::catch_up(const v1::EnvironmentSummary& summary, Attempts& attempts) {
  const std::uint64_t epoch = summary.revision().epoch();
  const std::vector<WriteLog::Write*> missing = log_.missing_from(summary, epoch_);
  const std::vector<v1::TickResponse> replies = send_again(missing, epoch, attempts);
  const bool all_moved =
      std::ranges::equal(missing, replies, [](const auto* write, const auto& reply) {
        return WriteOutcome(reply).refused_moves <= write->outcome.refused_moves;
      });
  v1::Revision revision =
      settle_doubt(replies.empty() ? summary.revision() : replies.back().revision(),
                   is_writer_ && all_moved, attempts);

  std::uint64_t last_event = summary.restored_from().last_event();
  for (std::size_t i = 0; i < missing.size(); ++i) {
    missing[i]->position = {epoch, replies[i].write_status().sequence()};
    last_event = std::max(last_event, replies[i].crowd_state().last_event());
  }
  log_.sort();
  last_restored_event_ = last_event;
  return revision;
}

std::vector<v1::TickResponse> LiveState::send_again(const std::vector<WriteLog::Write*>& writes,
                                                    std::uint64_t epoch, Attempts& attempts) const {
  std::vector<v1::TickResponse> replies;
  if (writes.empty()) return replies;
  Context context(id_, connection_->options().token, attempts.deadline(), attempts.stop());
  const auto stream = connection_->stub().Tick(&context);
  for (const WriteLog::Write* write : writes) {
    v1::TickRequest frame = write->frame;
    frame.set_environment_id(id_);
    frame.set_epoch(epoch);
    // Observer changes are safe to apply twice. Drop the request id, so that the next attempt is
    // not answered with this attempt's failure to store them.
    if (!frame.has_level_changes() && !frame.has_crowd_changes() && frame.step_seconds() == 0)
      frame.clear_request_id();
    v1::TickResponse& reply = replies.emplace_back();
    if (!stream->Write(frame) || !stream->Read(&reply)) {
      throw connection_->error_of(stream->Finish(), context, attempts.stop());
    }
    for (const v1::ItemError& error : reply.errors()) {
      if (error.code() == grpc::UNAVAILABLE) throw Error(grpc::UNAVAILABLE, error.message());
      if (reply.members_size() < write->outcome.members &&
          error.item().starts_with("crowd_changes")) {
        throw Error(grpc::FAILED_PRECONDITION, "the crowd of environment '" + id_ +
                                                   "' cannot be restored: " + error.message());
      }
    }
  }
  stream->WritesDone();
  std::ignore = stream->Finish();
  return replies;
}

v1::Revision LiveState::settle_doubt(const v1::Revision& present, bool knows_observers,
                                     Attempts& attempts) const {
  if (!present.observers_in_doubt()) return present;
  if (!knows_observers) {
    throw Error(grpc::FAILED_PRECONDITION,
                "environment '" + id_ +
                    "' may have lost changes to its observers, and no one has confirmed them");
  }
  // A handle that is one of several writers continues, and replies keep reporting the doubt.
  if (!can_vouch()) return present;
  v1::UpdateObserversRequest request;
  request.set_environment_id(id_);
  request.set_epoch(present.epoch());
  request.mutable_changes()->set_confirm(true);
  return connection_->call(&Stub::UpdateObservers, id_, request, attempts).revision();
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
