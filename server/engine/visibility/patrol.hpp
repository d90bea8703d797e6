#pragma once

#include <vector>

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// An observer's pose at one time.
struct Keyframe {
  double time = 0;  ///< Seconds on the environment's clock.
  Vec2 position;
  double heading_degrees = 0;

  friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// A route in time. Between keyframes the pose changes evenly, by the shorter turn.
struct Patrol {
  std::vector<Keyframe> keyframes;  ///< At least one, in strictly increasing time order.
  bool loop = false;                ///< The patrol restarts on reaching its last keyframe.

  /// The first pose holds until the patrol begins, and the last one after it ends.
  /// Cost: O(log keyframes).
  [[nodiscard]] Keyframe pose_at(double time) const;
  /// False for a patrol that only turns on the spot.
  [[nodiscard]] bool walks() const;

  friend bool operator==(const Patrol&, const Patrol&) = default;
};

}  // namespace skulk
