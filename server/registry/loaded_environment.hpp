#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "server/engine/environment/environment.hpp"
#include "server/registry/live_crowd.hpp"
#include "server/registry/receipts.hpp"
#include "server/store/store.hpp"

namespace skulk::service {

/// One epoch of an environment, in this server's memory, kept in step with the store.
///
/// A durable level is stored before a change to it is published. Observers are stored in the
/// background, under a mark that tells the next epoch that they may be stale. The first observer
/// change after a quiet period sets the mark, and so waits for the store. `settle` clears the mark.
/// The clock is stored with the observers, and needs the mark only if they have patrols.
///
/// A checkpoint holds the whole world, and is stored in the background about once a second: always
/// for a checkpointed environment, and for a durable environment once its crowd is used.
class LoadedEnvironment {
 public:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::timed_mutex>;

  /// What stays from one epoch to the next.
  struct Identity {
    v1::Retention retention;
    std::string creation_id;
  };

  /// The crowd's lock and the writer's lock. Nothing changes while both are held.
  struct Freeze {
    LiveCrowd::Lock crowd;
    Lock writer;
  };

  /// Which observers and time the store has.
  struct Stored {
    std::int64_t stamp = 0;
    std::uint64_t change = 0;
    double time = 0;
  };

  /// Sees a new revision before it is stored, and may refuse it by throwing. Returns the receipt to
  /// store with it.
  using Approve = std::function<store::Receipt(const Snapshot&)>;

  /// Keeps the environment from counting as idle.
  class Use {
   public:
    explicit Use(LoadedEnvironment& loaded) : loaded_(loaded) { ++loaded_.uses_; }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() {
      loaded_.touch();
      --loaded_.uses_;
    }

   private:
    LoadedEnvironment& loaded_;
  };

  /// `store` is null if the server has no store.
  LoadedEnvironment(std::unique_ptr<World> world, Identity identity, store::Store* store,
                    store::LeasePtr lease);

  [[nodiscard]] const Environment& environment() const { return world_->environment(); }
  [[nodiscard]] const std::string& id() const { return environment().id(); }
  [[nodiscard]] std::uint64_t epoch() const { return environment().epoch(); }
  [[nodiscard]] SnapshotPtr snapshot() const { return environment().snapshot(); }
  [[nodiscard]] const Identity& identity() const { return identity_; }
  [[nodiscard]] const store::LeasePtr& lease() const { return lease_; }
  [[nodiscard]] bool durable() const { return durability() == v1::DURABILITY_DURABLE; }
  [[nodiscard]] v1::Durability durability() const { return identity_.retention.durability(); }
  /// False once the environment may no longer answer calls.
  [[nodiscard]] bool open() const { return open_; }
  /// Throws Unavailable if the environment is closed or its lease has lapsed.
  void check_open() const;

  [[nodiscard]] LiveCrowd& crowd() { return crowd_; }

  /// `snapshot` must belong to this environment.
  void summarise(const Snapshot& snapshot, v1::EnvironmentSummary* out) const;

  void touch() { used_at_ = Clock::now(); }
  [[nodiscard]] double idle_seconds() const;

  /// Waits for the writer's lock. Throws Cancelled, and as `check_open` does.
  [[nodiscard]] Lock lock(const CancelCheck& cancelled);
  /// For upkeep. Returns an empty lock if a writer stays busy or the environment is closed.
  [[nodiscard]] Lock try_lock();
  /// Waits for both locks. Throws as `lock` does.
  [[nodiscard]] Freeze freeze(const CancelCheck& cancelled);
  /// The world may be cloned under the crowd's lock.
  [[nodiscard]] const World& world() const { return *world_; }

  /// Gives a completed write its sequence number.
  void count_write(v1::WriteStatus* status);
  /// The number of the last write.
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }
  /// Records that the stored observers include all writes up to `sequence`.
  void note_observers_stored(std::uint64_t sequence);

  [[nodiscard]] store::Checkpoint checkpoint(const Freeze& frozen);
  /// Restores the receipts and the position of the checkpoint that the world was loaded from.
  void resume_from(store::Checkpoint checkpoint);
  /// Whether the world has changed since the last checkpoint, and the interval has passed.
  [[nodiscard]] bool checkpoint_due() const;
  /// True once, when a durable environment first needs a checkpoint for its crowd.
  [[nodiscard]] bool claim_first_checkpoint();
  /// The caller has a Hold on the environment's id. Throws as `freeze` and the store do.
  void store_checkpoint(const CancelCheck& cancelled);

