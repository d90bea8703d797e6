#pragma once

#include <string>
#include <string_view>

#include "client/levels/json.hpp"

namespace skulk::test {

/// The guard sees all but the pillar and its shadow, in which (9, 5) lies.
///
///     . . . . . . . . . .
///     g . . # # . . . . .     10 x 10, with a pillar from (4, 4) to (6, 6)
///     . . . . . . . . . .
inline const std::string kRoom = R"({
  "environment": {
    "id": "room",
    "bounds": {"min": {"x": 0, "y": 0}, "max": {"x": 10, "y": 10}},
    "obstacles": [
      {"outline": [{"x": 4, "y": 4}, {"x": 6, "y": 4}, {"x": 6, "y": 6}, {"x": 4, "y": 6}]}
    ]
  },
  "observers": [{"id": "guard", "position": {"x": 1, "y": 5}, "falloff": "FALLOFF_NONE"}],
  "queries": [
    {"id": "south", "start": {"x": 1, "y": 1}, "goal": {"x": 9, "y": 1}, "stealth_weight": 0},
    {"id": "shadow", "start": {"x": 7, "y": 5}, "goal": {"x": 9, "y": 5}, "radius": 0.5}
  ]
})";

template <class Message>
Message from_json(std::string_view json) {
  Message message;
  parse_json(json, message);
  return message;
}

}  // namespace skulk::test
