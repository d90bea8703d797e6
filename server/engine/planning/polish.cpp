#include "server/engine/planning/polish.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/follow.hpp"
#include "server/engine/planning/measure.hpp"

namespace skulk {
namespace {

constexpr int kCompassPoints = 8;
constexpr double kCellsPolished = 8;  ///< How much of the route is planned again.
constexpr double kLeastGain = 0.01;   ///< As a share of the route's length.
constexpr int kMostMoves = 16;

Vec2 compass(int point) { return direction(radians(360) * point / kCompassPoints); }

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
  const auto exact_cost = [&](std::span<const Vec2> rough) {
    Path path{.points = follow(rough, field, lookahead)};
    measure(scene, field.traveller().stealth_weight, path);
    return path.cost;
  };
  const Vec2 end = route.back();
  std::size_t first = route.size() - 2;
  while (first > 0 && distance(route[first], end) < kCellsPolished * field.cell()) --first;
  const auto cost_by = [&](Vec2 joint) {
    const bool fits = field.clear(route[first], joint) && field.clear(joint, end);
    return fits ? exact_cost(Polyline{route[first], joint, end}) : kInfinity;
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
  if (least >= exact_cost(std::span(route).subspan(first))) return;
  route.resize(first + 1);
  route.insert(route.end(), {best, end});
}

}  // namespace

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
