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
  /// The shutdown's drain has ended, so running calls are cancelled.
  std::atomic<bool> out_of_time = false;
};

}  // namespace skulk::gate
