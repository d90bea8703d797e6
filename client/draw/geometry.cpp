#include "client/draw/geometry.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/geometry/ring.hpp"

namespace skulk::draw {
namespace {

template <class Message>
std::vector<Ring> outline_and_holes(const Message& message) {
  std::vector<Ring> rings{to_ring(message.outline())};
  for (const v1::Ring& hole : message.holes()) rings.push_back(to_ring(hole.points()));
  return rings;
}

/// The x of each place where the rings cross a horizontal line, in order.
std::vector<double> crossings_at(std::span<const Ring> rings, double y) {
  std::vector<double> crossings;
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const Vec2 from = ring[i];
      const Vec2 to = ring[(i + 1) % ring.size()];
      if ((from.y < y) == (to.y < y)) continue;
      crossings.push_back(lerp(from, to, (y - from.y) / (to.y - from.y)).x);
    }
  }
  std::ranges::sort(crossings);
  return crossings;
}

}  // namespace

Polyline midline_of(const Box& box, double inset) {
  const double y = middle_of(box).y;
  return {{box.min.x + inset, y}, {box.max.x - inset, y}};
}

Ring circle(Vec2 centre, double radius) {
  constexpr int kSides = 96;
  Ring ring(kSides);
  for (int i = 0; i < kSides; ++i) ring[i] = centre + heading_of(360.0 * i / kSides) * radius;
  return ring;
}

Polyline closed(Ring ring) {
  if (!ring.empty()) ring.push_back(ring.front());
  return ring;
}

std::vector<Ring> rings_of(const v1::Zone& zone) { return outline_and_holes(zone); }

std::vector<Ring> rings_of(const v1::Obstacle& obstacle) {
  std::vector<Ring> rings = outline_and_holes(obstacle);
  const Vec2 turn = heading_of(obstacle.heading_degrees());
  for (Ring& ring : rings) {
    for (Vec2& point : ring) point = to_vec(obstacle.position()) + rotated(point, turn);
  }
  return rings;
}

Polyline part_of(const Polyline& line, double from, double to) {
  Polyline part = first_part(line, to);
  std::ranges::reverse(part);
  part = first_part(part, length(part) - from);
  std::ranges::reverse(part);
  return part;
}

Polyline points_along(const Polyline& line) {
  const double total = length(line);
  if (total == 0) return line;
  Polyline points;
  for (const double share : {0.5, 0.4, 0.6, 0.3, 0.7}) {
    points.push_back(first_part(line, share * total).back());
  }
  return points;
}

bool contains(std::span<const Ring> rings, Vec2 point) {
  return std::ranges::count_if(rings, [&](const Ring& ring) { return encloses(ring, point); }) %
             2 ==
         1;
}

Polyline points_inside(std::span<const Ring> rings) {
  const Box box = Box::around(rings.front());
  Polyline points;
  for (const Vec2 height : points_along({box.max, box.min})) {
    const std::vector<double> crossings = crossings_at(rings, height.y);
    double widest = 0;
    Vec2 middle;
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
      if (crossings[i] - crossings[i - 1] <= widest) continue;
      widest = crossings[i] - crossings[i - 1];
      middle = {crossings[i] - widest / 2, height.y};
    }
    if (widest > 0) points.push_back(middle);
  }
  return points;
}

double round_below(double most) {
  const double power = std::pow(10, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

}  // namespace skulk::draw
