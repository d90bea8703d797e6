#pragma once

#include <string>

#include "server/engine/geometry/vec2.hpp"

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

  friend bool operator==(const Observer&, const Observer&) = default;
};

}  // namespace skulk
