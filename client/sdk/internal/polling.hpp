#pragma once

#include <chrono>
#include <memory>

#include "client/sdk/options.hpp"

// gRPC reads its sockets only while some thread waits inside gRPC, and otherwise every five
// seconds. That is too seldom to finish a new connection, or to see a ping's answer in time.

namespace skulk::sdk {

using Deadline = std::chrono::system_clock::time_point;

[[nodiscard]] Deadline deadline_after(Seconds timeout);

/// Sleeps, and meanwhile lets gRPC poll every socket of the process.
void poll_until(Deadline deadline);

/// While any returned pointer lives, one background thread polls briefly a few times a second.
[[nodiscard]] std::shared_ptr<void> keep_polling();

}  // namespace skulk::sdk
