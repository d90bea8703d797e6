#pragma once

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// A line that the body fits along, from the start.
struct Route {
  Polyline points;
  bool arrives = false;  ///< If not, it ends at the most promising node that was reached.
};

/// A* on length + stealth_weight * exposure, between two places that the body can get between.
/// If the allowance runs out, it returns the best route so far.
[[nodiscard]] Route search(const Scene& scene, const Traveller& traveller, const Location& start,
                           const Location& goal, Allowance& allowance);

}  // namespace skulk
