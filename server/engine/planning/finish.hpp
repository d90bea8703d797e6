#pragma once

#include "server/engine/planning/route.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// Whether a line costs only its length: no one that matters sees it, it overlaps no observer, and
/// it pays no toll beyond one that is `owed` anyway.
[[nodiscard]] bool costs_nothing_extra(const Scene& scene, const Traveller& traveller,
                                       std::span<const Vec2> line, double owed = 0);

/// Refines and follows each walk of a route. Gives a path its points, links, least clearance and,
/// if asked, its corridor.
[[nodiscard]] Path finish(const Scene& scene, const Traveller& traveller, const Route& route,
                          bool with_corridor, Allowance& allowance);

/// The same, measured, with all that a route tells but its status. The route has walks.
[[nodiscard]] Path path_of(const Scene& scene, const Traveller& traveller, const PathQuery& query,
                           const Route& route, Allowance& allowance);

}  // namespace skulk
