#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/engine/level/level_spec.hpp"

namespace skulk {

class Level;

/// What turns one list of obstacles into another.
struct ObstacleDiff {
  struct Change {
    std::uint32_t index = 0;        ///< Into the earlier list.
    std::optional<Obstacle> after;  ///< Unset: the obstacle is removed.
  };

  [[nodiscard]] static ObstacleDiff between(const std::vector<Obstacle>& before,
                                            const std::vector<Obstacle>& after);
  [[nodiscard]] std::vector<Obstacle> applied_to(const std::vector<Obstacle>& before) const;

  std::vector<Change> changes;  ///< In order of index.
  std::vector<Obstacle> added;
};

/// The repairs that made a level. A repaired graph differs from a rebuilt one, so a save holds
/// these repairs, and a load makes them again.
///
/// The history stays short by counting like an odometer. After 63 edits, one repair of the level
/// from before them takes their place. After 63 such repairs, one of the next tier takes theirs.
struct LevelHistory {
  static constexpr std::size_t kMostRepairs = 63;
  static constexpr std::uint8_t kTiers = 8;

  [[nodiscard]] bool is_full_at(std::uint8_t of_tier) const {
    return tier == of_tier && repairs.size() == kMostRepairs;
  }

  std::shared_ptr<const Level> base;                         ///< Null: the level was built whole.
  std::vector<std::shared_ptr<const ObstacleDiff>> repairs;  ///< They lead on from `base`.
  std::uint8_t tier = kTiers;  ///< 0: each repair is one edit. Lower than the base's tier.
};

}  // namespace skulk
