#pragma once

#include <cmath>

namespace skulk {

/// Finds where a condition changes between `holds_at` and `fails_at`, to within `tolerance`. The
/// condition holds at the result.
template <typename Holds>
[[nodiscard]] double bisect(double holds_at, double fails_at, double tolerance,
                            const Holds& holds) {
  for (int round = 0; round < 52 && std::abs(fails_at - holds_at) > tolerance; ++round) {
    const double middle = (holds_at + fails_at) / 2;
    (holds(middle) ? holds_at : fails_at) = middle;
  }
  return holds_at;
}

}  // namespace skulk
