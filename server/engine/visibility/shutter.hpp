#pragma once

#include <array>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// A door that is not open, as sight meets it: a slab a few lattice steps larger than its line, so
/// that it reaches into its jambs however they were rounded. An eye within it sees both ways.
class Shutter {
 public:
  Shutter(const Segment& line, double lattice_step) {
    const Vec2 along = unit(line.to - line.from) * (4 * lattice_step);
    const Vec2 across = left_of(along) / 2;
    corners_ = {line.from - along + across, line.to + along + across, line.to + along - across,
                line.from - along - across};
    box_ = Box::around(corners_);
  }

  [[nodiscard]] const Box& box() const { return box_; }

  /// Calls `visit(face)` for each side that is turned towards the eye, and so has it on its left.
  template <typename Visit>
  void visit_faces(Vec2 eye, const Visit& visit) const {
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      const Segment face{corners_[i], corners_[(i + 1) % corners_.size()]};
      if (cross(face.from - eye, face.to - eye) > 0) visit(face);
    }
  }

 private:
  std::array<Vec2, 4> corners_;  ///< Clockwise.
  Box box_;
};

}  // namespace skulk
