#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/store/failure_log.hpp"
#include "server/store/lease.hpp"
#include "server/store/options.hpp"
#include "server/store/pool.hpp"
#include "server/store/stored.pb.h"

namespace skulk::store {

class Membership;

/// What the store knows of an environment without reading its level.
struct Head {
  /// As last written. Has only the id if the stored summary is damaged.
  v1::EnvironmentSummary summary;
  std::string sealed_summary;
  bool whole = false;  ///< The environment's level or a checkpoint is stored.
  bool owned = false;  ///< Another replica owns the environment.

  /// Whether this was an ephemeral environment whose server has gone.
  [[nodiscard]] bool lost() const { return !whole && !owned; }
};

/// Says whether the stored observers have every acknowledged change. A value other than the two
/// below is the epoch in which the observers are being written behind.
using Mark = std::int64_t;
inline constexpr Mark kCurrent = 0;
inline constexpr Mark kInDoubt = -1;

/// The stored observers and clock, with their mark.
struct MarkedObservers {
  StoredObservers list;
  Mark mark = kCurrent;
  /// Each Write sets a new stamp, so that a late write-behind cannot undo the Write.
  std::int64_t stamp = 0;
};

/// A durable environment has a level, and also a checkpoint once its crowd is used. Any other
/// environment has only a checkpoint.
struct Contents {
  v1::EnvironmentSummary summary;
  std::optional<StoredLevel> level;  ///< With all its changes applied.
  MarkedObservers observers;         ///< Set only together with the level.
  std::optional<Checkpoint> checkpoint;
  bool complete = false;  ///< No change came after the checkpoint.
};

/// One transaction's changes to an environment. Unset parts keep their stored values.
struct Write {
  v1::EnvironmentSummary summary;
  std::optional<StoredLevel> level;  ///< Replaces the level and its changes.
  std::optional<StoredChange> change;
  std::optional<MarkedObservers> observers;
  std::optional<Checkpoint> checkpoint;
  std::optional<bool> complete;  ///< As in Contents. Must be set with a new checkpoint.
  Transaction kind = Transaction::kWrite;
  bool drop_level = false;  ///< Leaves only the head, as for an ephemeral environment.
  bool release = false;     ///< Lets any replica claim the environment.
};

/// The environments that outlive a server, and which replica owns each. Thread-safe, but only one
/// thread at a time may change a given environment.
///
/// Calls throw Unavailable if the database fails, and a change may then have been made or not. They
/// throw Unreadable for damaged data, and StaleEpoch if the given lease does not own the
/// environment.
class Store {
 public:
  /// Null if the options name no store.
  [[nodiscard]] static std::unique_ptr<Store> open(const StoreOptions& options);

  /// If `lease_seconds` is set, replicas share the store.
  Store(const Connect& connect, std::optional<double> lease_seconds);
  ~Store();

  [[nodiscard]] bool shared() const { return membership_ != nullptr; }
  /// This server's latest lease.
  [[nodiscard]] LeasePtr lease() const;
  /// Ends this server's lease, so that other replicas need not wait for its environments.
  void leave();
  /// Why the last change failed. Empty if it succeeded.
  [[nodiscard]] std::string last_error() const;

  [[nodiscard]] std::optional<Head> head(const std::string& id);
  [[nodiscard]] std::vector<Head> heads();
  /// The heads of the environments that no replica owns, and that expire when idle.
  [[nodiscard]] std::vector<Head> expiring_heads();
  /// The ids of the environments that have a checkpoint and no level.
  [[nodiscard]] std::set<std::string> checkpointed_ids();
  /// Unset unless the environment's level or a checkpoint is stored.
  [[nodiscard]] std::optional<Contents> read(const std::string& id);

  /// False if the id is taken.
  [[nodiscard]] bool add(const Lease& lease, const Write& first);
  void write(const Lease& lease, const Write& write);
  /// Waits until all earlier writes, including those of kAsyncWrite, are on disk.
  void flush();
  /// Writes observers in one transaction. A list is written only if its stamp matches the stored
  /// stamp. Marks do not change.
  void write_behind(const std::map<std::string, MarkedObservers>& observers);
  void remove(const Lease& lease, const std::string& id, Transaction kind);
  /// Removes an environment if no replica owns it, and its summary has not changed since `head`.
  bool expire(const Head& head);

  /// Makes `lease` the owner, after waiting until the current owner has released it or is dead.
  /// Returns false if the environment does not exist, or is lost. While the lease is recovering, an
  /// environment that has another owner throws Unavailable.
  [[nodiscard]] bool claim(const Lease& lease, const std::string& id, const CancelCheck& cancelled);
  void release(const Lease& lease, const std::string& id);
  /// The environments of a lease, and whether another replica waits for each.
  [[nodiscard]] std::map<std::string, bool> owned_by(const Lease& lease);

 private:
  void change(Transaction kind, const std::function<void(Database&)>& work);
  [[nodiscard]] std::vector<Head> heads_of(const Rows& rows) const;

  Pool readers_;  ///< A separate pool, so that a read never waits behind a write.
  Pool writers_;
  std::unique_ptr<Membership> membership_;
  mutable std::mutex error_mutex_;
  std::string last_error_;
  FailureLog failures_;
};

}  // namespace skulk::store
