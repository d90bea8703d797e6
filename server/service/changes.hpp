#pragma once

#include "server/engine/world/environment.hpp"
#include "skulk/v1/level_change.pb.h"
#include "skulk/v1/tick.pb.h"

/// Each converts changes, applies them at one revision, and names that revision and the moved eyes
/// in the reply. Errors name their field from within the request.
namespace skulk::service {

/// All or none.
void apply(const v1::UpdateLevelRequest& request, Environment& environment,
           const CancelCheck& cancelled, v1::UpdateLevelResponse* reply);
void apply(const v1::UpdateObserversRequest& request, Environment& environment,
           const CancelCheck& cancelled, v1::UpdateObserversResponse* reply);

/// Bad items are left out and listed in the reply. Returns the snapshot that holds the others.
/// A frame without changes does not wait for another writer.
SnapshotPtr apply(const v1::TickRequest& frame, Environment& environment,
                  const CancelCheck& cancelled, v1::TickResponse* reply);

}  // namespace skulk::service
