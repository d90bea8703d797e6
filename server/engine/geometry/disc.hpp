#pragma once

#include "server/engine/geometry/vec2.hpp"

namespace skulk {

/// The outline that stands for a disc. Its 32 sides touch the circle, and four of them lie along
/// the axes.
inline Ring outline_of_disc(Vec2 center, double radius) {
  constexpr int kSides = 32;
  constexpr double kHalfSide = std::numbers::pi / kSides;
  Ring ring(kSides);
  for (int i = 0; i < kSides; ++i) {
    ring[i] = center + direction((2 * i + 1) * kHalfSide) * (radius / std::cos(kHalfSide));
  }
  return ring;
}

}  // namespace skulk
