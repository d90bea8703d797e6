#pragma once

#include <chrono>
#include <memory>

#include "client/sdk/options.hpp"

// gRPC reads its sockets only while some thread waits in it, and else every five seconds. That is
// too seldom to finish a new connection, or to see the answer to a ping in time.

namespace skulk::sdk {

using Deadline = std::chrono::system_clock::time_point;

[[nodiscard]] Deadline deadline_after(Seconds timeout);

/// Sleeps, while gRPC sees to every socket of the process.
void poll_until(Deadline deadline);

/// While any result lives, one thread polls for a moment a few times a second.
[[nodiscard]] std::shared_ptr<void> keep_polling();

}  // namespace skulk::sdk
