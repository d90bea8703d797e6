#pragma once

#include <span>
#include <vector>

#include "server/engine/geometry/segment.hpp"
#include "tests/bench/report.hpp"

namespace skulk::bench {

/// The area that each eye sees, by CGAL's triangular expansion. `times` gets the expansions alone:
/// neither the triangulation nor finding the eye's face.
[[nodiscard]] std::vector<double> cgal_seen_areas(std::span<const Segment> walls,
                                                  std::span<const Vec2> eyes, Samples& times);

}  // namespace skulk::bench
