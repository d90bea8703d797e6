#pragma once

#include <stop_token>

namespace skulk {

/// Lets the program tidy up when it is cut short. SIGINT and SIGTERM run the stop callbacks of
/// interruption() before they end the process, and a closed pipe becomes a failed write.
/// Call it before any thread starts, since threads inherit its signal mask.
void watch_for_interrupts();

[[nodiscard]] std::stop_token interruption();

/// Never returns once a signal has come, so that the signal ends the process and gives its status.
void yield_to_interrupt();

}  // namespace skulk
