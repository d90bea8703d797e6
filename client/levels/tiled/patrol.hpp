#pragma once

#include "client/levels/tiled/figure.hpp"
#include "skulk/v1/observer.pb.h"

namespace skulk::tiled {

struct Gait {
  double speed = 1;  ///< Pixels a second, above 0.
  double pause = 0;  ///< Seconds at each corner, at least 0.
  bool loop = true;
};

/// A patrol that starts at the corner of `route` nearest to `near`. It goes round a closed route,
/// and to and fro along an open one, or only to the end if it does not loop. Throws BadInput for a
/// route of no length, or a gait out of range.
[[nodiscard]] v1::Patrol patrol_along(const Figure& route, Vec2 near, const Gait& gait);

}  // namespace skulk::tiled
