#include "client/sdk/tick_stream.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "client/sdk/internal/live_state.hpp"
#include "client/sdk/internal/tick_call.hpp"

namespace skulk::sdk {
namespace {

/// The changes and the step of a frame, without the parts that the server refused as a whole. A
/// single refused item stays in, and a replay refuses it again.
v1::TickRequest write_in(const v1::TickRequest& frame, const v1::TickResponse& reply) {
  const auto acted = [&](bool sent, std::string_view part) {
    return sent && std::ranges::count(reply.errors(), part, &v1::ItemError::item) == 0;
  };
  v1::TickRequest write;
  write.set_request_id(frame.request_id());
  if (acted(frame.has_level_changes(), "level_changes"))
    *write.mutable_level_changes() = frame.level_changes();
  if (acted(frame.has_observer_changes(), "observer_changes"))
    *write.mutable_observer_changes() = frame.observer_changes();
  if (acted(frame.has_crowd_changes(), "crowd_changes"))
    *write.mutable_crowd_changes() = frame.crowd_changes();
  if (acted(frame.has_step_seconds(), "step_seconds")) write.set_step_seconds(frame.step_seconds());
  return write;
}

}  // namespace

/// Keeps each frame until it is answered, and resends the frames after a call breaks.
class TickStream::Frames {
 public:
  Frames(std::shared_ptr<LiveState> state, const CallOptions& options)
      : state_(std::move(state)),
        connection_(state_->connection()),
        timeout_(options.timeout.value_or(connection_.options().timeout)),
        stop_(options.stop) {
    open();
  }

  void send(v1::TickRequest frame) {
    wait_until([&] { return unanswered_.size() < kMaxUnansweredFrames; });
    if (end_) throw Error(*end_);
    frame.set_environment_id(state_->id());
    if (frame.has_observer_changes() || frame.has_level_changes() || frame.has_crowd_changes() ||
        frame.step_seconds() != 0) {
      connection_.identify(frame);
    }
    const bool behind = !call_ || written_ < unanswered_.size();
    unanswered_.push_back(std::move(frame));
    const auto has_left = [&] { return written_ == unanswered_.size(); };
    if (behind) {
      run_until(has_left, Seconds::zero());
    } else {
      wait_until([&] { return has_left() || outage_; });
    }
    if (end_) throw Error(*end_);
  }

  v1::TickResponse receive() {
    wait_until([&] { return !replies_.empty(); });
    return take();
  }

  std::optional<v1::TickResponse> try_receive(Seconds wait) {
    if (!run_until([&] { return !replies_.empty(); }, wait)) return std::nullopt;
    return take();
  }

  void close() {
    if (closed_) return;
    wait_until([&] {
      replies_.clear();
      if (!unanswered_.empty()) return false;
      if (call_ && call_->can_write()) call_->half_close();
      return !call_;
    });
    replies_.clear();
    if (end_) throw Error(*end_);
    closed_ = true;
    end({grpc::FAILED_PRECONDITION, "the tick stream is closed"});
  }

 private:
  /// The state from a call's failure until the next reply.
  struct Outage {
    Attempts attempts;
    Error cause;
    Deadline reopen_at{};  // NOLINT(readability-redundant-member-init): see options.hpp.
    std::shared_future<void> restoring{};  ///< If valid, reopening waits for this too.
  };

  /// Runs until `ready` holds or the stream has ended. Returns false if the time runs out first.
  template <class Ready>
  bool run_until(Ready ready, Seconds timeout) {
    const Deadline deadline = deadline_after(timeout);
    for (;;) {
      if (call_ && call_->can_write() && written_ < unanswered_.size()) write_next();
      if (end_ || ready()) return true;
      if (!(call_ ? step(deadline) : wait_to_reopen(deadline))) return false;
    }
  }

  template <class Ready>
  void wait_until(Ready ready) {
    if (run_until(ready, timeout_)) return;
    std::string message = "timed out waiting on the tick stream";
    if (outage_) message.append(" after: ").append(outage_->cause.what());
    end({grpc::DEADLINE_EXCEEDED, message});
  }

  void open() {
    call_.emplace(connection_, state_->id(), stop_);
    fresh_call_ = true;
    call_has_stepped_ = false;
  }

  void write_next() {
    v1::TickRequest& frame = unanswered_[written_++];
    if (std::exchange(fresh_call_, false)) {
      if (state_->epoch() != 0) enter(state_->epoch());
      ask_again_in(frame);
    }
    // After a call's first step, the server tracks which events the call has had.
    if (frame.has_step_seconds() && !std::exchange(call_has_stepped_, true) && last_event_ &&
        !frame.has_after_event()) {
      frame.set_after_event(*last_event_);
    }
    frame.set_epoch(epoch_);
    call_->write(frame);
  }

  /// A new epoch may have fewer events than the stream has seen.
  void enter(std::uint64_t epoch) {
    const std::uint64_t last = std::exchange(epoch_, epoch);
    if (last == 0 || last == epoch) return;
    if (last_event_) last_event_ = state_->event_to_resume_after(*last_event_);
    for (v1::TickRequest& frame : unanswered_) {
      if (frame.has_after_event())
        frame.set_after_event(state_->event_to_resume_after(frame.after_event()));
    }
  }

  /// Adds to `frame` the deferrable queries that a broken call left unanswered.
  void ask_again_in(v1::TickRequest& frame) {
    if (owed_.empty()) return;
    google::protobuf::RepeatedPtrField<v1::PathQuery> all(owed_.begin(), owed_.end());
    all.MergeFrom(frame.deferrable_queries());
    *frame.mutable_deferrable_queries() = std::move(all);
    owed_.clear();
  }

