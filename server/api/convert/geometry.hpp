#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/engine/geometry/box.hpp"
#include "server/engine/nav/medial_axis/axis_point.hpp"
#include "skulk/v1/corridor.pb.h"
#include "skulk/v1/geometry.pb.h"

/// `from_proto` checks only what the engine cannot see: unset messages and unknown enum numbers.
/// `write` fills an empty message in place.
namespace skulk::service {

template <typename Message>
using Repeated = google::protobuf::RepeatedPtrField<Message>;

inline Vec2 from_proto(const v1::Point& point) { return {point.x(), point.y()}; }

inline Box from_proto(const v1::Box& box) { return {from_proto(box.min()), from_proto(box.max())}; }

inline std::vector<Vec2> from_proto(const Repeated<v1::Point>& points) {
  std::vector<Vec2> result;
  result.reserve(points.size());
  for (const v1::Point& point : points) result.push_back(from_proto(point));
  return result;
}

inline std::vector<std::string> from_proto(const Repeated<std::string>& names) {
  return {names.begin(), names.end()};
}

/// Converts the move of an observer or an obstacle.
template <typename Move, typename Message>
Move move_of(const Message& message) {
  Move move{.id = message.id()};
  if (message.has_position()) move.position = from_proto(message.position());
  if (message.has_heading_degrees()) move.heading_degrees = message.heading_degrees();
  return move;
}

inline void write(const std::vector<std::string>& names, Repeated<std::string>* out) {
  out->Assign(names.begin(), names.end());
}

inline void write(Vec2 point, v1::Point* out) {
  out->set_x(point.x);
  out->set_y(point.y);
}

inline void write(const Box& box, v1::Box* out) {
  write(box.min, out->mutable_min());
  write(box.max, out->mutable_max());
}

inline void write(std::span<const Vec2> points, Repeated<v1::Point>* out) {
  out->Reserve(static_cast<int>(points.size()));
  for (const Vec2 point : points) write(point, out->Add());
}

inline void write(std::span<const AxisPoint> points, Repeated<v1::AxisPoint>* out) {
  for (const AxisPoint& point : points) {
    v1::AxisPoint* message = out->Add();
    write(point.center, message->mutable_center());
    message->set_clearance(point.clearance);
    write(point.left, message->mutable_left());
    write(point.right, message->mutable_right());
  }
}

}  // namespace skulk::service
