#include "server/engine/planning/polish.hpp"

#include <algorithm>
#include <optional>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/follow.hpp"
#include "server/engine/planning/measure.hpp"

namespace skulk {
namespace {

constexpr int kCompassPoints = 8;
constexpr double kCellsPolished = 8;  ///< How much of the route is planned again.
constexpr double kLeastGain = 0.01;   ///< As a share of the route's length.
constexpr int kMostMoves = 16;
constexpr double kDearSighting = 0.03;  ///< As a share of the route's cost.
constexpr double kLaneHair = 0.05;      ///< In cells: how far outside a view its edge is walked.

Vec2 compass(int point) { return direction(radians(360) * point / kCompassPoints); }

double exact_cost(const Scene& scene, const CostField& field, double lookahead,
                  std::span<const Vec2> route) {
  Path path{.points = follow(route, field, lookahead)};
  measure(scene, field.traveller().stealth_weight, path);
  return path.cost;
}

/// About what a cell's depth of the light at `end` costs, if there is a darker place that near.
double possible_gain(const VisibilityMap& map, const CostField& field, Vec2 end) {
  if (light_at(map, end) == 0) return 0;
  double darkest = kInfinity;
  double brightest = 0;
  for (int i = 0; i < kCompassPoints; ++i) {
    const double light = light_at(map, end + compass(i) * (2 * field.cell()));
    darkest = std::min(darkest, light);
    brightest = std::max(brightest, light);
  }
  return field.traveller().stealth_weight * (brightest - darkest) * field.cell();
}

/// Replaces the route's last cells by two legs, whose joint a compass search places.
void polish_last_end(const Scene& scene, const CostField& field, double lookahead,
                     Polyline& route) {
  const Vec2 end = route.back();
  std::size_t first = route.size() - 2;
  while (first > 0 && distance(route[first], end) < kCellsPolished * field.cell()) --first;
  const auto cost_by = [&](Vec2 joint) {
    const bool fits = field.clear(route[first], joint) && field.clear(joint, end);
    return fits ? exact_cost(scene, field, lookahead, Polyline{route[first], joint, end})
                : kInfinity;
  };

  Vec2 best = end;
  double least = kInfinity;
  double stride = field.cell();
  for (int move = 0; move < kMostMoves && stride > field.cell() / 20; ++move) {
    const Vec2 center = best;
    for (int i = 0; i < kCompassPoints; ++i) {
      const Vec2 joint = center + compass(i) * stride;
      if (const double cost = cost_by(joint); cost < least) {
        least = cost;
        best = joint;
      }
    }
    if (best == center) stride /= 2;
  }
  if (least >= exact_cost(scene, field, lookahead, std::span(route).subspan(first))) return;
  route.resize(first + 1);
  route.insert(route.end(), {best, end});
}

/// A line whose places are found by their distance along it.
class MarkedLine {
 public:
  explicit MarkedLine(const Polyline& points) : points_(points), marks_(points.size()) {
    for (std::size_t i = 1; i < points.size(); ++i) {
      marks_[i] = marks_[i - 1] + distance(points[i - 1], points[i]);
    }
  }

  [[nodiscard]] const Polyline& points() const { return points_; }

  [[nodiscard]] Vec2 at(double along) const {
    const std::size_t next =
        std::ranges::upper_bound(marks_, std::max(along, 0.0)) - marks_.begin();
    if (next == marks_.size()) return points_.back();
    const double share = (along - marks_[next - 1]) / (marks_[next] - marks_[next - 1]);
    return lerp(points_[next - 1], points_[next], std::max(share, 0.0));
  }

 private:
  const Polyline& points_;
  std::vector<double> marks_;
};

/// The route with a seen stretch moved just outside the view, if that stretch keeps within `reach`
/// of one edge. Every edge but the range's is a ray from the eye. `hand` is 1 for left, or -1.
std::optional<Polyline> beside_view(const CostField& field, const View& view,
                                    const MarkedLine& line, const Sighting& seen, double reach,
                                    double hand) {
  const Vec2 middle = line.at((seen.from_distance + seen.to_distance) / 2);
  const Segment across{middle, middle + left_of(unit(middle - view.eye())) * (hand * reach)};
  thread_local std::vector<Stretch> lit;
  view.find_seen(across, lit);
  if (lit.empty() || lit.front().to == 1) return std::nullopt;
  const Vec2 edge = unit(lerp(across.from, across.to, lit.front().to) - view.eye());

  const Polyline& route = line.points();
  Polyline moved = first_part(route, seen.from_distance - reach);
  for (const Vec2 end : {line.at(seen.from_distance), line.at(seen.to_distance)}) {
    const Vec2 point = view.eye() + edge * dot(edge, end - view.eye()) +
                       left_of(edge) * (hand * kLaneHair * field.cell());
    if (distance(point, end) > reach || !field.clear(moved.back(), point)) return std::nullopt;
    moved.push_back(point);
  }
  const Polyline rest =
      first_part(Polyline(route.rbegin(), route.rend()), length(route) - seen.to_distance - reach);
  if (!field.clear(moved.back(), rest.back())) return std::nullopt;
  extend_backwards(moved, rest);
  return moved;
}

}  // namespace

void polish_lanes(const Scene& scene, const CostField& field, double lookahead, Polyline& route) {
  const double weight = field.traveller().stealth_weight;
  if (field.wants_room() || weight == 0) return;
  Path rough{.points = route};
  measure(scene, weight, rough);
  const Views& views = scene.lighting.views();
  const double reach = scene.graph.spacing() / 2;
  std::optional<MarkedLine> line;
  std::optional<double> least;
  for (const Sighting& seen : rough.sightings) {
    if (weight * seen.exposure < kDearSighting * rough.cost ||
        seen.to_distance - seen.from_distance < 2 * reach) {
      continue;
    }
    if (!line) line.emplace(rough.points);
    const View& view = *views[index_of(views, seen.observer_id)];
    for (const double hand : {1, -1}) {
      auto moved = beside_view(field, view, *line, seen, reach, hand);
      if (!moved) continue;
      if (!least) least = exact_cost(scene, field, lookahead, route);
      if (const double cost = exact_cost(scene, field, lookahead, *moved); cost < *least) {
        least = cost;
        route = std::move(*moved);
      }
    }
  }
}

void polish_ends(const Scene& scene, const CostField& field, double lookahead, Polyline& route) {
  if (field.wants_room() || route.size() < 2) return;
  for (int end = 0; end < 2; ++end) {
    if (possible_gain(scene.lighting.map(), field, route.back()) > kLeastGain * length(route)) {
      polish_last_end(scene, field, lookahead, route);
    }
    std::ranges::reverse(route);
  }
}

}  // namespace skulk