  /// The observers to store, if the stored observers or time are stale. After storing them, pass
  /// `*then` to `stored_observers`. One thread calls both methods, without the lock.
  [[nodiscard]] std::optional<store::MarkedObservers> unstored_observers(Stored* then) const;
  void stored_observers(const Stored& written);
  /// Restores receipts and store state after a load from the store. Throws if a shared store fails.
  void loaded_from(store::Contents contents);
  /// Whether `settle` has work to do, and the observers have been still for a while.
  [[nodiscard]] bool ready_to_settle() const;

  /// Adds a new environment to the store, or an ephemeral one again. False if the id is taken.
  [[nodiscard]] bool enrol();

  // The rest need the lock, and throw what the store throws.

  /// The receipts of all requests that changed the level or the observers.
  [[nodiscard]] Receipts& receipts() { return receipts_; }
  /// The receipts of level changes, which are stored with the level and so outlive an epoch.
  [[nodiscard]] Receipts& level_receipts() { return level_receipts_; }

  /// As Environment::update. If the store fails, nothing changes.
  Update update(const LevelChanges& level, const ObserverChanges& observers,
                const CancelCheck& cancelled, std::vector<RefusedChange>* refused,
                const Approve& approve);

  /// Stores the observers and the time, and clears the mark.
  void settle();
  [[nodiscard]] bool settled() const { return settled_; }
  /// Closes the environment and leaves it in the store for its next owner, even if it is ephemeral.
  /// If the write to an unshared store fails, the environment stays open.
  void hand_over(const Freeze& frozen, store::Transaction kind);
  /// Closes the environment and removes it from the store. On failure it stays open.
  void destroy();
  /// Closes the environment without writing to the store. Needs no lock.
  void abandon() { open_ = false; }

 private:
  void commit(const Snapshot& before, const Snapshot& after, store::Receipt receipt, bool mark);
  [[nodiscard]] bool keeps_checkpoints() const;
  /// Grows with each change to the world or its receipts.
  [[nodiscard]] std::uint64_t version() const;
  void add_or_write(const store::Write& write);
  [[nodiscard]] store::MarkedObservers marked(const Snapshot& snapshot, store::Mark mark,
                                              std::uint64_t sequence) const;
  [[nodiscard]] store::MarkedObservers at_rest(const Snapshot& snapshot) const;
  [[nodiscard]] Stored stored() const;
  /// Records a successful write of `snapshot`.
  void note(const store::Write& write, const Snapshot& snapshot);
  [[nodiscard]] store::Write head_of(const Snapshot& snapshot) const;
  [[nodiscard]] store::StoredLevel level_of(const Snapshot& snapshot) const;

  std::unique_ptr<World> world_;
  Identity identity_;
  store::Store* store_;
  store::LeasePtr lease_;
  std::atomic<bool> open_ = true;
  std::atomic<Clock::time_point> used_at_ = Clock::now();
  std::atomic<int> uses_ = 0;
  LiveCrowd crowd_{*world_, open_};

  std::timed_mutex writer_;
  Receipts receipts_;
  Receipts level_receipts_;
  /// The cost of replaying the journal. Unset if unknown: the next change writes the whole level.
  std::optional<std::size_t> journal_bytes_;
  // A failed write can leave both flags false.
  std::atomic<bool> marked_ = false;  ///< The store has this epoch's mark.
  std::atomic<bool> settled_ = true;  ///< The store has the current observers, and no mark.
  std::atomic<Clock::time_point> observers_changed_at_;
  std::atomic<std::uint64_t> observers_change_ = 0;  ///< The last revision to change observers.
  mutable std::mutex stored_mutex_;
  Stored stored_;

  std::optional<v1::CheckpointPosition> restored_from_;
  std::atomic<std::uint64_t> sequence_ = 0;
  std::atomic<std::uint64_t> stored_sequence_ = 0;
  std::atomic<bool> has_row_ = false;  ///< The store has a row, or may have after a failed write.
  std::atomic<bool> has_checkpoint_ = false;
  std::atomic<bool> first_checkpoint_claimed_ = false;
  std::atomic<std::uint64_t> checkpoint_version_ =
      0;  ///< 0: the store's checkpoint is out of date.
  std::atomic<Clock::time_point> next_checkpoint_at_;
};

using LoadedPtr = std::shared_ptr<LoadedEnvironment>;

}  // namespace skulk::service
