#include "client/levels/tiled/patrol.hpp"

#include <algorithm>

#include "client/levels/shapes/messages.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

bool coincide(Vec2 a, Vec2 b) { return distance(a, b) < kLeastLength; }

/// The corners in the order of the walk. A lap ends where it began.
Polyline stops_of(const Figure& route, Vec2 near, bool loop) {
  Polyline stops = route.points;
  if (route.closed) stops.push_back(stops.front());
  stops.erase(std::unique(stops.begin(), stops.end(), coincide), stops.end());
  if (stops.size() < 2) throw BadInput("a patrol needs a polyline or a polygon of some length");

  const auto first =
      std::ranges::min_element(stops, {}, [&](Vec2 stop) { return distance(stop, near); }) -
      stops.begin();
  if (!coincide(stops.front(), stops.back())) {
    if (!loop) return {stops.begin() + first, stops.end()};
    const Polyline back(stops.rbegin() + 1, stops.rend());
    stops.insert(stops.end(), back.begin(), back.end());
  }
  stops.pop_back();
  std::rotate(stops.begin(), stops.begin() + first, stops.end());
  stops.push_back(stops.front());
  return stops;
}

}  // namespace

v1::Patrol patrol_along(const Figure& route, Vec2 near, const Gait& gait) {
  if (gait.speed < kLeastLength)
    throw BadInput(fmt::format("speed: must be above 0, is {}", gait.speed));
  if (gait.pause < 0) throw BadInput(fmt::format("pause: must be at least 0, is {}", gait.pause));
  const Polyline stops = stops_of(route, near, gait.loop);
  if (stops.size() < 2) throw BadInput("it starts at the end of a patrol that does not loop");

  v1::Patrol patrol;
  patrol.set_loop(gait.loop);
  patrol.set_speed(gait.speed);
  for (const Vec2 stop : stops) {
    v1::Waypoint& waypoint = *patrol.add_waypoints();
    *waypoint.mutable_position() = levels::to_message(stop);
    waypoint.set_pause_seconds(gait.pause);
  }
  if (gait.loop) patrol.mutable_waypoints()->RemoveLast();
  return patrol;
}

}  // namespace skulk::tiled
