#pragma once

#include "server/api/parts.hpp"
#include "server/registry/loaded_environment.hpp"
#include "server/registry/quota.hpp"
#include "skulk/v1/save.pb.h"

namespace skulk::service {

/// Answers SaveEnvironment. The environment is frozen only while its bytes are gathered. Throws
/// LimitExceeded for a world that is too large to be loaded again, or to be held in memory.
void send_save(const v1::SaveEnvironmentRequest& request, LoadedEnvironment& loaded, Quota& quota,
               const CancelCheck& cancelled, const Send<v1::SaveEnvironmentResponse>& send);

}  // namespace skulk::service
