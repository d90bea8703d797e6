#pragma once

#include "server/engine/planning/route.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// The route of an earlier path, from where it passes nearest to the start, and on to the goal that
/// is nearest its end. It has no walks if the body can no longer go that way.
[[nodiscard]] Route resume(const Ground& ground, const Body& body, const Errand& errand,
                           const PreviousPath& previous);

}  // namespace skulk
