#pragma once

#include "skulk/v1/level_change.pb.h"

namespace skulk {

/// Applies accepted changes to a level's description as the server applied them: a changed item
/// keeps its index, and new items come last. Ignores unknown ids. Cost: linear in the changes, and
/// in the lists that they touch.
void replay(const v1::LevelChanges& changes, v1::Environment& environment);

}  // namespace skulk
