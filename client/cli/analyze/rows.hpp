#pragma once

#include <vector>

#include "client/cli/analyze/attempt.hpp"

namespace skulk::cli::analysis {

/// The attempts with one attitude.
struct Row {
  RiskSetting risk;
  std::vector<Attempt> attempts;  ///< At least 1, in order of seed.
};

void print_rows(const std::vector<Row>& rows, bool json);

}  // namespace skulk::cli::analysis
