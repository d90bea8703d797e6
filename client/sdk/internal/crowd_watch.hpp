#pragma once

#include "client/sdk/environment.hpp"
#include "client/sdk/internal/live_state.hpp"

namespace skulk::sdk {

/// Does the work of Environment::watch_crowd, over as many calls as it takes.
void follow_crowd(LiveState& state, v1::WatchCrowdRequest request, const CrowdWatcher& watcher,
                  const CallOptions& options);

}  // namespace skulk::sdk
