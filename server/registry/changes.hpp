#pragma once

#include "server/registry/loaded_environment.hpp"
#include "server/registry/quota.hpp"
#include "skulk/v1/level_change.pb.h"
#include "skulk/v1/tick.pb.h"

/// Each overload converts the changes and applies them in one revision, unless the request id was
/// already applied. The reply gets the revision and the moved eyes. Errors name their field
/// relative to the request.
namespace skulk::service {

/// Applies all the changes or none.
void apply(const v1::UpdateLevelRequest& request, LoadedEnvironment& loaded, Quota& quota,
           const CancelCheck& cancelled, v1::UpdateLevelResponse* reply);
void apply(const v1::UpdateObserversRequest& request, LoadedEnvironment& loaded, Quota& quota,
           const CancelCheck& cancelled, v1::UpdateObserversResponse* reply);

/// Skips bad items, and changes that expect another revision or cannot be stored, and lists them in
/// the reply. Returns the snapshot with the remaining changes. A frame without changes does not
/// wait for another writer.
SnapshotPtr apply(const v1::TickRequest& frame, LoadedEnvironment& loaded, Quota& quota,
                  const CancelCheck& cancelled, v1::TickResponse* reply);

}  // namespace skulk::service
