#pragma once

#include <span>
#include <vector>

#include "server/engine/geometry/vec2.hpp"

namespace skulk::viewer {

/// Three corners for each triangle of the area that the rings enclose by the even-odd rule. They
/// may cross and touch.
[[nodiscard]] std::vector<Vec2> triangles_of(std::span<const Ring> rings);

/// The same for one ring, all of which is seen from `centre`.
[[nodiscard]] std::vector<Vec2> triangle_fan(Vec2 centre, const Ring& ring);

}  // namespace skulk::viewer
