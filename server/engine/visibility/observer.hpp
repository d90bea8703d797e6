#pragma once

#include <optional>
#include <string>

#include "server/engine/geometry/vec2.hpp"
#include "server/engine/visibility/patrol.hpp"

namespace skulk {

/// The power k in intensity * (1 - distance / range)^k.
enum class Falloff { kNone = 0, kLinear = 1, kQuadratic = 2 };

struct Observer {
  std::string id;
  Vec2 position;
  double heading_degrees = 0;  ///< From +x towards +y.
  double fov_degrees = 360;    ///< The whole width of the view, in (0, 360].
  double range = kInfinity;    ///< World units, > 0.
  double intensity = 1;        ///< >= 0.
  Falloff falloff = Falloff::kNone;
  std::string team;
  std::optional<Patrol> patrol;  ///< If set, it gives the position and the heading.
  /// Without a patrol: what timed queries expect of it from now on. The clock does not move it.
  Vec2 velocity;
  double horizon_seconds = 3;               ///< For how long it is taken to keep that velocity.
  double widening_degrees_per_second = 20;  ///< Of its view, until then.

  double radius = 0;  ///< Of its own body, which paths keep clear of.

  friend bool operator==(const Observer&, const Observer&) = default;
};

}  // namespace skulk
