#pragma once

#include <cstdint>
#include <map>

#include "skulk/v1/level_change.pb.h"

namespace skulk::sdk {

/// A copy of an ephemeral environment's level, from which it can be created again. Changes may be
/// noted out of their order. Not thread-safe.
class LevelRecord {
 public:
  LevelRecord(v1::Environment level, const v1::EnvironmentSummary& summary);

  /// Cost: moves and switches are constant on average; the rest are linear in their list.
  void note(const v1::LevelChanges& changes, std::uint64_t level_change);

  /// The request that brings it back, without observers.
  [[nodiscard]] v1::CreateEnvironmentRequest creation();

 private:
  void apply_earliest();
  void apply_poses();

  v1::CreateEnvironmentRequest creation_;
  v1::LevelChanges poses_;  ///< Moves and switches that `creation_` is yet to be given.
  std::multimap<std::uint64_t, v1::LevelChanges> early_;  ///< They wait for a change before them.
};

}  // namespace skulk::sdk
