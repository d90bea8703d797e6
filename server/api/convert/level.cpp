#include "server/api/convert/level.hpp"

#include "server/api/convert/enums.hpp"
#include "server/api/convert/geometry.hpp"
#include "server/api/fields.hpp"
#include "server/engine/geometry/disc.hpp"
#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::service {
namespace {

constexpr EnumTable<v1::ObstacleKind, ObstacleKind, 5> kKindTable{
    {{{v1::OBSTACLE_KIND_WALL, ObstacleKind::kWall},
      {v1::OBSTACLE_KIND_LOW, ObstacleKind::kLow},
      {v1::OBSTACLE_KIND_OVERHEAD, ObstacleKind::kOverhead},
      {v1::OBSTACLE_KIND_GLASS, ObstacleKind::kGlass},
      {v1::OBSTACLE_KIND_SCREEN, ObstacleKind::kScreen}}}};

constexpr EnumTable<v1::DoorState, DoorState, 3> kDoorStateTable{
    {{{v1::DOOR_STATE_OPEN, DoorState::kOpen},
      {v1::DOOR_STATE_SHUT, DoorState::kShut},
      {v1::DOOR_STATE_LOCKED, DoorState::kLocked}}}};

Ring outline_of(const v1::Box& message) {
  const auto [min, max] = from_proto(message);
  must::be_point(min, "box.min.");
  must::be_point(max, "box.max.");
  if (max.x <= min.x || max.y <= min.y) {
    throw InvalidInput("box.max", "must exceed min, in x and in y");
  }
  return {min, {max.x, min.y}, max, {min.x, max.y}};
}

Ring outline_of(const v1::Disc& disc) {
  const Vec2 center = from_proto(disc.center());
  must::be_point(center, "disc.center.");
  if (finite(disc.radius(), "disc.radius") <= 0 || disc.radius() > limits::kCoordinate) {
    throw InvalidInput("disc.radius", fmt::format("must be above 0 and at most {:g}, is {}",
                                                  limits::kCoordinate, disc.radius()));
  }
  return outline_of_disc(center, disc.radius());
}

template <typename Shape>
Polygon polygon_of(const Shape& message) {
  Polygon polygon{.outline = from_proto(message.outline())};
  for (const v1::Ring& hole : message.holes()) polygon.holes.push_back(from_proto(hole.points()));
  return polygon;
}

template <typename Shape>
void write_polygon(const Polygon& polygon, Shape* out) {
  write(polygon.outline, out->mutable_outline());
  for (const Ring& hole : polygon.holes) write(hole, out->add_holes()->mutable_points());
}

/// Converts the fields that doors and links share.
template <typename Passage, typename Message>
Passage passage_of(const Message& message) {
  require_ends(message);
  return {.id = message.id(),
          .from = from_proto(message.from()),
          .to = from_proto(message.to()),
          .tags = from_proto(message.tags())};
}

template <typename Passage, typename Message>
void write_passage(const Passage& passage, Message* out) {
  out->set_id(passage.id);
  write(passage.from, out->mutable_from());
  write(passage.to, out->mutable_to());
  write(passage.tags, out->mutable_tags());
}

}  // namespace

Obstacle from_proto(const v1::Obstacle& message) {
  const bool has_outline = !message.outline().empty();
  if (has_outline ? message.has_box() || message.has_disc()
                  : message.has_box() && message.has_disc()) {
    throw InvalidInput(message.has_disc() ? "disc" : "box",
                       "only one of outline, box and disc may be given");
  }
  // Not one initialiser: g++ 12 destroys a nested aggregate twice if a later member throws.
  Obstacle obstacle;
  obstacle.shape = polygon_of(message);
  if (message.has_box()) obstacle.shape.outline = outline_of(message.box());
  if (message.has_disc()) obstacle.shape.outline = outline_of(message.disc());
  obstacle.kind = kKindTable.from_proto(message.kind(), "kind");
  obstacle.id = message.id();
  obstacle.position = from_proto(message.position());
  obstacle.heading_degrees = message.heading_degrees();
  return obstacle;
}

ObstacleMove from_proto(const v1::ObstacleMove& message) { return move_of<ObstacleMove>(message); }

Door from_proto(const v1::Door& message) {
  auto door = passage_of<Door>(message);
  door.state = kDoorStateTable.from_proto(message.state(), "state");
  door.keys = from_proto(message.keys());
  door.cost = message.cost();
  return door;
}

DoorSwitch from_proto(const v1::DoorSwitch& message) {
  require(message.state() != v1::DOOR_STATE_UNSPECIFIED, "state");
  const DoorState state = kDoorStateTable.from_proto(message.state(), "state");
  return {message.id(), state};
}

Link from_proto(const v1::Link& message) {
  auto link = passage_of<Link>(message);
  link.one_way = message.one_way();
  if (message.has_cost()) link.cost = message.cost();
  if (message.has_max_radius()) link.max_radius = finite(message.max_radius(), "max_radius");
  return link;
}

Zone from_proto(const v1::Zone& message) {
  Zone zone{.id = message.id(), .shape = polygon_of(message), .tags = from_proto(message.tags())};
  if (message.has_cost_factor()) zone.cost_factor = message.cost_factor();
  if (message.has_visibility_factor()) zone.visibility_factor = message.visibility_factor();
  return zone;
}

void write(const Obstacle& obstacle, v1::Obstacle* out) {
  write_polygon(obstacle.shape, out);
  out->set_kind(kKindTable.to_proto(obstacle.kind));
  out->set_id(obstacle.id);
  if (obstacle.position != Vec2()) write(obstacle.position, out->mutable_position());
  out->set_heading_degrees(obstacle.heading_degrees);
}

void write(const Door& door, v1::Door* out) {
  write_passage(door, out);
  out->set_state(kDoorStateTable.to_proto(door.state));
  write(door.keys, out->mutable_keys());
  out->set_cost(door.cost);
}

void write(const Link& link, v1::Link* out) {
  write_passage(link, out);
  out->set_one_way(link.one_way);
  if (link.cost) out->set_cost(*link.cost);
  if (link.max_radius < kInfinity) out->set_max_radius(link.max_radius);
}

void write(const Zone& zone, v1::Zone* out) {
  out->set_id(zone.id);
  write_polygon(zone.shape, out);
  out->set_cost_factor(zone.cost_factor);
  out->set_visibility_factor(zone.visibility_factor);
  write(zone.tags, out->mutable_tags());
}

}  // namespace skulk::service
