#pragma once

#include "server/api/limits.hpp"
#include "server/api/reply_size.hpp"
#include "server/registry/memory_budget.hpp"
#include "server/runtime/crowd_system.hpp"
#include "server/runtime/world.hpp"
#include "skulk/v1/level_change.pb.h"

namespace skulk::service {

/// Enforces the operator's limits. Checks messages, so that oversized input is refused before it is
/// converted or built. Each method throws LimitExceeded, naming the field.
class Quota {
 public:
  using Reservation = MemoryBudget::Reservation;

  explicit Quota(const Limits& limits) : limits_(limits), memory_(limits.memory_bytes) {}

  [[nodiscard]] const Limits& limits() const { return limits_; }

  /// Reserves memory for an environment, without its level, which may be shared.
  [[nodiscard]] Reservation admit(const v1::Environment& level, std::size_t observers);
  /// Reserves memory for building a valid level.
  [[nodiscard]] Reservation admit(const LevelSpec& spec);
  [[nodiscard]] Reservation admit_clone_of(const Snapshot& source);
  /// Reserves memory for the bytes of a save that have arrived so far.
  [[nodiscard]] Reservation admit_save(std::size_t bytes);
  /// Reserves memory for the crowd of a world that is being loaded or cloned.
  [[nodiscard]] Reservation admit(const World& world, const CrowdChanges& crowd);
  [[nodiscard]] Reservation admit(const v1::LevelChanges& level,
                                  const v1::ObserverChanges& observers, const Snapshot& before);
  [[nodiscard]] Reservation admit(const CrowdChanges& changes, const CrowdSystem& before);
  /// For the events that a step may raise.
  [[nodiscard]] Reservation admit_step(const CrowdSystem& crowd, double seconds);
  /// The result must not outlive the quota.
  [[nodiscard]] ReserveMemory for_replies();
  /// What they came to, which is more than `admit` reckoned if a frame's removals were refused.
  void check(const Snapshot& before, const Snapshot& after) const;
  /// Checks that the eyes of the changed crowd keep the observers within the limit.
  void check_eyes(const CrowdChanges& changes, const CrowdSystem& before,
                  const Snapshot& snapshot) const;
  /// Checks a total of observers. The error names `field`.
  void check_carried(std::size_t observers, std::string_view field) const;

 private:
  Limits limits_;
  MemoryBudget memory_;
};

}  // namespace skulk::service
