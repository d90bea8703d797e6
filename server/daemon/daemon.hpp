#pragma once

#include "server/daemon/flags.hpp"

namespace skulk {

/// Serves until SIGINT or SIGTERM, and then drains. SIGHUP has it read the tokens again. Call it
/// before any other thread starts. Throws what Server's constructor throws.
///
/// It ends the process itself rather than wait: with 0 for a handler that cannot be cancelled, and
/// with 1 if the process is still there five seconds after the drain's time.
void serve_until_stopped(const Flags& flags);

}  // namespace skulk
