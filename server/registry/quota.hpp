#pragma once

#include "server/api/limits.hpp"
#include "server/api/reply_size.hpp"
#include "server/registry/memory_budget.hpp"
#include "server/registry/shares.hpp"
#include "server/runtime/crowd_system.hpp"
#include "server/runtime/world.hpp"
#include "skulk/v1/level_change.pb.h"

namespace skulk::service {

/// Enforces the operator's limits, and those of tokens. An `id` names the environment that would
/// grow. Checks messages, so that oversized input is refused before it is converted or built. Each
/// method throws LimitExceeded, naming the field.
class Quota {
 public:
  using Reservation = MemoryBudget::Reservation;

  Quota(const Limits& limits, MemoryBudget& memory, Shares& shares)
      : limits_(limits), memory_(memory), shares_(shares) {}

  [[nodiscard]] const Limits& limits() const { return limits_; }

  /// Reserves memory for an environment, without its level, which may be shared.
  [[nodiscard]] Reservation admit(const std::string& id, const v1::Environment& level,
                                  std::size_t observers);
  /// Reserves memory for building a valid level.
  [[nodiscard]] Reservation admit(const std::string& id, const LevelSpec& spec);
  /// Checks that a level that is in memory already fits in the tokens' shares.
  void check_share(const std::string& id, const Level& level);
  /// Reserves memory for a clone or a loaded save, whose level is in memory already.
  [[nodiscard]] Reservation admit_copy(const std::string& id, const Level& level,
                                       std::size_t observers);
  /// Reserves memory for the bytes of a save that have arrived so far.
  [[nodiscard]] Reservation admit_save(std::size_t bytes);
  /// Reserves memory for the crowd of a world that is being loaded or cloned.
  [[nodiscard]] Reservation admit(const World& world, const CrowdChanges& crowd);
  [[nodiscard]] Reservation admit(const std::string& id, const v1::LevelChanges& level,
                                  const v1::ObserverChanges& observers, const Snapshot& before);
  [[nodiscard]] Reservation admit(const std::string& id, const CrowdChanges& changes,
                                  const CrowdSystem& before);
  /// For the events that a step may raise.
  [[nodiscard]] Reservation admit_step(const CrowdSystem& crowd, const Snapshot& snapshot,
                                       double seconds);
  /// Checks that there is room for a reply that has been built, and may wait long for its client.
  void check_reply(std::size_t bytes);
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
  /// Reserves memory for a part of a new environment, also in its tokens' shares.
  [[nodiscard]] Reservation reserve_new(const std::string& id, std::size_t bytes,
                                        const Level* level = nullptr);

  Limits limits_;
  MemoryBudget& memory_;
  Shares& shares_;
};

}  // namespace skulk::service
