#pragma once

#include <span>

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// The shortest line that goes round obstacles the way `route` does, between its two ends.
[[nodiscard]] Polyline tighten(const Scene& scene, const Traveller& traveller,
                               std::span<const Vec2> route, const Location& start,
                               const Location& end);

/// Relaxes a route inside its corridor against the visibility map, and pulls the stretches that
/// lie in the dark taut. The ends stay.
[[nodiscard]] Polyline refine(const Scene& scene, const Traveller& traveller, Polyline route,
                              Allowance& allowance);

}  // namespace skulk
