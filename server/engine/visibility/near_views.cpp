#include "server/engine/visibility/near_views.hpp"

#include <algorithm>
#include <bit>

#include "server/engine/visibility/fading.hpp"

namespace skulk {

namespace {

using Floats4 = float __attribute__((vector_size(16)));

Floats4 lesser(Floats4 a, Floats4 b) { return a < b ? a : b; }
Floats4 greater(Floats4 a, Floats4 b) { return a > b ? a : b; }
Floats4 within_unit(Floats4 a) { return lesser(greater(a, Floats4{}), Floats4{} + 1); }
Floats4 root(Floats4 a) {
  return Floats4{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}

/// Half of a batch.
struct FourMoves {
  Floats4 x, y, dx, dy, length;
};

/// An interval of each of four moves.
class Intervals {
 public:
  /// `origin` is the batch's origin, relative to the eye.
  Intervals(const FourMoves& moves, Vec2 origin) : moves_(moves), origin_(origin) {}

  /// Clips to the left of a line with direction `along`. The origin lies `depth` left of the line.
  void keep_left_of(Vec2 along, double depth) {
    const auto x = static_cast<float>(along.x);
    const auto y = static_cast<float>(along.y);
    const Floats4 first = static_cast<float>(depth) + x * moves_.y - y * moves_.x;
    const Floats4 rise = x * moves_.dy - y * moves_.dx;
    const Floats4 crossing = within_unit(-first / (rise == 0 ? kTiny : rise));
    from_ = rise >= 0 ? greater(from_, crossing) : from_;
    to_ = greater(rise >= 0 ? to_ : lesser(to_, crossing), from_);
  }

  /// Adds the parts within `reach` of the eye. The union of that disc and the shape must be convex.
  void add_disc(double reach) {
    const auto x = static_cast<float>(origin_.x);
    const auto y = static_cast<float>(origin_.y);
    const Floats4 size = moves_.length * moves_.length + kTiny;
    const Floats4 middle = -((x + moves_.x) * moves_.dx + (y + moves_.y) * moves_.dy) / size;
    const Floats4 outside = static_cast<float>(squared(origin_) - squared(reach)) +
                            moves_.x * (2 * x + moves_.x) + moves_.y * (2 * y + moves_.y);
    const Floats4 half = root(greater(middle * middle - outside / size, Floats4{}));
    const Floats4 enters = within_unit(middle - half);
    const Floats4 leaves = within_unit(middle + half);
    const auto was_empty = from_ >= to_;
    from_ = was_empty ? enters : enters < leaves ? lesser(from_, enters) : from_;
    to_ = was_empty ? leaves : enters < leaves ? greater(to_, leaves) : to_;
  }

  void keep_within(double reach) {
    to_ = from_;
    add_disc(reach);
  }

  /// Clips to the parts within `radius` of a cone of less than half a turn, whose sides run from
  /// the eye along `right` and `left`.
  void keep_near_cone(Vec2 right, Vec2 left, double radius) {
    const Vec2 axis = unit(right + left);
    keep_left_of(right, cross(right, origin_) + radius);
    keep_left_of(-left, cross(origin_, left) + radius);
    keep_left_of(-left_of(axis), dot(axis, origin_) + radius * cross(right, axis));
    add_disc(radius);
  }

  /// Uses the same two samples as rough_exposure_along().
  [[nodiscard]] Floats4 exposures(const Observer& observer, double radius) const {
    const Floats4 span = to_ - from_;
    const Floats4 unfaded = static_cast<float>(observer.intensity) * moves_.length * span;
    if (observer.falloff == Falloff::kNone) return unfaded;
    const auto scale = static_cast<float>(1 / observer.range);
    const auto limit = 1 + static_cast<float>(radius) * scale;
    const auto fade = [&](Floats4 fraction) {
      const Floats4 x = static_cast<float>(origin_.x) + moves_.x + moves_.dx * fraction;
      const Floats4 y = static_cast<float>(origin_.y) + moves_.y + moves_.dy * fraction;
      const Floats4 left = within_unit(limit - root(x * x + y * y) * scale);
      return observer.falloff == Falloff::kQuadratic ? left * left : left;
    };
    const Floats4 inset = static_cast<float>(kGaussPoint) * span;
    return unfaded * (fade(from_ + inset) + fade(to_ - inset)) * 0.5F;
  }

 private:
  static constexpr float kTiny = 1e-30F;

  const FourMoves& moves_;
  Vec2 origin_;
  Floats4 from_{};
  Floats4 to_ = from_ + 1;
};

}  // namespace

NearViews::Entry NearViews::take_border(const View& view, std::span<const OpenEdge> edges,
                                        std::span<const OpenArc> arcs, const Segment& line,
                                        double reach) {
  Entry entry{.view = &view,
              .box = view.box().grown(disc_.radius),
              .first_edge = static_cast<std::uint32_t>(edges_.size()),
              .first_arc = static_cast<std::uint32_t>(arcs_.size())};
  const Vec2 a = line.from - view.eye();
  const Vec2 b = line.to - view.eye();
  for (const OpenEdge& edge : edges) {
    if (edge.may_be_near(a, b, reach + disc_.radius)) edges_.push_back(edge);
  }
  const double inner = view.observer().range - reach;
  if (inner < 0 || std::max(squared(a), squared(b)) > squared(inner)) {
    for (const OpenArc& arc : arcs) {
      if (std::max(cross(arc.right, a), cross(arc.right, b)) > -reach - disc_.radius &&
          std::max(cross(a, arc.left), cross(b, arc.left)) > -reach - disc_.radius) {
        arcs_.push_back(arc);
      }
    }
  }
  entry.edge_count = edges_.size() - entry.first_edge;
  entry.arc_count = arcs_.size() - entry.first_arc;
  return entry;
}

void NearViews::gather(const Views& views, const SightDisc& disc, const Box& box) {
  disc_ = disc;
  all_simple_ = false;
  entries_.clear();
  edges_.clear();
  arcs_.clear();
  const Box near = box.grown(disc.radius);
  const Vec2 middle = lerp(box.min, box.max, 0.5);
  const double reach = length(box.size()) / 2;
  for (const auto& view : views) {
    if (!view->box().meets(near) || view->observer().intensity == 0) continue;
    entries_.push_back(
        take_border(*view, view->border().edges, view->border().arcs, {middle, middle}, reach));
  }
}

void NearViews::narrow(const NearViews& wider, const Segment& line, double reach) {
  if (&wider == this) {
    if (all_simple_) return;
    thread_local NearViews before;
    std::swap(before, *this);
    return narrow(before, line, reach);
  }
  disc_ = wider.disc_;
  all_simple_ = true;
  entries_.clear();
  edges_.clear();
  arcs_.clear();
  const Box region = box_of(line).grown(reach);
  // Sight also changes where a body goes through a shut door.
  const bool connected =
      disc_.occluders == nullptr || !disc_.occluders->passable_in(region.grown(disc_.radius));
  for (const Entry& old : wider.entries_) {
    const View& view = *old.view;
    if (!old.box.meets(region) ||
        line.squared_distance(view.eye()) > squared(view.observer().range + disc_.radius + reach)) {
      continue;
    }
    Entry entry =
        take_border(view, std::span(wider.edges_).subspan(old.first_edge, old.edge_count),
                    std::span(wider.arcs_).subspan(old.first_arc, old.arc_count), line, reach);
    if (old.shape == Shape::kWhole) {
      entry.shape = Shape::kWhole;
    } else if (connected && entry.edge_count + entry.arc_count == 0) {
      if (!view.sees(line.from)) continue;
      entry.shape = Shape::kWhole;
    } else if (connected) {
      entry.shape = shape_of(entry, line, reach);
    }
    all_simple_ = all_simple_ && entry.shape < Shape::kConnected;
    entries_.push_back(entry);
  }
}

// Visibility with falloff is continuous at the range limit, so that part of the border is ignored.
NearViews::Shape NearViews::shape_of(const Entry& entry, const Segment& line, double reach) const {
  const Observer& observer = entry.view->observer();
  const bool fades = observer.falloff != Falloff::kNone;
  const Vec2 a = line.from - entry.view->eye();
  const Vec2 b = line.to - entry.view->eye();
  if (disc_.occluders != nullptr && disc_.occluders->has_walls()) return Shape::kAny;
  if (entry.edge_count == 0) {
    const auto arcs = std::span(arcs_).subspan(entry.first_arc, entry.arc_count);
    const bool spanned =
        std::ranges::any_of(arcs, [&](const OpenArc& arc) { return arc.spans(a); });
    return !spanned ? Shape::kConnected : fades ? Shape::kWhole : Shape::kDisc;
  }
  if (entry.edge_count > 2 || (entry.arc_count > 0 && !fades)) return Shape::kConnected;
  const auto fades_at = [&](Vec2 end) {
    return fades && squared(end) > squared(0.999 * observer.range);
  };
  const auto starts_outside = [&](const OpenEdge& edge) {
    return std::min(edge.local(a).x, edge.local(b).x) > reach || fades_at(edge.from);
  };
  const auto ends_outside = [&](const OpenEdge& edge) {
    return std::max(edge.local(a).x, edge.local(b).x) < edge.length - reach || fades_at(edge.to());
  };
  const OpenEdge& first = edges_[entry.first_edge];
  if (first.length == 0 || !ends_outside(first)) return Shape::kConnected;
  if (entry.edge_count == 1) return starts_outside(first) ? Shape::kHalfPlane : Shape::kConnected;

  // A border begins at the eye, and comes back to it.
  const OpenEdge& last = edges_[entry.first_edge + 1];
  const bool at_eye = first.from == Vec2{} && squared(last.to()) < squared(entry.view->step());
  return at_eye && cross(last.along, first.along) > 0.01 && starts_outside(last)
             ? Shape::kCone
             : Shape::kConnected;
}

double NearViews::least_range() const {
  double least = kInfinity;
  for (const Entry& entry : entries_) least = std::min(least, entry.view->observer().range);
  return least;
}

double NearViews::exposure_to(const Entry& entry, Vec2 a, Vec2 b, double size) const {
  thread_local std::vector<Interval> seen;
  const View& view = *entry.view;
  const Segment ray{a - view.eye(), b - view.eye()};
  const auto along = [&](Interval interval) {
    return rough_exposure_along(view.observer(), ray, size, interval, disc_.radius);
  };
  if (entry.shape == Shape::kWhole) return along({0, 1});
  if (within_reach(ray.from, ray.to, view.observer().range + disc_.radius).empty()) return 0;
  if (entry.shape == Shape::kAny && disc_.occluders != nullptr) {
    body_view(entry).find_seen({a, b}, seen);
  } else {
    body_view(entry).find_seen_unparted({a, b}, seen);
  }
  double sum = 0;
  for (const Interval interval : seen) sum += along(interval);
  return sum;
}

double NearViews::exposure(Vec2 a, Vec2 b) const {
  const double size = distance(a, b);
  double sum = 0;
  const Box box = box_of({a, b});
  for (const Entry& entry : entries_) {
    if (entry.box.meets(box) && entry.view->cone().may_meet({a, b}, disc_.radius))
      sum += exposure_to(entry, a, b, size);
  }
  return sum;
}

double NearViews::other_exposure(Vec2 a, Vec2 b) const {
  const double size = distance(a, b);
  double sum = 0;
  for (const Entry& entry : entries_) {
    if (entry.shape >= Shape::kConnected) sum += exposure_to(entry, a, b, size);
  }
  return sum;
}

MoveBatch::Floats NearViews::simple_exposures(const MoveBatch& moves) const {
  using Halves = std::array<Floats4, 2>;
  std::array<FourMoves, 2> fours;
  for (std::size_t half = 0; half < 2; ++half) {
    const auto of = [&](const MoveBatch::Floats& all) { return std::bit_cast<Halves>(all)[half]; };
    fours[half] = {of(moves.x), of(moves.y), of(moves.dx), of(moves.dy), of(moves.length)};
  }
  Halves sums{};
  for (const Entry& entry : entries_) {
    if (entry.shape >= Shape::kConnected) continue;
    const Observer& observer = entry.view->observer();
    const Vec2 origin = moves.origin - entry.view->eye();
    const OpenEdge* edges = edges_.data() + entry.first_edge;
    for (std::size_t half = 0; half < 2; ++half) {
      Intervals seen(fours[half], origin);
      if (entry.shape == Shape::kHalfPlane) {
        seen.keep_left_of(edges[0].along, edges[0].local(origin).y + disc_.radius);
      } else if (entry.shape == Shape::kCone) {
        seen.keep_near_cone(edges[0].along, -edges[1].along, disc_.radius);
      } else if (entry.shape == Shape::kDisc) {
        seen.keep_within(observer.range + disc_.radius);
      }
      sums[half] += seen.exposures(observer, disc_.radius);
    }
  }
  return std::bit_cast<MoveBatch::Floats>(sums);
}

}  // namespace skulk
