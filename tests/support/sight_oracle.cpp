#include "tests/support/sight_oracle.hpp"

#include <algorithm>

namespace skulk::oracle {
namespace {

/// By the winding number, which is odd wherever the even-odd rule holds.
bool winds_oddly(const Ring& ring, Vec2 point) {
  double angle = angle_between(ring.back() - point, ring.front() - point);
  for (std::size_t i = 1; i < ring.size(); ++i) {
    angle += angle_between(ring[i - 1] - point, ring[i] - point);
  }
  return std::lround(angle / radians(360)) % 2 != 0;
}

/// How far from `start`, along a unit vector, its line enters a disc. NaN if it does not.
double entry(Vec2 start, Vec2 way, Vec2 center, double radius) {
  return dot(way, center - start) -
         std::sqrt(squared(radius) - squared(cross(way, center - start)));
}

}  // namespace

BruteSight::BruteSight(const LevelSpec& level, const Features& features, Stance stance)
    : zones_(features.zones) {
  const auto add = [&](const Ring& ring, const Obstacle& pose) {
    const auto at = [&](std::size_t i) {
      return pose.position +
             rotated(ring[i % ring.size()], direction(radians(pose.heading_degrees)));
    };
    for (std::size_t i = 0; i < ring.size(); ++i) edges_.push_back({at(i), at(i + 1)});
  };
  const auto [low, high] = level.bounds;
  add({low, {high.x, low.y}, high, {low.x, high.y}}, {});
  for (const Obstacle& obstacle : level.obstacles) {
    const bool cover = obstacle.kind == ObstacleKind::kLow && stance == Stance::kCrouched;
    if (!cover && obstacle.kind != ObstacleKind::kWall && obstacle.kind != ObstacleKind::kScreen) {
      continue;
    }
    add(obstacle.shape.outline, obstacle);
    for (const Ring& hole : obstacle.shape.holes) add(hole, obstacle);
  }
  for (const Door& door : features.doors) {
    if (door.state != DoorState::kOpen) edges_.push_back({door.from, door.to, door.id});
  }
}

BruteSight::Hit BruteSight::first_hit(Vec2 from, Vec2 to) const {
  Hit hit;
  for (const Edge& edge : edges_) {
    const double slant = cross(to - from, edge.to - edge.from);
    const double share = cross(edge.from - from, edge.to - edge.from) / slant;
    const double along = cross(edge.from - from, to - from) / slant;
    if (share >= 0 && share < hit.share && along >= 0 && along <= 1) hit = {share, &edge};
  }
  return hit;
}

double BruteSight::gain(Vec2 point) const {
  const auto holds = [&](const Ring& ring) { return winds_oddly(ring, point); };
  double product = 1;
  for (const Zone& zone : zones_) {
    if (holds(zone.shape.outline) && std::ranges::none_of(zone.shape.holes, holds)) {
      product *= zone.visibility_factor;
    }
  }
  return product;
}

double BruteSight::visibility(const Observer& observer, Vec2 point) const {
  const Vec2 ray = point - observer.position;
  const double fade = 1 - length(ray) / observer.range;
  const double ahead = dot(ray, direction(radians(observer.heading_degrees)));
  const bool in_cone = observer.fov_degrees == 360 ||
                       ahead >= length(ray) * std::cos(radians(observer.fov_degrees / 2));
  if (fade < 0 || !in_cone || first_hit(observer.position, point).edge != nullptr) return 0;
  return observer.intensity * std::pow(fade, static_cast<int>(observer.falloff));
}

double BruteSight::visibility(const Observer& observer, Vec2 center, double radius) const {
  const Vec2 eye = observer.position;
  if (distance(eye, center) <= radius) return observer.intensity;
  std::vector<Vec2> ways{center - eye};
  for (const double half : {observer.fov_degrees / 2, -observer.fov_degrees / 2}) {
    ways.push_back(direction(radians(observer.heading_degrees + half)));
  }
  for (const Edge& edge : edges_) {
    for (const auto& [end, other] :
         {std::pair(edge.from, edge.to), std::pair(edge.to, edge.from)}) {
      const Vec2 along = unit(other - end);
      ways.push_back(end - eye);
      ways.push_back(end + along * entry(end, along, center, radius) - eye);
    }
  }
  double best = 0;
  for (const Vec2 way : ways) {
    for (const double aside : {-1e-6, 1e-6}) {
      const Vec2 ray = unit(way + left_of(way) * aside);
      const double away = entry(eye, ray, center, radius);
      if (ray != Vec2{} && away > 0) best = std::max(best, visibility(observer, eye + ray * away));
    }
  }
  return best;
}

double BruteSight::total(const std::vector<Observer>& observers, Vec2 point) const {
  double sum = 0;
  for (const Observer& observer : observers) sum += visibility(observer, point);
  return sum * gain(point);
}

}  // namespace skulk::oracle
