#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "server/engine/geometry/vec2.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "server/engine/path/query/path.hpp"

namespace skulk {

/// A limit on planning work. The default is none.
struct Budget {
  /// How long after `max_seconds` work is given up, if it has not come to an answer.
  static constexpr double kGraceSeconds = 0.0005;

  double max_seconds = kInfinity;  ///< From when the work begins, > 0.
  std::uint32_t max_expansions = std::numeric_limits<std::uint32_t>::max();
};

/// The path that an agent is on.
struct PreviousPath {
  Polyline points;
  std::vector<LinkUse> links;
  double margin = 0.1;  ///< Another route must be cheaper by this fraction of the path's cost.
};

inline constexpr double kDefaultTimeMargin = 0.25;  ///< Seconds.

/// Makes a query timed. Times are on the environment's clock.
struct Timing {
  double speed = 0;                   ///< The agent's top speed, > 0.
  std::optional<double> depart_time;  ///< Unset: now.
  double latest_arrival = kInfinity;
  /// Where possible, the path stays hidden when it is walked this many seconds early or late.
  double margin = kDefaultTimeMargin;
};

/// Asks for the path of least cost. Lengths are in world units.
struct PathQuery {
  Vec2 start, goal;
  double radius = 0;
  double stealth_weight = 10;  ///< Length worth walking to avoid one unit of exposure.
  /// How far the start or goal may move to where the body fits. Unset: twice the radius.
  std::optional<double> snap_distance;
  bool allow_partial = false;      ///< Go as near as possible to a goal that cannot be reached.
  double preferred_clearance = 0;  ///< From the centre to walls, kept where there is room.
  bool include_corridor = false;
  Budget budget;
  Profile profile;
  std::vector<Vec2> other_goals;  ///< Alternatives to `goal`; reaching any of them will do.
  std::optional<PreviousPath> previous;
  std::optional<Timing> timing;  ///< Unset: observers count as they stand now.
  bool name_blockers = true;
  /// Guides the search by landmarks on the present costs, which the first such query prepares.
  /// Ignored with a time budget.
  bool cost_landmarks = false;
};

}  // namespace skulk
