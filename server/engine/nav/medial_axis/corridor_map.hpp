#pragma once

#include <functional>
#include <optional>

#include "server/engine/nav/medial_axis/connectivity.hpp"
#include "server/engine/nav/medial_axis/medial_axis.hpp"
#include "server/engine/nav/medial_axis/wall_index.hpp"

namespace skulk {

/// The room that a disc needs, allowing for the walls' lattice.
struct Body {
  /// The distance that paths keep from walls. Above 0 even for a point, so that it cannot slip
  /// through where two walls touch.
  double radius = 0;
  /// The least clearance that the body fits: `radius` minus the most that rounding moves a wall.
  double least = 0;
};

/// The Explicit Corridor Map of an area: its medial axis, with point location, clearance and
/// connectivity for bodies of any radius. Immutable.
class CorridorMap {
 public:
  /// `walls` must not be empty. `step` is their lattice step.
  CorridorMap(const Walls& walls, double step, const CancelCheck& cancelled = {})
      : axis_(walls, step, cancelled), index_(axis_, cancelled), connectivity_(axis_) {}

  /// Repairs `before`. `edit` leads from its axis to `axis`.
  CorridorMap(const CorridorMap& before, MedialAxis axis, const AxisEdit& edit,
              const CancelCheck& cancelled = {})
      : axis_(std::move(axis)),
        index_(before.index_, axis_, edit, cancelled),
        connectivity_(axis_) {}

  [[nodiscard]] const MedialAxis& axis() const { return axis_; }
  [[nodiscard]] const WallIndex& walls() const { return index_; }

  [[nodiscard]] Body body(double radius) const {
    const double kept = std::max(radius, 2 * axis_.step());
    return {kept, kept - axis_.step()};
  }

  /// Returns nullopt for a point in a wall or out of bounds.
  [[nodiscard]] std::optional<Location> locate(Vec2 point) const;

  /// A connected-component id: equal for two places exactly when the body can move between them.
  /// The body must fit at both.
  [[nodiscard]] VertexId room(const Location& place, const Body& body) const {
    return connectivity_.room(axis_.wider_end(place.edge), body.least);
  }

  /// The nearest place within `reach` of `point` where the body fits and that `accept`, if given,
  /// allows. `point` itself must not be such a place. Cost is proportional to the area within the
  /// answer's distance.
  [[nodiscard]] std::optional<Location> nearest_fit(
      Vec2 point, const Body& body, double reach,
      const std::function<bool(const Location&)>& accept = {}) const;

 private:
  MedialAxis axis_;
  WallIndex index_;
  Connectivity connectivity_;
};

}  // namespace skulk