  bool step(Deadline deadline) {
    if (!call_->step(replies_.size() < kMaxUnreadReplies, deadline)) return false;
    if (std::optional<v1::TickResponse> reply = call_->take_reply()) {
      accept(std::move(*reply));
    } else if (const std::optional<grpc::Status>& status = call_->end()) {
      if (status->ok() && unanswered_.empty()) {
        call_.reset();
      } else {
        recover(status->ok() ? Error(grpc::UNAVAILABLE,
                                     "the server read no more of the tick stream, as when a frame "
                                     "has text that is not UTF-8")
                             : connection_.error_of(*status, call_->context(), stop_));
      }
    }
    return true;
  }

  void accept(v1::TickResponse reply) {
    connection_.note_answer();
    if (written_ == 0) return;  // The reply that follows the half-close.
    v1::TickRequest& frame = unanswered_.front();
    if (!(reply.has_write_status() ? state_->record(write_in(frame, reply), reply)
                                   : state_->saw(reply.revision()))) {
      recover(stale_reply_error());
      return;
    }
    if (reply.has_crowd_state()) last_event_ = reply.crowd_state().last_event();
    for (v1::PathQuery& query : *frame.mutable_deferrable_queries()) {
      owed_.push_back(std::move(query));
    }
    for (const v1::DeferredPath& answer : reply.deferred_paths()) {
      const auto asked = std::find_if(owed_.begin(), owed_.end(), [&](const v1::PathQuery& query) {
        return query.id() == answer.path().id();
      });
      if (asked != owed_.end()) owed_.erase(asked);
    }
    unanswered_.pop_front();
    --written_;
    outage_.reset();
    epoch_ = reply.revision().epoch();  // Pins a handle with epoch 0 to the first epoch seen.
    replies_.push_back(std::move(reply));
  }

  void recover(const Error& cause) {
    call_.reset();
    written_ = 0;
    const bool stale = state_->can_recover(cause);
    if (!stale && !connection_.is_retryable(cause)) return end(cause);
    if (unanswered_.empty()) return;  // The next frame opens a call.

    const bool first = !outage_;
    if (first) outage_.emplace(Outage{connection_.attempts({}), cause});
    const std::optional<Deadline> next = outage_->attempts.next();
    if (!next && !first) return end(cause);
    outage_->cause = cause;
    outage_->reopen_at = next.value_or(Deadline());
    outage_->restoring = stale ? state_->restore(epoch_) : std::shared_future<void>();
  }

  /// Opens a call if it is time to, and otherwise waits briefly. Returns false after `deadline`.
  bool wait_to_reopen(Deadline deadline) {
    const Deadline soon = std::min(deadline, deadline_after(kStopLatency));
    if (stop_.stop_requested()) {
      end({grpc::CANCELLED, "cancelled"});
    } else if (unanswered_.empty() || (outage_ && Deadline::clock::now() < outage_->reopen_at)) {
      poll_until(soon);
      return Deadline::clock::now() < deadline;
    } else if (!outage_ || !outage_->restoring.valid()) {
      open();
    } else if (outage_->restoring.wait_until(soon) != std::future_status::ready) {
      return Deadline::clock::now() < deadline;
    } else {
      try {
        outage_->restoring.get();
        open();
      } catch (const Error& error) {
        end(error);
      }
    }
    return true;
  }

  void end(const Error& error) {
    call_.reset();
    end_ = error;
  }

  v1::TickResponse take() {
    if (replies_.empty() && end_) throw Error(*end_);
    v1::TickResponse reply = std::move(replies_.front());
    replies_.pop_front();
    return reply;
  }

  std::shared_ptr<LiveState> state_;
  const Connection& connection_;
  Seconds timeout_;
  std::stop_token stop_;
  /// Keeps pings answered between the game's calls.
  std::shared_ptr<void> polling_ = keep_polling();

  std::deque<v1::TickRequest> unanswered_;
  std::size_t written_ = 0;  ///< How many unanswered frames the current call has been given.
  /// Deferrable queries that were accepted, and have no answer yet.
  std::deque<v1::PathQuery> owed_;
  std::deque<v1::TickResponse> replies_;

  std::optional<TickCall> call_;
  bool fresh_call_ = false;        ///< The current call has been given no frame yet.
  std::uint64_t epoch_ = 0;        ///< The epoch of the current call.
  bool call_has_stepped_ = false;  ///< The current call has been given a frame with `step_seconds`.
  std::optional<std::uint64_t> last_event_;  ///< The latest event received in `epoch_`.
  std::optional<Outage> outage_;
  std::optional<Error> end_;  ///< Set once the stream has ended.
  bool closed_ = false;
};

TickStream::TickStream(std::shared_ptr<LiveState> state, const CallOptions& options)
    : frames_(std::make_unique<Frames>(std::move(state), options)) {}

TickStream::TickStream(TickStream&&) noexcept = default;
TickStream& TickStream::operator=(TickStream&&) noexcept = default;
TickStream::~TickStream() = default;

void TickStream::send(v1::TickRequest request) { frames_->send(std::move(request)); }

v1::TickResponse TickStream::receive() { return frames_->receive(); }

std::optional<v1::TickResponse> TickStream::try_receive(Seconds wait) {
  return frames_->try_receive(wait);
}

v1::TickResponse TickStream::tick(v1::TickRequest request) {
  send(std::move(request));
  return receive();
}

void TickStream::close() { frames_->close(); }

}  // namespace skulk::sdk
