#pragma once

#include "server/engine/planning/cost_field.hpp"

namespace skulk {

/// The map cannot tell how an end that lies just inside the light should leave it. Where that is a
/// real share of a route's cost, this finds the way out by the exact views.
/// `lookahead` is the one that the route will be followed with.
void polish_ends(const Scene& scene, const CostField& field, double lookahead, Polyline& route);

}  // namespace skulk
