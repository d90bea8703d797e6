#pragma once

#include <optional>
#include <vector>

#include "client/cli/crowd/events.hpp"
#include "client/cli/crowd/exposure.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::cli {

/// The results of a simulation.
struct CrowdReport {
  double seconds = 0;
  v1::CrowdState end;
  std::vector<double> arrival_seconds;  ///< One for each arrival that was reported.
  std::vector<Walk> walks;              ///< One for each agent; at least 1.
  bool watched = false;  ///< There are eyes or teams, so the next two counts are printed.
  std::size_t detections = 0;
  std::size_t catches = 0;
  std::optional<Events> events;  ///< Unset: events are not listed.

  /// Records the events of the step that ends at `time`.
  void add(const Events& news, double time);
};

void print_report(const CrowdReport& report, bool json);

}  // namespace skulk::cli
