#pragma once

#include <atomic>

#include "server/gate/admission.hpp"
#include "server/gate/metrics.hpp"
#include "server/gate/tokens.hpp"

namespace skulk::gate {

/// What every call of one server passes through.
struct Gate {
  Tokens tokens;
  Admission admission;
  Metrics metrics;
  std::atomic<bool> out_of_time = false;  ///< The drain is over, and what still runs is cancelled.
};

}  // namespace skulk::gate
