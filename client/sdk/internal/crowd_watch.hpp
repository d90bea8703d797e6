#pragma once

#include "client/sdk/environment.hpp"
#include "client/sdk/internal/live_state.hpp"

namespace skulk::sdk {

/// Implements Environment::watch_crowd, and reopens the stream as often as needed.
void follow_crowd(LiveState& state, v1::WatchCrowdRequest request, const CrowdWatcher& watcher,
                  const CallOptions& options);

}  // namespace skulk::sdk
