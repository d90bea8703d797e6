#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace skulk::cli {

inline constexpr double kStepsPerSecond = 30;

/// The flags of `simulate` and `crowd`.
struct CrowdOptions {
  double seconds = 1 / kStepsPerSecond;
  std::uint64_t seed = 0;
  std::uint32_t work_per_plan = 0;  ///< 0: the default.
  std::string trace;
  std::optional<double> stealth_weight;
  bool timed = false;
  bool events = false;
  std::optional<double> trail_seconds;  ///< Unset: whole trails.

  double rate = 0;          ///< Steps a second that the server takes by itself. 0: none.
  std::uint64_t count = 0;  ///< Lines to watch. 0: no limit.
  std::vector<std::string> member_ids, field_ids, tree_ids, team_ids;
  bool all = false;
};

}  // namespace skulk::cli
