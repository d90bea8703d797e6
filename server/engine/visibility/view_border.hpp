#pragma once

#include <functional>
#include <span>
#include <vector>

#include "server/engine/visibility/interval.hpp"
#include "server/engine/visibility/wedge.hpp"

namespace skulk {

/// A straight part of a view's outline that is not a wall: a side of the cone, the edge of a shadow
/// or the face of a screen. The view is on the edge's left.
struct OpenEdge {
  Vec2 from;
  Vec2 along;  ///< A unit vector.
  double length = 0;

  [[nodiscard]] Vec2 to() const { return from + along * length; }
  /// Transforms a point to the frame in which the edge runs from the origin along +x.
  [[nodiscard]] Vec2 local(Vec2 point) const {
    return {dot(along, point - from), cross(along, point - from)};
  }
  /// False only if the segment from `a` to `b` keeps `reach` from the edge.
  [[nodiscard]] bool may_be_near(Vec2 a, Vec2 b, double reach) const {
    const Vec2 p = local(a);
    const Vec2 q = local(b);
    return std::max({std::min(p.y, q.y), -std::max(p.y, q.y), -std::max(p.x, q.x),
                     std::min(p.x, q.x) - length}) < reach;
  }
  /// The part of the segment from `a` to `b` within `reach` of the edge.
  [[nodiscard]] Interval within(Vec2 a, Vec2 b, double reach) const;
};

/// A part of a view's outline at its range limit. Spans less than half a turn.
struct OpenArc {
  Vec2 right, left;  ///< Unit vectors.

  [[nodiscard]] bool spans(Vec2 ray) const {
    return cross(right, ray) >= 0 && cross(ray, left) >= 0;
  }
  /// The part of the segment from `a` to `b` between the arc's rays, within `reach` of the eye.
  [[nodiscard]] Interval within(Vec2 a, Vec2 b, double reach) const;
};

/// The parts of a view's outline across which a body can reach into the view. Places are relative
/// to the eye.
struct ViewBorder {
  std::vector<OpenEdge> edges;  ///< Where an arc ends at a wall, there is an edge of length 0.
  std::vector<OpenArc> arcs;
};

/// Whether a point that lies just behind the far side of a wedge is in the open, as behind the face
/// of a screen.
using OpenBehind = std::function<bool(Vec2)>;

/// `step` is the walls' lattice step. An empty `open_behind` counts as always false.
[[nodiscard]] ViewBorder border_of(std::span<const Wedge> wedges, double range, bool full_turn,
                                   double step, const OpenBehind& open_behind);

}  // namespace skulk
