#pragma once

#include <span>
#include <vector>

#include "server/engine/visibility/view.hpp"

namespace skulk {

/// The walls and shut doors that can part a disc.
class Occluders {
 public:
  virtual ~Occluders() = default;
  /// Replaces `found` with those within `reach` of a line, and some more.
  virtual void gather(const Segment& line, double reach, std::vector<Segment>& found) const = 0;
  /// Whether it may give any but doors.
  [[nodiscard]] virtual bool has_walls() const = 0;
  /// False only if no agent can pass through one of them within the box.
  [[nodiscard]] virtual bool passable_in(const Box& box) const = 0;
};

/// The disc by which a body is seen.
struct SightDisc {
  double radius = 0;
  const Occluders* occluders = nullptr;  ///< Null if none comes within the radius.
  /// As a share of the radius: how well it is known where an occluder begins to part the disc.
  double precision = 1e-7;
};

/// The one rule for being seen. An observer sees a body if it sees a point of the body's disc that
/// no occluder parts from the centre. A disc that only touches the view is not seen. Sight fades
/// with the distance to the centre, less the radius. Zones are left to the caller.
class BodyView {
 public:
  /// The view outlives this.
  BodyView(const View& view, const SightDisc& disc)
      : BodyView(view, disc, view.border().edges, view.border().arcs) {}
  /// For places where no other part of the view's border comes within the radius.
  BodyView(const View& view, const SightDisc& disc, std::span<const OpenEdge> edges,
           std::span<const OpenArc> arcs)
      : view_(view), disc_(disc), edges_(edges), arcs_(arcs) {}

  [[nodiscard]] const View& view() const { return view_; }
  /// Round all centres that are seen.
  [[nodiscard]] Box box() const { return view_.box().grown(disc_.radius); }

  /// How well a body is seen; 0 if it is not. Cost: O(open edges).
  [[nodiscard]] double visibility(Vec2 center) const;

  /// Replaces `seen` with the parts of a centre's move that are seen, in order.
  void find_seen(const Segment& move, std::vector<Stretch>& seen) const;

  /// The same for a move that passes through no occluder, and on which none parts the disc.
  void find_seen_unparted(const Segment& move, std::vector<Stretch>& seen) const;

  /// The integral of visibility over a stretch that is seen.
  [[nodiscard]] double exposure(const Segment& move, Stretch stretch) const;

  /// How far a disc that is not seen is from the view, if nothing is in the way.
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
  /// Whether a disc whose centre is out of view reaches into it. Both are relative to the eye.
  [[nodiscard]] bool reaches_in(Vec2 center, std::span<const Segment> occluders) const;
  /// Adds the parts of a move on which the disc overlaps the border.
  void add_overlaps(const Segment& move, std::vector<Stretch>& overlaps) const;
  /// Adds the parts of a stretch, on which the disc overlaps the view, where it is not parted.
  void add_unparted(const Segment& move, Stretch stretch, std::vector<Stretch>& seen) const;
  /// Those that come within the disc on a move, relative to the eye. Valid until the next call.
  [[nodiscard]] std::span<const Segment> occluders_on(const Segment& move) const;

  const View& view_;
  SightDisc disc_;
  std::span<const OpenEdge> edges_;
  std::span<const OpenArc> arcs_;
  /// The radius, less what rounding to the lattice lets a body overlap a corner by.
  double reach_ = disc_.radius - 2 * view_.step();
};

}  // namespace skulk
