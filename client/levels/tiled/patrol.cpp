#include "client/levels/tiled/patrol.hpp"

#include <algorithm>

#include "client/levels/shapes/messages.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

constexpr double kTurnSeconds = 0.25;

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

void add_keyframe(double time, Vec2 position, Vec2 facing, v1::Patrol& patrol) {
  v1::Keyframe& keyframe = *patrol.add_keyframes();
  keyframe.set_time(time);
  *keyframe.mutable_position() = levels::to_message(position);
  keyframe.set_heading_degrees(std::atan2(facing.y, facing.x) / radians(1));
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
  double time = 0;
  add_keyframe(time, stops[0], stops[1] - stops[0], patrol);
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const Vec2 leg = stops[i] - stops[i - 1];
    const Vec2 next_leg = i + 1 < stops.size() ? stops[i + 1] - stops[i]
                          : gait.loop          ? stops[1] - stops[0]
                                               : leg;
    const double walk = length(leg) / gait.speed;
    const double turn_early = gait.pause > 0 ? 0 : std::min(kTurnSeconds, walk / 2);
    add_keyframe(time + walk - turn_early, stops[i] - leg * (turn_early / walk), leg, patrol);
    time += walk + gait.pause;
    add_keyframe(time, stops[i], next_leg, patrol);
  }
  return patrol;
}

}  // namespace skulk::tiled
