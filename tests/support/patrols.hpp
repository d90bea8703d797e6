#pragma once

#include <string>

#include "server/engine/visibility/observer.hpp"

namespace skulk::test {

/// Sees all round, and walks once from one place to another.
inline Observer pacing(std::string id, Vec2 from, Vec2 to, double seconds, double range) {
  return {.id = std::move(id), .range = range, .patrol = Patrol{{{0, from}, {seconds, to}}}};
}

/// A camera that keeps turning to the left.
inline Observer turning(std::string id, Vec2 place, double heading, double period, double fov,
                        double range) {
  Patrol patrol{.loop = true};
  for (const double third : {0, 1, 2, 3}) {
    patrol.keyframes.push_back({period * third / 3, place, heading + 120 * third});
  }
  return {.id = std::move(id), .fov_degrees = fov, .range = range, .patrol = std::move(patrol)};
}

/// Looks down from `place` until `until`, and has turned to look up a second later.
inline Observer looking_away(Vec2 place, double until) {
  const Patrol patrol{{{until, place, 270}, {until + 0.5, place, 180}, {until + 1, place, 90}}};
  return {.id = "camera", .fov_degrees = 60, .range = 5, .patrol = patrol};
}

}  // namespace skulk::test
