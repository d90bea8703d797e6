#pragma once

#include <cmath>

namespace skulk {

/// Where a condition changes, to within `tolerance`, between a value at which it holds and one at
/// which it fails. The condition holds at the result.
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
