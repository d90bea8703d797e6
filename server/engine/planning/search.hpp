#pragma once

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// A line that the body fits along, from the start.
struct Route {
  Polyline points;
  bool dark = false;     ///< As far as the search could tell.
  bool arrives = false;  ///< If not, it ends at the most promising node that was reached.
};

/// A* on length + stealth_weight * exposure, between two places that the body can get between.
/// If the allowance runs out, it returns the best route so far; one that does not arrive is of use
/// only with `may_stop_short`.
[[nodiscard]] Route search(const Scene& scene, const Traveller& traveller, const Location& start,
                           const Location& goal, bool may_stop_short, Allowance& allowance);

}  // namespace skulk
