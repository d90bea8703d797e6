#include "server/api/convert/observer.hpp"

#include "server/api/convert/enums.hpp"
#include "server/api/fields.hpp"
#include "server/engine/level/validate.hpp"

namespace skulk::service {
namespace {

constexpr EnumTable<v1::Falloff, Falloff, 3> kFalloffTable{
    {{{v1::FALLOFF_NONE, Falloff::kNone},
      {v1::FALLOFF_LINEAR, Falloff::kLinear},
      {v1::FALLOFF_QUADRATIC, Falloff::kQuadratic}}}};

Patrol keyframed(const v1::Patrol& message) {
  if (message.has_start_time()) {
    throw InvalidInput("patrol.start_time", "cannot go with keyframes, which have their own times");
  }
  Patrol patrol{.loop = message.loop()};
  for (int i = 0; i < message.keyframes_size(); ++i) {
    const v1::Keyframe& keyframe = message.keyframes(i);
    within({"patrol.keyframes", i}, [&] { require(keyframe.has_position(), "position"); });
    patrol.keyframes.push_back(
        {keyframe.time(), from_proto(keyframe.position()), keyframe.heading_degrees()});
  }
  return patrol;
}

Patrol walked(const v1::Patrol& message) {
  require(message.has_speed(), "patrol.speed");
  WalkRoutine walk{
      .speed = message.speed(), .loop = message.loop(), .start_time = message.start_time()};
  if (message.has_turn_degrees_per_second()) {
    walk.turn_degrees_per_second = message.turn_degrees_per_second();
  }
  walk.waypoints = waypoints_of(message.waypoints(), "patrol.waypoints");
  validate(walk);
  return patrol_of(walk);
}

Patrol swept(const v1::Patrol& message) {
  const v1::Sweep& given = message.sweep();
  require(given.has_position(), "patrol.sweep.position");
  SweepRoutine sweep{.position = from_proto(given.position()),
                     .from_degrees = given.from_degrees(),
                     .degrees_per_second = given.degrees_per_second(),
                     .pause_seconds = given.pause_seconds(),
                     .start_time = message.start_time()};
  if (given.has_to_degrees()) sweep.to_degrees = given.to_degrees();
  validate(sweep);
  return patrol_of(sweep);
}

}  // namespace

Falloff from_proto(v1::Falloff falloff) { return kFalloffTable.from_proto(falloff, "falloff"); }

v1::Falloff to_proto(Falloff falloff) { return kFalloffTable.to_proto(falloff); }

std::vector<Waypoint> waypoints_of(const Repeated<v1::Waypoint>& messages, std::string_view field) {
  std::vector<Waypoint> waypoints;
  for (int i = 0; i < messages.size(); ++i) {
    const v1::Waypoint& given = messages[i];
    within({field, i}, [&] { require(given.has_position(), "position"); });
    Waypoint& waypoint = waypoints.emplace_back();
    waypoint = {from_proto(given.position()), given.pause_seconds()};
    if (given.has_heading_degrees()) waypoint.heading_degrees = given.heading_degrees();
  }
  return waypoints;
}

void write(const Waypoint& waypoint, v1::Waypoint* out) {
  write(waypoint.position, out->mutable_position());
  out->set_pause_seconds(waypoint.pause_seconds);
  if (waypoint.heading_degrees) out->set_heading_degrees(*waypoint.heading_degrees);
}

Patrol patrol_of(const v1::Patrol& message) {
  const bool walks = !message.waypoints().empty();
  const std::array forms{!message.keyframes().empty(), walks, message.has_sweep()};
  if (std::ranges::count(forms, true) != 1) {
    throw InvalidInput("patrol", "needs exactly one of keyframes, waypoints and sweep");
  }
  if (walks) return walked(message);
  if (message.has_speed()) throw InvalidInput("patrol.speed", "is only for waypoints");
  if (message.has_turn_degrees_per_second()) {
    throw InvalidInput("patrol.turn_degrees_per_second", "is only for waypoints");
  }
  return message.has_sweep() ? swept(message) : keyframed(message);
}

void write_patrol(const Patrol& patrol, v1::Patrol* out) {
  out->set_loop(patrol.loop);
  for (const Keyframe& keyframe : patrol.keyframes) {
    v1::Keyframe* message = out->add_keyframes();
    message->set_time(keyframe.time);
    write(keyframe.position, message->mutable_position());
    message->set_heading_degrees(keyframe.heading_degrees);
  }
}

Observer from_proto(const v1::Observer& message) {
  require(message.has_position() || message.has_patrol(), "position");
  Observer observer{.id = message.id(),
                    .position = from_proto(message.position()),
                    .heading_degrees = message.heading_degrees(),
                    .team = message.team()};
  if (message.has_fov_degrees()) observer.fov_degrees = message.fov_degrees();
  if (message.has_range()) observer.range = finite(message.range(), "range");
  if (message.has_intensity()) observer.intensity = message.intensity();
  observer.falloff = from_proto(message.falloff());
  if (message.has_patrol()) observer.patrol = patrol_of(message.patrol());
  observer.velocity = from_proto(message.velocity());
  observer.radius = message.radius();
  if (message.has_horizon_seconds()) observer.horizon_seconds = message.horizon_seconds();
  if (message.has_widening_degrees_per_second()) {
    observer.widening_degrees_per_second = message.widening_degrees_per_second();
  }
  return observer;
}

ObserverMove from_proto(const v1::ObserverMove& message) {
  auto move = move_of<ObserverMove>(message);
  if (message.has_velocity()) move.velocity = from_proto(message.velocity());
  return move;
}

void write(const Observer& observer, v1::Observer* out) {
  out->set_id(observer.id);
  write(observer.position, out->mutable_position());
  out->set_heading_degrees(observer.heading_degrees);
  out->set_fov_degrees(observer.fov_degrees);
  if (observer.range < kInfinity) out->set_range(observer.range);
  out->set_intensity(observer.intensity);
  out->set_falloff(to_proto(observer.falloff));
  out->set_team(observer.team);
  if (observer.patrol) write_patrol(*observer.patrol, out->mutable_patrol());
  if (observer.velocity != Vec2{}) write(observer.velocity, out->mutable_velocity());
  static const Observer usual;
  out->set_radius(observer.radius);
  if (observer.horizon_seconds != usual.horizon_seconds) {
    out->set_horizon_seconds(observer.horizon_seconds);
  }
  if (observer.widening_degrees_per_second != usual.widening_degrees_per_second) {
    out->set_widening_degrees_per_second(observer.widening_degrees_per_second);
  }
}

void write(std::span<const PlacedObserver> observers, Repeated<v1::MovedEye>* out) {
  for (const PlacedObserver& placed : observers) {
    if (!placed.eye_moved) continue;
    v1::MovedEye* moved = out->Add();
    moved->set_observer_id(placed.observer.id);
    write(placed.eye, moved->mutable_eye());
  }
}

}  // namespace skulk::service
