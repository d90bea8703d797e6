#pragma once

#include "server/engine/geometry/box.hpp"
#include "skulk/v1/geometry.pb.h"

namespace skulk::levels {

using Points = google::protobuf::RepeatedPtrField<v1::Point>;

inline Vec2 to_vec(const v1::Point& point) { return {point.x(), point.y()}; }

inline Ring to_ring(const Points& points) {
  Ring ring;
  for (const v1::Point& point : points) ring.push_back(to_vec(point));
  return ring;
}

inline v1::Point to_message(Vec2 point) {
  v1::Point message;
  message.set_x(point.x);
  message.set_y(point.y);
  return message;
}

inline Points to_message(const Ring& ring) {
  Points points;
  for (const Vec2 point : ring) points.Add(to_message(point));
  return points;
}

inline v1::Box to_message(const Box& box) {
  v1::Box message;
  *message.mutable_min() = to_message(box.min);
  *message.mutable_max() = to_message(box.max);
  return message;
}

}  // namespace skulk::levels
