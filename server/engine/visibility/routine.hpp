#pragma once

#include <optional>
#include <vector>

#include "server/engine/visibility/patrol.hpp"

/// Shorter ways to give a patrol. Times are in seconds, and rates in a second.
namespace skulk {

struct Waypoint {
  Vec2 position;
  double pause_seconds = 0;               ///< Not counting the turns.
  std::optional<double> heading_degrees;  ///< During the pause. Unset: the way that it goes on.
};

/// The walker faces ahead, and turns on the spot. It begins with the pause of the first waypoint.
struct WalkRoutine {
  std::vector<Waypoint> waypoints;  ///< At least one.
  double speed = 1;
  double turn_degrees_per_second = 360;
  bool loop = false;  ///< It walks from the last waypoint to the first, and begins again.
  double start_time = 0;
};

/// A camera that turns for ever. It begins with a pause at `from_degrees`.
struct SweepRoutine {
  Vec2 position;
  double from_degrees = 0;
  std::optional<double> to_degrees;  ///< Where it turns back. Unset: it keeps turning round.
  double degrees_per_second = 1;     ///< Its sign gives the way round.
  double pause_seconds = 0;          ///< At each end, or once in each round.
  double start_time = 0;
};

/// The routine is valid. A waypoint gives at most four keyframes.
[[nodiscard]] Patrol patrol_of(const WalkRoutine& walk);
[[nodiscard]] Patrol patrol_of(const SweepRoutine& sweep);

}  // namespace skulk
