#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "client/cli/crowd/crowd_options.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::cli {

/// How many steps the service may run ahead while the client handles earlier ones.
inline constexpr std::int64_t kStepsAhead = 8;

[[nodiscard]] inline std::int64_t steps_in(double seconds) {
  return std::llround(seconds * kStepsPerSecond);
}

/// Calls `take(step, reply)` for the current state and after each step, until it returns false. The
/// service may run up to `steps_ahead` steps ahead.
template <class Take>
void take_steps(const sdk::Environment& environment, std::int64_t steps, std::int64_t steps_ahead,
                const Take& take) {
  sdk::TickStream ticks = environment.open_ticks();
  for (std::int64_t step = 0, sent = 0; step <= steps; ++step) {
    for (; sent <= std::min(step + steps_ahead, steps); ++sent) {
      v1::TickRequest frame;
      frame.set_step_seconds(sent == 0 ? 0 : 1 / kStepsPerSecond);
      ticks.send(std::move(frame));
    }
    const v1::TickResponse reply = ticks.receive();
    if (!reply.errors().empty()) throw std::runtime_error(reply.errors(0).message());
    if (!take(step, reply)) break;
  }
  ticks.close();
}

}  // namespace skulk::cli
