#pragma once

#include "server/registry/loaded_environment.hpp"
#include "server/registry/quota.hpp"

namespace skulk::service {

/// Returns a writer that applies a crowd's clock and observer changes like a client's. The
/// arguments must outlive the writer. The writer throws as LoadedEnvironment::lock and
/// LoadedEnvironment::update do, and LimitExceeded for too many observers.
[[nodiscard]] ObserverWriter observer_writer(LoadedEnvironment& loaded, const Quota& quota,
                                             const CancelCheck& cancelled);

}  // namespace skulk::service
