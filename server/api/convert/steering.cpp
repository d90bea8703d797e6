#include "server/api/convert/steering.hpp"

#include "server/api/convert/geometry.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

using AimedKind = steer::Aimed::Kind;
using SocialKind = steer::Social::Kind;

steer::Aimed aimed_of(AimedKind kind, const v1::Aim& aim, std::string_view field) {
  return within({field}, [&] {
    require(aim.target_case() != v1::Aim::TARGET_NOT_SET, "target");
    steer::Aimed aimed{.kind = kind, .gap = aim.gap()};
    if (aim.has_point()) aimed.target = from_proto(aim.point());
    if (aim.has_id()) aimed.target = steer::Named{aim.id()};
    if (aim.has_team()) aimed.target = steer::NearestOf{aim.team()};
    if (aim.has_range()) aimed.range = finite(aim.range(), "range");
    return aimed;
  });
}

steer::Social social_of(SocialKind kind, const v1::Neighbourhood& near) {
  steer::Social social{.kind = kind};
  if (near.has_range()) social.range = near.range();
  return social;
}

decltype(Steering::behaviour) behaviour_of(const v1::Steering& message) {
  switch (message.behaviour_case()) {
    case v1::Steering::kSeek:
      return aimed_of(AimedKind::kSeek, message.seek(), "seek");
    case v1::Steering::kFlee:
      return aimed_of(AimedKind::kFlee, message.flee(), "flee");
    case v1::Steering::kArrive:
      return aimed_of(AimedKind::kArrive, message.arrive(), "arrive");
    case v1::Steering::kPursue:
      return aimed_of(AimedKind::kPursue, message.pursue(), "pursue");
    case v1::Steering::kEvade:
      return aimed_of(AimedKind::kEvade, message.evade(), "evade");
    case v1::Steering::kFollowLeader:
      return aimed_of(AimedKind::kFollowLeader, message.follow_leader(), "follow_leader");
    case v1::Steering::kWander:
      if (!message.wander().has_turn_degrees_per_second()) return steer::Wander();
      return steer::Wander{message.wander().turn_degrees_per_second()};
    case v1::Steering::kFollowPath:
      return steer::FollowPath{from_proto(message.follow_path().points()),
                               message.follow_path().loop()};
    case v1::Steering::kFollowField:
      return steer::FollowField{message.follow_field()};
    case v1::Steering::kSeparation:
      return social_of(SocialKind::kSeparation, message.separation());
    case v1::Steering::kCohesion:
      return social_of(SocialKind::kCohesion, message.cohesion());
    case v1::Steering::kAlignment:
      return social_of(SocialKind::kAlignment, message.alignment());
    case v1::Steering::kFlock:
      return social_of(SocialKind::kFlock, message.flock());
    case v1::Steering::kStayWithin:
      return steer::StayWithin{from_proto(message.stay_within().points())};
    case v1::Steering::kAvoidObstacles:
      if (!message.avoid_obstacles().has_seconds()) return steer::AvoidObstacles();
      return steer::AvoidObstacles{message.avoid_obstacles().seconds()};
    case v1::Steering::BEHAVIOUR_NOT_SET:
      break;
  }
  throw InvalidInput("behaviour", "is required");
}

v1::Aim* choose(AimedKind kind, v1::Steering* out) {
  switch (kind) {
    case AimedKind::kSeek:
      return out->mutable_seek();
    case AimedKind::kFlee:
      return out->mutable_flee();
    case AimedKind::kArrive:
      return out->mutable_arrive();
    case AimedKind::kPursue:
      return out->mutable_pursue();
    case AimedKind::kEvade:
      return out->mutable_evade();
    case AimedKind::kFollowLeader:
      break;
  }
  return out->mutable_follow_leader();
}

v1::Neighbourhood* choose(SocialKind kind, v1::Steering* out) {
  switch (kind) {
    case SocialKind::kSeparation:
      return out->mutable_separation();
    case SocialKind::kCohesion:
      return out->mutable_cohesion();
    case SocialKind::kAlignment:
      return out->mutable_alignment();
    case SocialKind::kFlock:
      break;
  }
  return out->mutable_flock();
}

void write_behaviour(const steer::Aimed& aimed, v1::Steering* out) {
  v1::Aim* aim = choose(aimed.kind, out);
  if (const auto* point = std::get_if<Vec2>(&aimed.target)) write(*point, aim->mutable_point());
  if (const auto* named = std::get_if<steer::Named>(&aimed.target)) aim->set_id(named->id);
  if (const auto* near = std::get_if<steer::NearestOf>(&aimed.target)) aim->set_team(near->team);
  if (aimed.range < kInfinity) aim->set_range(aimed.range);
  aim->set_gap(aimed.gap);
}

void write_behaviour(const steer::Social& social, v1::Steering* out) {
  v1::Neighbourhood* near = choose(social.kind, out);
  if (social.range) near->set_range(*social.range);
}

void write_behaviour(const steer::Wander& wander, v1::Steering* out) {
  out->mutable_wander()->set_turn_degrees_per_second(wander.turn_degrees_per_second);
}

void write_behaviour(const steer::FollowPath& track, v1::Steering* out) {
  write(track.points, out->mutable_follow_path()->mutable_points());
  out->mutable_follow_path()->set_loop(track.loop);
}

void write_behaviour(const steer::FollowField& follow, v1::Steering* out) {
  out->set_follow_field(follow.field_id);
}

void write_behaviour(const steer::StayWithin& stay, v1::Steering* out) {
  write(stay.area, out->mutable_stay_within()->mutable_points());
}

void write_behaviour(const steer::AvoidObstacles& avoid, v1::Steering* out) {
  out->mutable_avoid_obstacles()->set_seconds(avoid.seconds);
}

}  // namespace

Steering from_proto(const v1::Steering& message) {
  Steering steering{.behaviour = behaviour_of(message), .priority = message.priority()};
  if (message.has_weight()) steering.weight = message.weight();
  if (message.has_pace()) steering.pace = message.pace();
  return steering;
}

void write(const Steering& steering, v1::Steering* out) {
  std::visit([out](const auto& behaviour) { write_behaviour(behaviour, out); }, steering.behaviour);
  out->set_weight(steering.weight);
  out->set_priority(steering.priority);
  out->set_pace(steering.pace);
}

}  // namespace skulk::service
