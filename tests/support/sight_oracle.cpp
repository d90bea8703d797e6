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

BruteSight::Hit first_among(const std::vector<BruteSight::Edge>& edges, Vec2 from, Vec2 to) {
  BruteSight::Hit hit;
  for (const BruteSight::Edge& edge : edges) {
    const double slant = cross(to - from, edge.to - edge.from);
    const double fraction = cross(edge.from - from, edge.to - edge.from) / slant;
    if (!(fraction >= 0 && fraction < hit.fraction)) continue;
    const double along = cross(edge.from - from, to - from) / slant;
    if (along >= 0 && along <= 1) hit = {fraction, &edge};
  }
  return hit;
}

bool in_cone(const Observer& observer, Vec2 ray) {
  const double ahead = dot(ray, direction(radians(observer.heading_degrees)));
  return observer.fov_degrees == 360 ||
         ahead >= length(ray) * std::cos(radians(observer.fov_degrees / 2));
}

}  // namespace

BruteSight::BruteSight(const LevelSpec& level, const Features& features, Stance stance)
    : zones_(features.zones) {
  const auto add = [&](const Ring& ring, const Obstacle& pose) {
    const auto at = [&](std::size_t i) {
      return pose.position +
             rotated(ring[i % ring.size()], direction(radians(pose.heading_degrees)));
    };
    for (std::size_t i = 0; i < ring.size(); ++i)
      edges_.push_back({at(i), at(i + 1), {}, pose.kind == ObstacleKind::kScreen});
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
  return first_among(edges_, from, to);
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
  if (fade < 0 || !in_cone(observer, ray) || first_hit(observer.position, point).edge != nullptr)
    return 0;
  return observer.intensity * std::pow(fade, static_cast<int>(observer.falloff));
}

bool BruteSight::shows(const Observer& observer, Vec2 ray, Vec2 center, double radius,
                       const std::vector<Edge>& parting) const {
  constexpr int kSamples = 48;
  const Vec2 eye = observer.position;
  const double enters = entry(eye, ray, center, radius);
  const double near = std::max(enters, 0.0);
  double far = std::min(2 * dot(ray, center - eye) - enters, observer.range);
  if (!(near < far) || !in_cone(observer, ray)) return false;
  far *= first_hit(eye, eye + ray * far).fraction;
  for (int i = 0; i <= kSamples && near < far; ++i) {
    const Vec2 point =
        eye + ray * std::lerp(near, far, std::clamp(1.0 * i / kSamples, 1e-4, 1 - 1e-4));
    if (first_among(parting, center, point).edge == nullptr) return true;
  }
  return false;
}

double BruteSight::visibility(const Observer& observer, Vec2 center, double radius) const {
  if (radius == 0) return visibility(observer, center);
  const Vec2 eye = observer.position;
  const double fade = 1 - std::max(distance(eye, center) - radius, 0.0) / observer.range;
  if (fade <= 0) return 0;
  const double seen = observer.intensity * std::pow(fade, static_cast<int>(observer.falloff));
  if (visibility(observer, center) > 0) return seen;

  std::vector<Vec2> ways{center - eye};
  for (const double half : {observer.fov_degrees / 2, -observer.fov_degrees / 2}) {
    ways.push_back(direction(radians(observer.heading_degrees + half)));
  }
  std::vector<Edge> parting;
  const Segment sight_line{eye, center};
  for (const Edge& edge : edges_) {
    const Segment line{edge.from, edge.to};
    for (const Vec2 corner : {edge.from, edge.to}) {
      if (sight_line.squared_distance(corner) < squared(radius)) ways.push_back(corner - eye);
    }
    if (line.squared_distance(center) >= squared(radius)) continue;
    ways.push_back(line.nearest(center) - eye);
    if (!edge.screen) parting.push_back(edge);
  }
  for (int i = 0; i < 128 && !parting.empty(); ++i)
    ways.push_back(center + direction(i * radians(360.0 / 128)) * radius - eye);
  for (const Vec2 way : ways) {
    for (const double aside : {-1e-6, 1e-6}) {
      if (shows(observer, unit(way + left_of(way) * aside), center, radius, parting)) return seen;
    }
  }
  return 0;
}

double BruteSight::total(std::span<const Observer> observers, Vec2 center, double radius) const {
  double sum = 0;
  for (const Observer& observer : observers) sum += visibility(observer, center, radius);
  return sum * gain(center);
}

}  // namespace skulk::oracle
