#include "server/engine/visibility/near_views.hpp"

#include <algorithm>

#include "server/engine/visibility/fading.hpp"

namespace skulk {

namespace {

/// A stretch of each move of a batch. Below, `origin` is that of the batch, relative to the eye.
struct Stretches {
  static constexpr int kSize = MoveBatch::kSize;
  static constexpr float kTiny = 1e-30F;

  Stretches() { to.fill(1); }

  /// The origin lies `depth` to the left of a line with this direction.
  void keep_left_of(const MoveBatch& moves, Vec2 along, double depth) {
    const auto x = static_cast<float>(along.x);
    const auto y = static_cast<float>(along.y);
#pragma omp simd
    for (int i = 0; i < kSize; ++i) {
      const float first = static_cast<float>(depth) + x * moves.y[i] - y * moves.x[i];
      const float rise = x * moves.dy[i] - y * moves.dx[i];
      const float crossing = std::min(std::max(-first / (rise == 0 ? kTiny : rise), 0.0F), 1.0F);
      from[i] = rise >= 0 ? crossing : 0;
      to[i] = rise >= 0 ? 1 : crossing;
    }
  }

  void keep_within(const MoveBatch& moves, Vec2 origin, double reach) {
    const auto x = static_cast<float>(origin.x);
    const auto y = static_cast<float>(origin.y);
    const auto beyond = static_cast<float>(squared(origin) - squared(reach));
#pragma omp simd
    for (int i = 0; i < kSize; ++i) {
      const float size = moves.length[i] * moves.length[i] + kTiny;
      const float middle =
          -((x + moves.x[i]) * moves.dx[i] + (y + moves.y[i]) * moves.dy[i]) / size;
      const float outside =
          beyond + moves.x[i] * (2 * x + moves.x[i]) + moves.y[i] * (2 * y + moves.y[i]);
      const float half = std::sqrt(std::max(middle * middle - outside / size, 0.0F));
      from[i] = std::min(std::max(middle - half, 0.0F), 1.0F);
      to[i] = std::min(std::max(middle + half, 0.0F), 1.0F);
    }
  }

  /// From the same two samples as rough_exposure_along.
  void add_exposures(const MoveBatch& moves, Vec2 origin, const Observer& observer, double radius,
                     MoveBatch::Floats& sums) const {
    const auto intensity = static_cast<float>(observer.intensity);
    if (observer.falloff == Falloff::kNone) {
#pragma omp simd
      for (int i = 0; i < kSize; ++i) sums[i] += intensity * moves.length[i] * (to[i] - from[i]);
      return;
    }
    const auto x = static_cast<float>(origin.x);
    const auto y = static_cast<float>(origin.y);
    const auto scale = static_cast<float>(1 / observer.range);
    const auto limit = static_cast<float>(1 + radius / observer.range);
    const bool quadratic = observer.falloff == Falloff::kQuadratic;
#pragma omp simd
    for (int i = 0; i < kSize; ++i) {
      const auto fade = [&](float share) {
        const float ray_x = x + moves.x[i] + moves.dx[i] * share;
        const float ray_y = y + moves.y[i] + moves.dy[i] * share;
        const float left = std::min(
            std::max(limit - std::sqrt(ray_x * ray_x + ray_y * ray_y) * scale, 0.0F), 1.0F);
        return quadratic ? left * left : left;
      };
      const float span = to[i] - from[i];
      const float inset = static_cast<float>(kGaussPoint) * span;
      sums[i] +=
          intensity * moves.length[i] * span * (fade(from[i] + inset) + fade(to[i] - inset)) / 2;
    }
  }

  MoveBatch::Floats from{}, to;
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

// Sight that fades out has no jump at its range, so there its border does not matter.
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
  if (entry.edge_count > 1 || (entry.arc_count > 0 && !fades)) return Shape::kConnected;
  const OpenEdge& edge = edges_[entry.first_edge];
  const auto [first, last] = std::minmax({edge.local(a).x, edge.local(b).x});
  const auto fades_at = [&](Vec2 end) {
    return fades && squared(end) > squared(0.999 * observer.range);
  };
  const bool across = edge.length > 0 && (first > reach || fades_at(edge.from)) &&
                      (last < edge.length - reach || fades_at(edge.to()));
  return across ? Shape::kHalfPlane : Shape::kConnected;
}

double NearViews::least_range() const {
  double least = kInfinity;
  for (const Entry& entry : entries_) least = std::min(least, entry.view->observer().range);
  return least;
}

double NearViews::exposure_to(const Entry& entry, Vec2 a, Vec2 b, double size) const {
  thread_local std::vector<Stretch> seen;
  const View& view = *entry.view;
  const Segment ray{a - view.eye(), b - view.eye()};
  const auto along = [&](Stretch stretch) {
    return rough_exposure_along(view.observer(), ray, size, stretch, disc_.radius);
  };
  if (entry.shape == Shape::kWhole) return along({0, 1});
  if (within_reach(ray.from, ray.to, view.observer().range + disc_.radius).empty()) return 0;
  if (entry.shape == Shape::kAny && disc_.occluders != nullptr) {
    body_view(entry).find_seen({a, b}, seen);
  } else {
    body_view(entry).find_seen_unparted({a, b}, seen);
  }
  double sum = 0;
  for (const Stretch stretch : seen) sum += along(stretch);
  return sum;
}

double NearViews::exposure(Vec2 a, Vec2 b) const {
  const double size = distance(a, b);
  double sum = 0;
  const Box box = box_of({a, b});
  for (const Entry& entry : entries_) {
    if (entry.box.meets(box)) sum += exposure_to(entry, a, b, size);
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
  MoveBatch::Floats sums{};
  for (const Entry& entry : entries_) {
    if (entry.shape >= Shape::kConnected) continue;
    const Observer& observer = entry.view->observer();
    const Vec2 origin = moves.origin - entry.view->eye();
    Stretches seen;
    if (entry.shape == Shape::kHalfPlane) {
      const OpenEdge& edge = edges_[entry.first_edge];
      seen.keep_left_of(moves, edge.along, edge.local(origin).y + disc_.radius);
    } else if (entry.shape == Shape::kDisc) {
      seen.keep_within(moves, origin, observer.range + disc_.radius);
    }
    seen.add_exposures(moves, origin, observer, disc_.radius, sums);
  }
  return sums;
}

}  // namespace skulk
