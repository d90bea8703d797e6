#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "client/cli/crowd/crowd_options.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::cli {

/// The service takes so many steps while earlier ones are looked at.
inline constexpr std::int64_t kStepsAhead = 8;

[[nodiscard]] inline std::int64_t steps_in(double seconds) {
  return std::llround(seconds * kStepsPerSecond);
}

/// Calls `take(step, reply)` as the crowd stands and after each step, until it returns false.
/// Meanwhile the service may take `steps_ahead` more.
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
