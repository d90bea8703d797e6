#pragma once

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// Relaxes a route inside its corridor against the exact views, and pulls the stretches that
/// lie in the dark taut. The ends stay.
[[nodiscard]] Polyline refine(const Scene& scene, const Traveller& traveller, const Polyline& route,
                              Allowance& allowance);

}  // namespace skulk
