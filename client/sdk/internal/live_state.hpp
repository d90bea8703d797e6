#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "client/sdk/internal/connection.hpp"
#include "client/sdk/internal/sole_writer_tracker.hpp"
#include "client/sdk/internal/write_log.hpp"

namespace skulk::sdk {

/// The error for a reply from an epoch that the handle has since left. The restore does not include
/// that reply's changes, so they count as not made.
[[nodiscard]] Error stale_reply_error();

/// What the copies of a handle and their streams share: the epoch, the writes that a crash could
/// undo, and a checkpoint of an environment that the server has not stored. Thread-safe.
class LiveState {
 public:
  using Members = google::protobuf::RepeatedPtrField<v1::Member>;

  /// For a handle that logs and restores nothing.
  LiveState(std::shared_ptr<const Connection> connection, std::string id, std::uint64_t epoch);
  /// For an environment that was opened, or that this handle `made`.
  LiveState(std::shared_ptr<const Connection> connection, const v1::EnvironmentSummary& summary,
            bool made);
  ~LiveState() { stop_restoring(); }

  [[nodiscard]] const Connection& connection() const { return *connection_; }
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  [[nodiscard]] std::uint64_t restores() const { return restores_; }
  /// The `after_event` for this epoch, given the last event that was `seen` in an earlier epoch.
  [[nodiscard]] std::uint64_t event_to_resume_after(std::uint64_t seen) const {
    return std::min<std::uint64_t>(seen, last_restored_event_);
  }

  /// Fetches the first checkpoint of a new environment, unless the environment is durable.
  void keep_first_checkpoint(Attempts& attempts);

  /// Logs an acknowledged write, given as a frame. Returns false, with nothing logged, if the reply
  /// is from an epoch that the handle has left.
  template <class Reply>
  [[nodiscard]] bool record(v1::TickRequest write, const Reply& reply) {
    if (!keeps()) return true;
    if constexpr (requires { reply.members(); }) pin_handles(write, reply.members());
    return log(std::move(write), reply.revision(), reply.write_status(), WriteOutcome(reply));
  }
  /// Notes the revision of a reply to a read. Returns false as `record` does.
  bool saw(const v1::Revision& revision);

  /// Whether restore() can recover from this error.
  [[nodiscard]] bool can_recover(const Error& error) const;

  /// Recovers from the end of `stale_epoch`, once for all callers. The restore has its own thread
  /// and timeout, so callers with short timeouts cannot keep it from finishing.
  [[nodiscard]] std::shared_future<void> restore(std::uint64_t stale_epoch);

  /// Deletes the environment in its current epoch, without restoring it first.
  v1::DeleteEnvironmentResponse destroy(v1::DeleteEnvironmentRequest request,
                                        const CallOptions& options);

 private:
  struct Checkpoint {
    Position position;
    std::string data;
  };

  [[nodiscard]] bool keeps() const { return !creation_id_.empty(); }
  [[nodiscard]] bool can_vouch() const {
    return writer_tracker_.sole() && (drives_clock_ || !clock_moves_observers_);
  }
  /// Puts the assigned handles into a logged write, so a replay gives members the same handles.
  static void pin_handles(v1::TickRequest& write, const Members& members);
  bool log(v1::TickRequest write, const v1::Revision& revision, const v1::WriteStatus& status,
           WriteOutcome outcome);
  void note(const v1::Revision& revision);
  void fetch_checkpoint(Attempts& attempts);
  void stop_restoring();
  void run_restore();
  [[nodiscard]] v1::EnvironmentSummary load(Attempts& attempts) const;
  [[nodiscard]] v1::EnvironmentSummary load_or_create(Attempts& attempts) const;
  /// These two return the revision from which calls can continue.
  [[nodiscard]] v1::Revision catch_up(const v1::EnvironmentSummary& summary, Attempts& attempts);
  [[nodiscard]] v1::Revision settle_doubt(const v1::Revision& present, bool knows_observers,
                                          Attempts& attempts) const;
  /// Returns the replies.
  [[nodiscard]] std::vector<v1::TickResponse> send_again(
      const std::vector<WriteLog::Write*>& writes, std::uint64_t epoch, Attempts& attempts) const;
  [[nodiscard]] Error replaced() const;

  std::shared_ptr<const Connection> connection_;
  std::string id_;
  std::string creation_id_;  ///< Empty: the handle logs and restores nothing.
  v1::Retention retention_;
  std::atomic<std::uint64_t> epoch_;
  std::atomic<std::uint64_t> restores_ = 0;
  std::atomic<std::uint64_t> last_restored_event_ = 0;
  std::stop_source stop_;

  std::mutex mutex_;  ///< Guards the members below.
  std::shared_future<void> restoring_, fetching_;
  /// Set from the start of a restore until one succeeds. Meanwhile only the restoring thread uses
  /// the members below.
  bool sealed_ = false;
  WriteLog log_;
  std::optional<Checkpoint> checkpoint_;
  Deadline next_fetch_at_;
  bool changed_since_fetch_ = false;
  std::pair<std::uint64_t, double> last_seen_;  ///< The last revision's change count and time.
  SoleWriterTracker writer_tracker_;
  /// The handle made the environment, or has changed more than the level.
  bool is_writer_ = false;
  bool drives_clock_ = false;
  bool clock_moves_observers_ = false;
};

}  // namespace skulk::sdk
