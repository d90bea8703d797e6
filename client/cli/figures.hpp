#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace skulk::cli {

struct Figures {
  double mean = 0;
  double median = 0;
  double most = 0;
};

/// `values` must not be empty.
[[nodiscard]] inline Figures figures_of(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t count = values.size();
  return {std::accumulate(values.begin(), values.end(), 0.0) / count,
          std::midpoint(values[(count - 1) / 2], values[count / 2]), values.back()};
}

}  // namespace skulk::cli
