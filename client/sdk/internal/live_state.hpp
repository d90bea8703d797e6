#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "client/sdk/internal/authorship.hpp"
#include "client/sdk/internal/clock_record.hpp"
#include "client/sdk/internal/connection.hpp"
#include "client/sdk/internal/crowd_record.hpp"
#include "client/sdk/internal/level_record.hpp"
#include "client/sdk/internal/observer_record.hpp"

namespace skulk::sdk {

/// Stands for a reply from an epoch that the handle has given up meanwhile. Its changes are not in
/// what is being restored, so they count as not made.
[[nodiscard]] Error overtaken();

/// What a reply has acknowledged or shown. Each is null if the call had nothing of the kind.
struct News {
  const v1::LevelChanges* level = nullptr;
  const v1::ObserverChanges* observers = nullptr;
  const v1::CrowdChanges* crowd = nullptr;
  const CrowdRecord::Members* members = nullptr;  ///< Goes with `crowd`.
  const v1::CrowdState* state = nullptr;          ///< After those changes.
  const CrowdRecord::Events* events = nullptr;    ///< May go with `state`.
  double step_seconds = 0;                        ///< Taken after the changes.
};

/// What the copies of a handle and their streams share: the epoch, and what to send a server that
/// has lost it. Thread-safe.
class LiveState {
 public:
  /// It keeps and restores nothing.
  LiveState(std::shared_ptr<const Connection> connection, std::string id, std::uint64_t epoch);

  /// For an environment that was opened.
  LiveState(std::shared_ptr<const Connection> connection, const v1::EnvironmentSummary& summary);

  /// For one that this handle made. The level is kept only if it is ephemeral.
  LiveState(std::shared_ptr<const Connection> connection, const v1::EnvironmentSummary& summary,
            v1::Environment level, ObserverRecord::Observers observers);

  ~LiveState() { stop_restoring(); }

  [[nodiscard]] const Connection& connection() const { return *connection_; }
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  [[nodiscard]] std::uint64_t restores() const { return restores_; }

  /// False, with nothing noted, if the reply is overtaken().
  [[nodiscard]] bool record(const v1::Revision& revision, const News& news);

  /// Notes the revision of a reply to a call that changed nothing.
  void saw(const v1::Revision& revision);

  /// Notes a step before it is sent.
  void expect_step(double seconds);

  /// Whether restore() is the answer to this error.
  [[nodiscard]] bool can_mend(const Error& error) const;

  /// Moves on from `stale_epoch`, once for all callers. The work has a thread and a time of its
  /// own, so that callers with short timeouts cannot keep it from ever ending.
  [[nodiscard]] std::shared_future<void> restore(std::uint64_t stale_epoch);

  /// Deletes the environment in whatever epoch it now is, without restoring it first.
  v1::DeleteEnvironmentResponse destroy(v1::DeleteEnvironmentRequest request,
                                        const CallOptions& options);

 private:
  [[nodiscard]] bool keeps() const { return !creation_id_.empty(); }
  void stop_restoring();
  void run_restore();
  [[nodiscard]] v1::EnvironmentSummary load(Attempts& attempts) const;
  [[nodiscard]] v1::EnvironmentSummary load_or_create(Attempts& attempts);
  [[nodiscard]] bool can_vouch() const { return authorship_.sole() && clock_.can_vouch(); }
  v1::Revision send(v1::ObserverChanges changes, std::uint64_t epoch, Attempts& attempts) const;
  /// These two send what a server at `present` may lack, and return the revision from which calls
  /// can go on.
  [[nodiscard]] v1::Revision send_clock(const v1::Revision& present, Attempts& attempts) const;
  [[nodiscard]] v1::Revision send_observers(const v1::Revision& present, Attempts& attempts) const;
  void send_crowd(std::uint64_t epoch, Attempts& attempts);
  [[nodiscard]] Error replaced() const;

  std::shared_ptr<const Connection> connection_;
  std::string id_;
  std::string creation_id_;  ///< Empty: nothing is kept.
  bool made_ = false;
  std::atomic<std::uint64_t> epoch_;
  std::atomic<std::uint64_t> restores_ = 0;
  std::stop_source stop_;

  std::mutex mutex_;  ///< For the rest.
  std::shared_future<void> restoring_;
  /// From the start of a restore until one succeeds. What follows is then that thread's alone.
  bool sealed_ = false;
  Authorship authorship_;
  ClockRecord clock_;
  ObserverRecord observers_;
  CrowdRecord crowd_;
  std::optional<LevelRecord> level_;
};

}  // namespace skulk::sdk
