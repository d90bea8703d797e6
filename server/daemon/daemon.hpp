#pragma once

#include "server/daemon/flags.hpp"

namespace skulk {

/// Serves until SIGINT or SIGTERM, and then drains. SIGHUP reloads the tokens. Call before any
/// other thread starts. Throws what Server's constructor throws.
///
/// Exits the process rather than hang: with status 0 if a handler cannot be cancelled, and with
/// status 1 if the process is still running five seconds after the drain's timeout.
void serve_until_stopped(const Flags& flags);

}  // namespace skulk
