#pragma once

#include <vector>

#include "client/cli/crowd/exposure.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::cli {

/// How a simulation went.
struct CrowdReport {
  double seconds = 0;
  v1::CrowdState end;
  std::vector<double> arrival_seconds;  ///< One for each arrival that was reported.
  std::vector<Walk> walks;              ///< One for each agent; at least 1.
};

void print_report(const CrowdReport& report, bool json);

}  // namespace skulk::cli
