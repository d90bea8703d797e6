#include "server/engine/tactics/corners.hpp"

#include "server/engine/path/search/lanes.hpp"

namespace skulk::tactics {
namespace {

/// The boundary lines that a body's centre must not cross, limited to a box.
class Bounds {
 public:
  /// Lines keep `margin` from what they bound, and stray up to `slack` further round a curve.
  Bounds(const Box& box, double margin, double slack) : box_(box), margin_(margin), slack_(slack) {}

  [[nodiscard]] const std::vector<Segment>& lines() const { return lines_; }

  /// Adds lines on the right of a segment, and round its ends.
  void add_side(Vec2 from, Vec2 to, double offset) {
    offset += margin_;
    if (from == to || !box_of({from, to}).grown(1.1 * offset).meets(box_)) return;
    const Vec2 ahead = unit(to - from) * offset;
    const Vec2 aside = -left_of(ahead);
    constexpr double kCut = std::numbers::sqrt2 - 1;  // Half the side of an octagon of inradius 1.
    const std::array outline{from - ahead - aside * kCut, from - ahead + aside * kCut,
                             from + aside - ahead * kCut, to + aside + ahead * kCut,
                             to + ahead + aside * kCut,   to + ahead - aside * kCut};
    for (std::size_t i = 1; i < outline.size(); ++i) add({outline[i - 1], outline[i]});
  }

  /// Adds an arc, anticlockwise from the direction `first`. The lines stay outside the arc if
  /// `outside`, and otherwise inside.
  void add_arc(Vec2 center, double radius, Vec2 first, double angle, bool outside) {
    constexpr double kMostSteps = 512;
    radius += outside ? margin_ : -margin_;
    if (radius <= 0 || squared(box_.nearest(center) - center) > squared(radius + 2 * slack_))
      return;
    const double longest = std::min(std::sqrt(8 * slack_ / radius), radians(30));
    const int steps = static_cast<int>(std::min(angle / longest, kMostSteps)) + 1;
    const Vec2 turn = direction(angle / steps);
    Vec2 spoke = first * (outside ? radius / std::cos(angle / steps / 2) : radius);
    for (int i = 0; i < steps; ++i) {
      const Vec2 from = center + spoke;
      spoke = rotated(spoke, turn);
      add({from, center + spoke});
    }
  }

  void add_outside(const View& view, double radius) {
    if (!view.box().grown(2 * radius + margin_).meets(box_) || view.observer().intensity == 0)
      return;
    for (const OpenEdge& edge : view.border().edges) {
      add_side(view.eye() + edge.from, view.eye() + edge.to(), radius);
    }
    for (const OpenArc& arc : view.border().arcs) {
      add_arc(view.eye(), view.observer().range + radius, arc.right,
              angle_between(arc.right, arc.left), true);
    }
  }

  void add(const Segment& line) {
    if (box_of(line).meets(box_)) lines_.push_back(line);
  }

 private:
  Box box_;
  double margin_, slack_;
  std::vector<Segment> lines_;
};

void add_limits(const SpotLimits& limits, double radius, Bounds& bounds) {
  constexpr double kTurn = 2 * std::numbers::pi;
  constexpr double kGraze = 4e-4;  // Radians by which a line of sight clears a corner.
  for (const auto& view : limits.threats) bounds.add_outside(*view, radius);
  if (limits.target == nullptr) return;
  const Vec2 eye = limits.target->eye();
  if (limits.min_range > 0) bounds.add_arc(eye, limits.min_range, {1, 0}, kTurn, true);
  if (limits.max_range < kInfinity) bounds.add_arc(eye, limits.max_range, {1, 0}, kTurn, false);
  for (const OpenEdge& edge : limits.target->border().edges) {
    const auto inside = [&](Vec2 end) {
      return eye + end + left_of(edge.along) * (kGraze * length(end));
    };
    bounds.add({inside(edge.from), inside(edge.to())});
  }
}

}  // namespace

void append_corners(const QueryContext& context, const Body& body, const SpotLimits& limits,
                    const Box& box, std::vector<Vec2>& corners) {
  const double radius = context.disc.radius;
  const double margin = 2 * safety_margin(context);
  Bounds bounds(box, margin, std::max(body.radius / 16, margin));
  add_limits(limits, radius, bounds);
  const double pitch = box.longer_side() / 8;
  for (const Segment& line : bounds.lines()) {
    const double size = distance(line.from, line.to);
    const double middle = line.nearest_fraction(lerp(box.min, box.max, 0.5)) * size;
    for (int i = -6; i <= 6; ++i) {
      const double along = middle + i * pitch;
      if (along < 0 || along > size || size == 0) continue;
      const Vec2 point = lerp(line.from, line.to, along / size);
      if (box.contains(point)) corners.push_back(point);
    }
  }

  for (const auto& view : context.visibility_field.views()) bounds.add_outside(*view, radius);
  const Overlay& overlay = context.nav.overlay();
  Overlay::Lines edges;
  overlay.find_lines(box.grown(2 * radius + margin), edges);
  for (const Overlay::Line* edge : edges) {
    if (edge->is_door || overlay.zones()[edge->owner].visibility_factor > 0) continue;
    bounds.add_side(edge->segment.from, edge->segment.to, radius);
    bounds.add_side(edge->segment.to, edge->segment.from, radius);
  }
  const std::size_t of_sight = bounds.lines().size();
  if (of_sight == 0) return;

  const Vec2 middle = lerp(box.min, box.max, 0.5);
  Walls walls;
  context.corridors.walls().gather(middle, middle, body.radius + margin, length(box.size()) / 2,
                                   walls);
  for (const Segment& wall : walls) bounds.add_side(wall.to, wall.from, body.radius);
  for (const Overlay::Line* barrier : context.nav.barriers(box.grown(2 * body.radius))) {
    bounds.add_side(barrier->segment.from, barrier->segment.to, body.radius);
    bounds.add_side(barrier->segment.to, barrier->segment.from, body.radius);
  }

  const std::vector<Segment>& lines = bounds.lines();
  for (std::size_t i = 0; i < of_sight; ++i) {
    const auto [a, b] = lines[i];
    for (const Segment& other : std::span(lines).subspan(i + 1)) {
      if (!lines[i].crosses(other)) continue;
      const double before = side(other.from, other.to, a);
      const Vec2 point = lerp(a, b, before / (before - side(other.from, other.to, b)));
      if (box.contains(point)) corners.push_back(point);
    }
  }
}

}  // namespace skulk::tactics
