#pragma once

#include <vector>

#include "skulk/v1/path.pb.h"

namespace skulk::sdk {

/// A period in which a timed path stands still.
struct Wait {
  int point_index = 0;
  double from_time = 0, to_time = 0;  ///< Seconds on the environment's clock.
  bool seen = false;                  ///< The agent is seen during some of the wait.

  [[nodiscard]] double seconds() const { return to_time - from_time; }
};

/// A path's waits, in order. Each lasts longer than 0. A path without `times` has none.
[[nodiscard]] std::vector<Wait> waits_of(const v1::Path& path);

}  // namespace skulk::sdk
