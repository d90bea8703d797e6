#pragma once

#include <string>

#include "server/engine/world/snapshot.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::service {

/// Throws InvalidInput.
[[nodiscard]] LevelSpec from_proto(const v1::Environment& environment);

void write(const Revision& revision, v1::Revision* out);
void write(const std::string& id, const LevelSpec& spec, v1::Environment* out);
void write(const std::string& id, const Snapshot& snapshot, v1::EnvironmentSummary* out);

}  // namespace skulk::service
