#pragma once

#include <span>
#include <vector>

#include "server/engine/visibility/view.hpp"

namespace skulk {

/// The walls and shut doors that can hide part of a sight disc from its centre.
class Occluders {
 public:
  virtual ~Occluders() = default;
  /// Replaces `found` with the occluders within `reach` of a line, and possibly others.
  virtual void gather(const Segment& line, double reach, std::vector<Segment>& found) const = 0;
  /// Whether gather() may return walls, and not only doors.
  [[nodiscard]] virtual bool has_walls() const = 0;
  /// False only if no agent can pass through an occluder within the box.
  [[nodiscard]] virtual bool passable_in(const Box& box) const = 0;
};

/// The disc by which a body is seen.
struct SightDisc {
  double radius = 0;
  const Occluders* occluders = nullptr;  ///< Null if no occluder comes within the radius.
  /// The tolerance, in radii, in finding where an occluder starts to cut the disc.
  double precision = 1e-7;
};

/// The one rule for being seen. An observer sees a body if it sees a point of the body's disc that
/// no occluder separates from the centre. A disc that only touches the view is not seen. Visibility
/// falls off with the distance to the centre, less the radius. The caller applies zone factors.
class BodyView {
 public:
  /// `view` must outlive this object.
  BodyView(const View& view, const SightDisc& disc)
      : BodyView(view, disc, view.border().edges, view.border().arcs) {}
  /// Uses only the given parts of the border. Valid where no other part comes within the radius.
  BodyView(const View& view, const SightDisc& disc, std::span<const OpenEdge> edges,
           std::span<const OpenArc> arcs)
      : view_(view), disc_(disc), edges_(edges), arcs_(arcs) {}

  [[nodiscard]] const View& view() const { return view_; }
  /// Bounds of all centres at which the body is seen.
  [[nodiscard]] Box box() const { return view_.box().grown(disc_.radius); }

  /// The visibility of a body; 0 if it is unseen. Cost: O(open edges).
  [[nodiscard]] double visibility(Vec2 center) const;

  /// Replaces `seen` with the parts of a centre's move that are seen, in order.
  void find_seen(const Segment& move, std::vector<Interval>& seen) const;

  /// Like find_seen(), for a move on which no occluder is crossed or cuts the disc.
  void find_seen_unparted(const Segment& move, std::vector<Interval>& seen) const;

  /// The integral of visibility over an interval that is seen.
  [[nodiscard]] double exposure(const Segment& move, Interval interval) const;

  /// The distance from an unseen disc to the view, ignoring occluders.
  [[nodiscard]] double gap(Vec2 center) const;

  /// Calls `visit(point)` with the nearest point of each open edge and arc that lies within `reach`
  /// of a centre.
  template <typename Visit>
  void visit_border_near(Vec2 center, double reach, const Visit& visit) const {
    const Vec2 ray = center - view_.eye();
    for (const OpenEdge& edge : edges_) {
      const Vec2 foot =
          edge.from + edge.along * std::clamp(dot(edge.along, ray - edge.from), 0.0, edge.length);
      if (squared(foot - ray) < squared(reach)) visit(view_.eye() + foot);
    }
    for (const OpenArc& arc : arcs_) {
      if (!arc.spans(ray)) continue;
      const Vec2 foot = unit(ray) * view_.observer().range;
      if (squared(foot - ray) < squared(reach)) visit(view_.eye() + foot);
    }
  }

 private:
  /// Whether a disc whose centre is out of view reaches into the view. Both arguments are relative
  /// to the eye.
  [[nodiscard]] bool reaches_in(Vec2 center, std::span<const Segment> occluders) const;
  /// Adds the parts of a move on which the disc overlaps the border.
  void add_overlaps(const Segment& move, std::vector<Interval>& overlaps) const;
  /// Adds the parts of `interval` on which no occluder hides the disc's overlap with the view.
  void add_unparted(const Segment& move, Interval interval, std::vector<Interval>& seen) const;
  /// The fractions of a move at which a short glimpse past the occluders may begin or end.
  [[nodiscard]] std::vector<double> turning_points(const Segment& move,
                                                   std::span<const Segment> occluders) const;
  /// The occluders that meet the disc on a move, relative to the eye. Valid until the next call.
  [[nodiscard]] std::span<const Segment> occluders_on(const Segment& move) const;

  const View& view_;
  SightDisc disc_;
  std::span<const OpenEdge> edges_;
  std::span<const OpenArc> arcs_;
  /// The radius, less the distance by which lattice rounding lets a body overlap a corner.
  double reach_ = disc_.radius - 2 * view_.step();
};

}  // namespace skulk
