#pragma once

#include "server/engine/nav/features/nav_query.hpp"

namespace skulk {

class Archive;

/// A cache of the walls and barriers near an agent, refreshed once the agent has moved far enough.
class NearWalls {
 public:
  void forget() { valid_within_ = -1; }
  void prefetch() const { __builtin_prefetch(walls_.data()); }

  /// At least the walls that a disc at the free point `center` could touch by moving `reach`.
  const Walls& around(const NavQuery& nav, Vec2 center, double radius, double reach) {
    const double left = valid_within_ - reach;
    if (left < 0 || squared(center - anchor_) > squared(left)) {
      const double shift = 2 * reach + radius;
      const double nearest = nav.gather(center, center, radius, shift, walls_);
      anchor_ = center;
      valid_within_ = std::max(shift, nearest - radius);
    }
    return walls_;
  }

  void serialize(Archive& archive);

 private:
  Vec2 anchor_;
  double valid_within_ = -1;
  Walls walls_;
};

}  // namespace skulk
