#pragma once

#include "server/engine/planning/cost_field.hpp"

namespace skulk {

/// The map blurs a dark lane that is about a cell wide. Where a route pays dearly for running just
/// inside the edge of a view, this tries it just outside, by the exact views.
void polish_lanes(const Scene& scene, const CostField& field, double lookahead, Polyline& route);

/// The map cannot tell how an end that lies just inside the light should leave it. Where that is a
/// real share of a route's cost, this finds the way out by the exact views.
/// `lookahead` is the one that the route will be followed with.
void polish_ends(const Scene& scene, const CostField& field, double lookahead, Polyline& route);

}  // namespace skulk
