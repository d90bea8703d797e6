#include "server/api/convert/probe.hpp"

#include "server/api/convert/path.hpp"
#include "server/api/convert/profile.hpp"
#include "server/api/convert/visibility.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

template <typename Question>
double max_distance_of(const Question& question) {
  return question.has_max_distance() ? finite(question.max_distance(), "max_distance") : kInfinity;
}

ask::NearestFree question_from_proto(const v1::NearestFreeQuestion& message) {
  require(message.has_point(), "point");
  return {from_proto(message.point()), max_distance_of(message)};
}

ask::RandomPoint question_from_proto(const v1::RandomPointQuestion& message) {
  require(message.has_from(), "from");
  return {from_proto(message.from()), message.seed(), max_distance_of(message)};
}

ask::CheckPath question_from_proto(const v1::PathCheckQuestion& message) {
  ask::CheckPath check{from_proto(message.points()), from_proto(message.links())};
  if (message.has_stealth_weight()) check.stealth_weight = message.stealth_weight();
  return check;
}

template <typename Question>
Question ray_from_proto(const v1::Ray& ray, std::string_view field) {
  within({field}, [&] { require_ends(ray); });
  return {from_proto(ray.from()), from_proto(ray.to())};
}

decltype(Probe::question) question_of(const v1::Probe& probe) {
  const auto nested = [](const auto& message, std::string_view field) {
    return within({field}, [&] { return question_from_proto(message); });
  };
  switch (probe.question_case()) {
    case v1::Probe::kNearestFree:
      return nested(probe.nearest_free(), "nearest_free");
    case v1::Probe::kClearance:
      return ask::Clearance{from_proto(probe.clearance())};
    case v1::Probe::kMoveRay:
      return ray_from_proto<ask::MoveRay>(probe.move_ray(), "move_ray");
    case v1::Probe::kSightRay:
      return ray_from_proto<ask::SightRay>(probe.sight_ray(), "sight_ray");
    case v1::Probe::kWatchers:
      return ask::Watchers{from_proto(probe.watchers())};
    case v1::Probe::kReachable:
      return ray_from_proto<ask::Reachable>(probe.reachable(), "reachable");
    case v1::Probe::kRandomPoint:
      return nested(probe.random_point(), "random_point");
    case v1::Probe::kPathCheck:
      return nested(probe.path_check(), "path_check");
    case v1::Probe::QUESTION_NOT_SET:
      break;
  }
  throw InvalidInput("question", "is required, such as clearance or sight_ray");
}

void write_ray(const RayAnswer& ray, v1::RayAnswer* out) {
  out->set_hit(ray.hit);
  write(ray.point, out->mutable_point());
  out->set_distance(ray.distance);
  if (ray.normal) write(*ray.normal, out->mutable_normal());
  out->set_door_id(ray.door_id);
}

struct AnswerWriter {
  v1::ProbeResult* out;

  void operator()(const PlaceAnswer& place) const {
    v1::PlaceAnswer* message = out->mutable_place();
    if (place.point) write(*place.point, message->mutable_point());
  }

  void operator()(const ClearanceAnswer& clearance) const {
    out->mutable_clearance()->set_distance(clearance.distance);
    if (clearance.wall) write(*clearance.wall, out->mutable_clearance()->mutable_wall());
  }

  void operator()(const RayAnswer& ray) const { write_ray(ray, out->mutable_ray()); }
  void operator()(const std::vector<Watcher>& seen) const { write(seen, out->mutable_watchers()); }
  void operator()(bool reachable) const { out->set_reachable(reachable); }

  void operator()(const PathCheckAnswer& check) const {
    v1::PathCheckAnswer* message = out->mutable_path_check();
    message->set_blocked(check.block.has_value());
    if (check.block) write_ray(*check.block, message->mutable_block());
    write("", check.path, message->mutable_path());
  }
};

}  // namespace

Probe from_proto(const v1::Probe& message) {
  check_id_size(message.id());
  Probe probe{.question = question_of(message), .radius = message.radius()};
  probe.profile = profile_of(message);
  return probe;
}

void write(const ProbeAnswer& answer, v1::ProbeResult* out) {
  std::visit(AnswerWriter{out}, answer);
}

}  // namespace skulk::service
