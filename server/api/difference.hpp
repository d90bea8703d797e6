#pragma once

#include "server/engine/environment/snapshot.hpp"
#include "skulk/v1/level_change.pb.h"

/// What differs between two revisions of an environment, the second made from the first.
namespace skulk::service {

/// Writes the changes that turn `before`'s level into `after`'s. They include no refused item.
void write_level_difference(const Snapshot& before, const Snapshot& after, v1::LevelChanges* out);

/// Compares the observers and `observers_in_doubt`, and the time if there are patrols. Ignores what
/// the observers see.
[[nodiscard]] bool observers_differ(const Snapshot& before, const Snapshot& after);

}  // namespace skulk::service
