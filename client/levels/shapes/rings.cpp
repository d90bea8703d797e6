#include "client/levels/shapes/rings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "client/levels/bad_input.hpp"
#include "client/levels/shapes/box_index.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::levels {
namespace {

/// A side in a mesh of triangles touches about 10 others.
constexpr std::size_t kContactsPerSide = 32;

std::pair<double, double> sort_key(Vec2 point) { return {point.x, point.y}; }

class Welder {
 public:
  Welder(const std::vector<Ring>& rings, double tolerance) : tolerance_(tolerance) {
    for (const Ring& ring : rings) points_.insert(points_.end(), ring.begin(), ring.end());
    std::ranges::sort(points_, {}, sort_key);
    points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
    for (const Vec2 point : points_) index_.add({point, point});

    leaders_.assign(points_.size(), points_.size());
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (leaders_[i] < i) continue;
      for (const std::size_t other : near({points_[i], points_[i]})) {
        leaders_[other] = std::min(leaders_[other], i);
      }
    }
  }

  [[nodiscard]] Ring welded(Ring ring) const {
    for (Vec2& point : ring) {
      const auto found = std::ranges::lower_bound(points_, sort_key(point), {}, sort_key);
      point = points_[leaders_[found - points_.begin()]];
    }
    Ring joined;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Segment edge = edge_of(ring, i);
      if (edge.from == edge.to) continue;
      joined.push_back(edge.from);
      const Ring along = points_along(edge);
      joined.insert(joined.end(), along.begin(), along.end());
    }
    return joined;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> near(const Segment& line) const {
    std::vector<std::size_t> found = index_.meeting(box_round(line).grown(tolerance_));
    std::erase_if(found, [&](std::size_t i) {
      return line.squared_distance(points_[i]) > squared(tolerance_);
    });
    return found;
  }

  /// The welded points that lie on an edge, in order and without the edge's ends.
  [[nodiscard]] Ring points_along(const Segment& edge) const {
    Ring along;
    for (const std::size_t i : near(edge)) {
      if (leaders_[i] == i && points_[i] != edge.from && points_[i] != edge.to) {
        along.push_back(points_[i]);
      }
    }
    std::ranges::sort(along, {}, [&](Vec2 point) { return edge.nearest_fraction(point); });
    return along;
  }

  double tolerance_;
  std::vector<Vec2> points_;  ///< Distinct, and sorted.
  BoxIndex index_;
  std::vector<std::size_t> leaders_;  ///< For each point, the index of the point that replaces it.
};

}  // namespace

double signed_area(const Ring& ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) twice += side(ring[0], ring[i - 1], ring[i]);
  return twice / 2;
}

Box box_round(std::span<const Ring> rings) {
  Box box;
  for (const Ring& ring : rings) {
    for (const Vec2 point : ring) box.add(point);
  }
  return box;
}

Box box_round(const Segment& line) { return Box::around(std::array{line.from, line.to}); }

Ring ring_round(const Box& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

void check_intersection_limits(std::span<const Ring> rings) {
  IntersectionCounter counter;
  IntersectionCounts most = limits::kIntersections;
  for (const Ring& ring : rings) {
    counter.add(ring);
    most.touches += kContactsPerSide * ring.size();
    most.close_pairs += kContactsPerSide * ring.size();
  }
  counter.check(most, "");
}

void weld(std::vector<Ring>& rings, double tolerance) {
  check_intersection_limits(rings);
  const Welder welder(rings, tolerance);
  std::size_t added = 0;
  for (Ring& ring : rings) {
    const std::size_t given = ring.size();
    ring = welder.welded(std::move(ring));
    added += std::max(ring.size(), given) - given;
    if (added > limits::kObstaclePoints) {
      throw BadInput(fmt::format("more corners lie on other sides than the limit of {}",
                                 limits::kObstaclePoints));
    }
  }
}

std::vector<SharedEdge> shared_edges(std::span<const Ring> rings) {
  using End = std::pair<double, double>;
  std::map<std::pair<End, End>, EdgeUse> first_uses;
  std::vector<SharedEdge> shared;
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    for (std::size_t edge = 0; edge < rings[ring].size(); ++edge) {
      const Segment line = edge_of(rings[ring], edge);
      const EdgeUse use{ring, edge};
      const std::pair<End, End> ends = std::minmax({sort_key(line.from), sort_key(line.to)});
      const EdgeUse first = first_uses.try_emplace(ends, use).first->second;
      if (first.ring != ring && line.from != line.to) shared.push_back({line, first, use});
    }
  }
  return shared;
}

}  // namespace skulk::levels
