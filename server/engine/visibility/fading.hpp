#pragma once

#include "server/engine/geometry/segment.hpp"
#include "server/engine/visibility/observer.hpp"
#include "server/engine/visibility/stretch.hpp"

namespace skulk {

/// How well an observer sees what is in view at this distance.
[[nodiscard]] double visibility_at(const Observer& observer, double away);

/// The integral of that over a stretch of a segment, which is in view and relative to the eye.
[[nodiscard]] double exposure_along(const Observer& observer, const Segment& segment,
                                    Stretch stretch);

}  // namespace skulk
