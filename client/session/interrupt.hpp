#pragma once

#include <stop_token>

namespace skulk {

/// Lets the program clean up when it is interrupted. SIGINT and SIGTERM run the stop callbacks of
/// interruption() before they end the process, and a closed pipe becomes a failed write. Call
/// before any thread starts, since threads inherit the signal mask.
void watch_for_interrupts();

[[nodiscard]] std::stop_token interruption();

/// Blocks for ever if a signal has come, so that the signal ends the process and sets its status.
void yield_to_interrupt();

}  // namespace skulk
