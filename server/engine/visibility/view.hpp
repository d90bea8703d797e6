#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/cell_mesh.hpp"
#include "server/engine/geometry/segment.hpp"
#include "server/engine/visibility/cone.hpp"
#include "server/engine/visibility/door_occluder.hpp"
#include "server/engine/visibility/interval.hpp"
#include "server/engine/visibility/observer.hpp"
#include "server/engine/visibility/view_border.hpp"

namespace skulk {

/// Where an observer sees from: a place just inside a cell of a mesh.
struct Eye {
  const CellMesh* mesh = nullptr;
  std::uint32_t cell_side = 0;
  Vec2 point;
  bool moved = false;  ///< The requested position was on or inside a wall.
};

/// A view's field of view and range, ignoring occluders.
struct ViewCone {
  Vec2 eye;
  Vec2 right, left;  ///< Unit vectors along the cone's sides. Zero for a full turn.
  double range = 0;
  bool wide = false;  ///< More than half a turn.

  /// A lower bound on how far a point lies inside the cone's sides. Outside them the value is
  /// negative, by no more than the point's distance.
  [[nodiscard]] double depth(Vec2 point) const {
    const double first = cross(right, point - eye);
    const double second = cross(point - eye, left);
    return wide ? std::max(first, second) : std::min(first, second);
  }
  /// True only if all of a disc is within the sides.
  [[nodiscard]] bool holds(Vec2 center, double radius) const {
    return depth(center) > radius || right == Vec2{};
  }
  /// False only if no part of a disc is in the cone.
  [[nodiscard]] bool may_meet(Vec2 center, double radius) const {
    return (int{depth(center) >= -radius} &
            int{squared(center - eye) <= squared(range + radius)}) != 0;
  }
  /// Whether a disc overlaps one of the two sides.
  [[nodiscard]] bool has_side_in(Vec2 center, double radius) const {
    const auto is_near = [&](Vec2 side) {
      return squared(eye + side * std::clamp(dot(center - eye, side), 0.0, range) - center) <
             squared(radius);
    };
    return is_near(right) || is_near(left);
  }
  /// False only if a disc stays outside the cone's sides on a whole move.
  [[nodiscard]] bool may_meet(const Segment& move, double radius) const {
    const double first = std::max(cross(right, move.from - eye), cross(right, move.to - eye));
    const double second = std::max(cross(move.from - eye, left), cross(move.to - eye, left));
    return (wide ? std::max(first, second) : std::min(first, second)) >= -radius;
  }
};

[[nodiscard]] ViewCone cone_of(const Observer& observer, Vec2 eye);

/// The exact visibility polygon of one observer. It tests points; BodyView tests bodies. Immutable.
/// Positions are in the frame of the mesh.
class View {
 public:
  /// `step` is the walls' lattice step. `open_behind` takes positions in the frame of the mesh.
  View(Observer observer, const Eye& eye, double step,
       std::span<const DoorOccluder> door_occluders = {}, const OpenBehind& open_behind = {});

  /// The observer as it was passed to the constructor.
  [[nodiscard]] const Observer& observer() const { return observer_; }
  [[nodiscard]] Vec2 eye() const { return eye_; }
  [[nodiscard]] bool eye_moved() const { return eye_moved_; }
  [[nodiscard]] bool full_turn() const { return observer_.fov_degrees >= 360; }
  [[nodiscard]] double step() const { return step_; }
  [[nodiscard]] const ViewBorder& border() const { return border_; }
  [[nodiscard]] const ViewCone& cone() const { return cone_; }
  /// Bounds of the visible area.
  [[nodiscard]] const Box& box() const { return box_; }
  /// How far the cone is cast: a little past the range, which leaves room for drawing its arcs.
  [[nodiscard]] double reach() const { return observer_.range * (1 + kOvershoot); }

  /// The view's approximate memory use.
  [[nodiscard]] std::size_t bytes() const;

  /// False only if no change to the door occluders within `box` can alter the view.
  [[nodiscard]] bool depends_on(const Box& box) const { return extent_.meets(box); }
  /// Whether another view of the same observer is identical to this one, bit for bit.
  [[nodiscard]] bool same_as(const View& other) const {
    return eye_ == other.eye_ && eye_moved_ == other.eye_moved_ && wedges_ == other.wedges_ &&
           border_.edges.size() == other.border_.edges.size();
  }

  /// Whether a point is in view. Cost: O(log wedges).
  [[nodiscard]] bool sees(Vec2 point) const;

  /// Replaces `seen` with the parts of a segment that are in view, in order.
  void find_seen(const Segment& segment, std::vector<Interval>& seen) const;

  /// The far edge of the view from right to left, with a point at least every `arc_step` radians
  /// where it is cut off at `limit`. A full turn ends where it began.
  [[nodiscard]] Polyline rim(double limit, double arc_step) const;

 private:
  static constexpr double kOvershoot = 0.01;

  void index_wedges();
  void stop_at(std::span<const DoorOccluder> door_occluders);
  /// Grows with the angle from the view's right edge, from 0 to 4 in a full turn.
  [[nodiscard]] double bearing(Vec2 ray) const;
  [[nodiscard]] std::size_t wedge_at(double ray_bearing) const;
  void find_seen_leftwards(Vec2 a, Vec2 b, Interval within, std::vector<Interval>& seen) const;

  Observer observer_;
  Vec2 eye_;
  bool eye_moved_;
  double step_;
  ViewCone cone_;
  Vec2 right_edge_;
  std::vector<Wedge> wedges_;
  std::vector<double> bearings_;  ///< The bearing of each wedge's left ray.
  ViewBorder border_;
  Box box_;
  Box extent_;  ///< Bounds of the area within reach() that would be visible without doors.
};

/// In order of the observers' ids.
using Views = std::vector<std::shared_ptr<const View>>;

}  // namespace skulk
