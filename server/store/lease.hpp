#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>

#include "server/engine/core/error.hpp"

namespace skulk::store {

/// A server's right to own environments. While the lease holds, no other server takes them.
struct Lease {
  using Clock = std::chrono::steady_clock;

  /// Costs one read of the clock.
  [[nodiscard]] bool holds() const { return Clock::now() < until.load(); }

  void check() const {
    if (!holds()) throw Unavailable("this replica has lost touch with its store");
  }

  /// Whether the store has just been away. Other replicas may still be reconnecting, and a proxy
  /// may still send their calls here, so no environment is taken from them.
  [[nodiscard]] bool recovering() const { return Clock::now() < recovering_until.load(); }

  /// Throws Unavailable unless this replica may take environments from others.
  void check_takeover() const {
    check();
    if (recovering()) throw Unavailable("the cluster is recovering from an outage of its store");
  }

  std::int64_t replica = 0;  ///< 0 for the one server of a store that is not shared.
  std::atomic<Clock::time_point> until = Clock::time_point::max();
  std::atomic<Clock::time_point> recovering_until = Clock::time_point::min();
};

using LeasePtr = std::shared_ptr<const Lease>;

/// The lease of a server that shares no store. It always holds.
inline LeasePtr sole_lease() {
  static const LeasePtr lease = std::make_shared<const Lease>();
  return lease;
}

}  // namespace skulk::store
