#pragma once

#include <string>

#include "server/engine/world/world.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::service {

/// Converts the request and creates its environment. Throws as World::create does.
std::shared_ptr<Environment> create(const v1::CreateEnvironmentRequest& request, World& world,
                                    const CancelCheck& cancelled);

void write(const Revision& revision, v1::Revision* out);

/// `snapshot` is one of the environment's.
void write(const Environment& environment, const Snapshot& snapshot, v1::Environment* out);
void write(const std::string& id, const Snapshot& snapshot, v1::EnvironmentSummary* out);

}  // namespace skulk::service
