#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "server/store/lease.hpp"
#include "server/store/periodic_task.hpp"
#include "server/store/pool.hpp"

namespace skulk::store {

/// A replica's membership of the cluster that shares a store.
///
/// Each replica increments a heartbeat counter in its row, and trusts its lease for one term after
/// sending the last heartbeat. A replica that sees another's counter unchanged for more than a term
/// deletes that row, which frees the silent replica's environments. Each replica measures with its
/// own monotonic clock, so system clocks need not agree, and may be set.
///
/// Silence during an outage of the store does not count, and the lease is `recovering` for a few
/// seconds after one.
class Membership {
 public:
  /// Throws Unavailable.
  Membership(Connect connect, std::chrono::duration<double> term);
  ~Membership() { leave(); }

  /// Ends the lease for good, and frees the replica's environments at once. Idempotent.
  void leave();

  /// The current lease, which may have lapsed and may hold again. If the other replicas have taken
  /// this one for dead, that lease never holds again, and a new lease replaces it.
  [[nodiscard]] LeasePtr lease() const;

 private:
  using Clock = Lease::Clock;

  struct Sighting {
    std::int64_t beat = 0;
    Clock::time_point since;
  };

  void join();
  void renew();
  void remove_dead_replicas();
  /// Call after each answer of the store. A long gap between two answers is an outage.
  void note_answer();

  Pool database_;
  Clock::duration term_;
  mutable std::mutex mutex_;  ///< Guards the pointer, which only the heartbeat thread changes.
  std::shared_ptr<Lease> lease_;
  std::map<std::int64_t, Sighting> others_;
  Clock::time_point last_answer_;
  std::optional<PeriodicTask> heartbeat_;
};

}  // namespace skulk::store
