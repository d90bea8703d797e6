#include "server/engine/nav/medial_axis/funnel.hpp"

#include <algorithm>
#include <array>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// A chord of the free space that is left when the walls have grown by a margin.
struct Portal {
  Vec2 left, right;
};

/// Cuts a corridor into convex pieces that a body's centre may cross in any straight line.
class PortalCutter {
 public:
  PortalCutter(const MedialAxis& axis, const Location& start, const Location& end, double least,
               double wanted, std::vector<Portal>& portals)
      : axis_(axis),
        least_(least),
        wanted_(wanted),
        // A polygon with corners at this distance lies outside the circle of the wanted radius.
        margin_(wanted / std::cos(kMaxTurn / 2)),
        longest_side_(2 * wanted * std::tan(kMaxTurn / 2)),
        portals_(portals) {
    for (const Location* place : {&start, &end}) {
      if (place->clearance < margin_) cramped_ends_[cramped_count_++] = place;
    }
  }

  void add_edge(EdgeId edge, double from, double to) {
    const AxisPoint first = from == 0 ? axis_.start_of(edge) : axis_.point_at(edge, from);
    const AxisPoint last = to == 1 ? axis_.end_of(edge) : axis_.point_at(edge, to);
    // Where the axis does not branch, one edge begins as the one before it ends.
    if (portals_.empty() || first != last_) portals_.push_back(portal_at(first));
    last_ = last;
    add_rest(edge, from, first, to, last, portal_at(last), kMaxHalvings);
  }

 private:
  static constexpr int kMaxHalvings = 24;

  /// An end nearer to the wall than the margin joins it along a tangent, and not by a side step.
  /// The result depends on the spoke alone, so that a boundary never steps back along one.
  [[nodiscard]] Vec2 eased(Vec2 wall, const AxisPoint& point, Vec2 inset) const {
    for (const Location* end : std::span(cramped_ends_).first(cramped_count_)) {
      if (squared(end->point - wall) >= squared(2 * margin_)) continue;
      const Vec2 spoke = unit(point.center - wall);
      const Vec2 level = wall + spoke * end->clearance;
      const double margin = squared(end->clearance) + squared(level - end->point);
      if (margin < squared(inset - wall)) inset = wall + spoke * std::sqrt(margin);
    }
    return inset;
  }

  [[nodiscard]] Portal portal_at(const AxisPoint& point) const {
    const double fraction = std::min(1.0, margin_ / point.clearance);
    const Portal portal{lerp(point.left, point.center, fraction),
                        lerp(point.right, point.center, fraction)};
    if (cramped_count_ == 0) return portal;
    return {eased(point.left, point, portal.left), eased(point.right, point, portal.right)};
  }

  /// Whether the straight line between two portal ends keeps clear of their corner.
  [[nodiscard]] bool rounds(Vec2 corner, Vec2 a, Vec2 b) const {
    if (squared(b - a) > squared(longest_side_)) return false;
    const double margin = std::min(squared(a - corner), squared(b - corner));
    return margin >= squared(margin_) * (1 - 1e-9) ||
           Segment{a, b}.squared_distance(corner) >=
               std::max(squared(least_), margin * squared(wanted_ / margin_));
  }

  void add_rest(EdgeId edge, double from, const AxisPoint& a, double to, const AxisPoint& b,
                const Portal& next, int halvings) {
    const Portal& last = portals_.back();
    if (halvings == 0 || ((a.left != b.left || rounds(a.left, last.left, next.left)) &&
                          (a.right != b.right || rounds(a.right, last.right, next.right)))) {
      portals_.push_back(next);
      return;
    }
    // Roughly the fraction whose spoke bisects the angle at the corner.
    const double between = from + (to - from) * a.clearance / (a.clearance + b.clearance);
    const AxisPoint middle = axis_.point_at(edge, between);
    add_rest(edge, from, a, between, middle, portal_at(middle), halvings - 1);
    add_rest(edge, between, middle, to, b, next, halvings - 1);
  }

  const MedialAxis& axis_;
  double least_, wanted_, margin_, longest_side_;
  std::array<const Location*, 2> cramped_ends_{};
  std::size_t cramped_count_ = 0;
  std::vector<Portal>& portals_;
  AxisPoint last_;
};

/// The shortest line between a left and a right boundary that arrive point by point.
class Funnel {
 public:
  /// `chain` is scratch for two chains of at most `count` points.
  Funnel(Vec2 start, std::size_t count, double same, Polyline& chain) : same_(same), line_{start} {
    chain.resize(std::max(chain.size(), 2 * count + 1));
    left_ = apex_ = right_ = &chain[count];
    *apex_ = start;
  }

  void add_left(Vec2 point) { add<-1>(point, left_, right_); }
  void add_right(Vec2 point) { add<1>(point, right_, left_); }

  Polyline finish(Vec2 end) && {
    add_left(end);
    while (apex_ != left_) line_.push_back(*--apex_);
    if (line_.size() > 1) line_.pop_back();
    extend(line_, end);
    return std::move(line_);
  }

 private:
  /// Each chain runs from the apex to its tip: the right one upwards in memory.
  template <int kOutwards>
  void add(Vec2 point, Vec2*& tip, const Vec2* other_tip) {
    if (squared(point - *tip) < squared(same_)) return;
    while (tip != apex_ && kOutwards * side(tip[-kOutwards], *tip, point) >= 0) tip -= kOutwards;
    while (tip == apex_ && apex_ != other_tip &&
           kOutwards * side(*apex_, apex_[-kOutwards], point) > 0) {
      tip = apex_ -= kOutwards;
      line_.push_back(*apex_);
    }
    if (squared(point - *tip) >= squared(same_)) *(tip += kOutwards) = point;
  }

  double same_;  ///< Points nearer than this have no direction between them.
  Polyline line_;
  Vec2 *left_, *apex_, *right_;
};

}  // namespace

Polyline pull_taut(const MedialAxis& axis, const Corridor& corridor, const Location& start,
                   const Location& end, double least, double wanted) {
  thread_local std::vector<Portal> portals;
  thread_local Polyline chain;
  portals.clear();
  PortalCutter cutter(axis, start, end, least, wanted, portals);
  for (std::size_t i = 0; i < corridor.edges.size(); ++i) {
    cutter.add_edge(corridor.edges[i], i == 0 ? corridor.first_fraction : 0,
                    i + 1 == corridor.edges.size() ? corridor.last_fraction : 1);
  }

  // An end lies on a spoke, so it may be past the chords nearest to its retraction.
  const double same = axis.step() / 64;
  const auto past = [&](const Portal& portal, Vec2 point, double onwards) {
    const double width = distance(portal.left, portal.right);
    return width < same ? distance(portal.left, point) < same
                        : onwards * side(portal.left, portal.right, point) > -same * width;
  };
  std::span<const Portal> ahead = portals;
  while (!ahead.empty() && past(ahead.front(), start.point, 1)) ahead = ahead.subspan(1);
  while (!ahead.empty() && past(ahead.back(), end.point, -1)) ahead = ahead.first(ahead.size() - 1);

  Funnel funnel(start.point, ahead.size() + 1, same, chain);
  for (const Portal& portal : ahead) {
    funnel.add_left(portal.left);
    funnel.add_right(portal.right);
  }
  return std::move(funnel).finish(end.point);
}

}  // namespace skulk
