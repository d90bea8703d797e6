#pragma once

#include <vector>

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// An area as an editor exports it: rings of any winding, which may repeat points and cross.
struct Polygon {
  Ring outline;
  std::vector<Ring> holes;

  friend bool operator==(const Polygon&, const Polygon&) = default;
};

}  // namespace skulk
