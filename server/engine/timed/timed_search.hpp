#pragma once

#include <optional>

#include "server/engine/timed/trip.hpp"

namespace skulk {

/// A* over places and times. An agent leaves a node at once, or so as to get to the next just as
/// the light there has fallen. So the work follows how often views come and go, and not how long
/// the way takes. Nothing if no route costs less than `bound`, or the allowance runs out first.
[[nodiscard]] std::optional<TimedRoute> search_in_time(const Trip& trip, const Errand& errand,
                                                       Layer layer, double bound,
                                                       Allowance& allowance);

}  // namespace skulk
