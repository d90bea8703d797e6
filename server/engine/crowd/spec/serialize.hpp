#pragma once

#include "server/engine/crowd/spec/changes.hpp"
#include "server/engine/crowd/spec/report.hpp"
#include "server/engine/level/serialize.hpp"

namespace skulk {

/// Serializes only the settings and the `set_` lists. Validate them after loading.
void serialize(Archive& archive, CrowdChanges& specs);
void serialize(Archive& archive, CrowdEvent& event);

}  // namespace skulk
