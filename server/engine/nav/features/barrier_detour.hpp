#pragma once

#include "server/engine/nav/features/nav_query.hpp"

namespace skulk {

/// Bends a line round the barriers, which the corridor map does not include, until the body fits
/// all along it. The line must start at a free point. Points at most `depth` inside an excluded
/// zone are moved out. Each leg is bent independently. Returns false if a small detour is not
/// enough.
[[nodiscard]] bool bend_around_barriers(const NavQuery& nav, const Body& body, Polyline& line,
                                        double depth = 0);

}  // namespace skulk
