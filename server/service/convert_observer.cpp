#include "server/service/convert_observer.hpp"

#include "server/service/enums.hpp"
#include "server/service/fields.hpp"

namespace skulk::service {
namespace {

constexpr EnumTable<v1::Falloff, Falloff, 3> kFalloffTable{
    {{{v1::FALLOFF_NONE, Falloff::kNone},
      {v1::FALLOFF_LINEAR, Falloff::kLinear},
      {v1::FALLOFF_QUADRATIC, Falloff::kQuadratic}}}};

}  // namespace

Patrol patrol_of(const v1::Patrol& message) {
  Patrol patrol{.loop = message.loop()};
  for (int i = 0; i < message.keyframes_size(); ++i) {
    const v1::Keyframe& keyframe = message.keyframes(i);
    within({"patrol.keyframes", i}, [&] { require(keyframe.has_position(), "position"); });
    patrol.keyframes.push_back(
        {keyframe.time(), from_proto(keyframe.position()), keyframe.heading_degrees()});
  }
  return patrol;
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
  observer.falloff = kFalloffTable.from_proto(message.falloff(), "falloff");
  if (message.has_patrol()) observer.patrol = patrol_of(message.patrol());
  return observer;
}

ObserverMove from_proto(const v1::ObserverMove& message) { return move_of<ObserverMove>(message); }

void write(const Observer& observer, v1::Observer* out) {
  out->set_id(observer.id);
  write(observer.position, out->mutable_position());
  out->set_heading_degrees(observer.heading_degrees);
  out->set_fov_degrees(observer.fov_degrees);
  if (observer.range < kInfinity) out->set_range(observer.range);
  out->set_intensity(observer.intensity);
  out->set_falloff(kFalloffTable.to_proto(observer.falloff));
  out->set_team(observer.team);
  if (observer.patrol) write_patrol(*observer.patrol, out->mutable_patrol());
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
