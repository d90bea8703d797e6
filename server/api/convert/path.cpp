#include "server/api/convert/path.hpp"

#include <utility>

#include "server/api/convert/profile.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

v1::PathStatus to_proto(PathStatus status) {
  switch (status) {
    case PathStatus::kFound:
      return v1::PATH_STATUS_FOUND;
    case PathStatus::kPartial:
      return v1::PATH_STATUS_PARTIAL;
    case PathStatus::kUnreachable:
      return v1::PATH_STATUS_UNREACHABLE;
    case PathStatus::kStartBlocked:
      return v1::PATH_STATUS_START_BLOCKED;
    case PathStatus::kGoalBlocked:
      return v1::PATH_STATUS_GOAL_BLOCKED;
    case PathStatus::kOutOfBudget:
      return v1::PATH_STATUS_OUT_OF_BUDGET;
    case PathStatus::kTooLate:
      return v1::PATH_STATUS_TOO_LATE;
  }
  return v1::PATH_STATUS_UNSPECIFIED;
}

std::optional<Timing> timing_of(const v1::PathQuery& message) {
  if (!message.has_speed()) {
    if (message.has_depart_time()) throw InvalidInput("depart_time", "needs a speed");
    if (message.has_latest_arrival()) throw InvalidInput("latest_arrival", "needs a speed");
    if (message.has_time_margin()) throw InvalidInput("time_margin", "needs a speed");
    return std::nullopt;
  }
  Timing timing{message.speed()};
  if (message.has_depart_time()) timing.depart_time = message.depart_time();
  if (message.has_latest_arrival()) {
    timing.latest_arrival = finite(message.latest_arrival(), "latest_arrival");
  }
  if (message.has_time_margin()) timing.margin = message.time_margin();
  return timing;
}

}  // namespace

Budget from_proto(const v1::Budget& message) {
  Budget budget;
  if (message.has_max_expansions()) budget.max_expansions = message.max_expansions();
  if (message.has_max_seconds()) budget.max_seconds = finite(message.max_seconds(), "max_seconds");
  // Checked here because the engine never sees a batch's budget as it was given.
  if (budget.max_seconds <= 0) {
    throw InvalidInput("max_seconds", fmt::format("must be above 0, is {}", budget.max_seconds));
  }
  return budget;
}

PathQuery from_proto(const v1::PathQuery& message) {
  require(message.has_start(), "start");
  require(message.has_goal(), "goal");
  check_id_size(message.id());
  PathQuery query{.start = from_proto(message.start()),
                  .goal = from_proto(message.goal()),
                  .radius = message.radius(),
                  .allow_partial = message.allow_partial(),
                  .preferred_clearance = message.preferred_clearance(),
                  .include_corridor = message.include_corridor(),
                  .budget = within({"budget"}, [&] { return from_proto(message.budget()); })};
  if (message.has_stealth_weight()) query.stealth_weight = message.stealth_weight();
  if (message.has_snap_distance()) query.snap_distance = message.snap_distance();
  query.cost_landmarks = message.cost_landmarks();
  query.profile = profile_of(message);
  query.other_goals = from_proto(message.other_goals());
  if (message.has_previous()) {
    const v1::PreviousPath& previous = message.previous();
    query.previous = {from_proto(previous.points()), from_proto(previous.links())};
    if (previous.has_margin()) query.previous->margin = previous.margin();
  }
  query.timing = timing_of(message);
  return query;
}

std::vector<LinkUse> from_proto(const Repeated<v1::LinkUse>& messages) {
  std::vector<LinkUse> uses;
  for (const v1::LinkUse& use : messages) uses.push_back({use.link_id(), use.point_index()});
  return uses;
}

void write(const std::string& id, const Path& path, v1::Path* out) {
  out->set_status(to_proto(path.status));
  write(path.points, out->mutable_points());
  out->set_length(path.length);
  out->set_exposure(path.exposure);
  out->set_cost(path.cost);
  out->set_least_clearance(path.least_clearance);
  out->set_start_snapped(path.start_snapped);
  out->set_goal_snapped(path.goal_snapped);
  for (const Sighting& sighting : path.sightings) {
    v1::Sighting* message = out->add_sightings();
    message->set_observer_id(sighting.observer_id);
    message->set_from_distance(sighting.from_distance);
    message->set_to_distance(sighting.to_distance);
    message->set_exposure(sighting.exposure);
    message->set_from_time(sighting.from_time);
    message->set_to_time(sighting.to_time);
  }
  write(path.corridor, out->mutable_corridor());
  out->set_cut_short(path.cut_short);
  out->set_id(id);
  for (const DoorUse& use : path.doors) {
    v1::DoorUse* message = out->add_doors();
    message->set_door_id(use.door_id);
    message->set_distance(use.distance);
  }
  for (const LinkUse& use : path.links) {
    v1::LinkUse* message = out->add_links();
    message->set_link_id(use.link_id);
    message->set_point_index(use.point_index);
  }
  out->set_goal_index(path.goal_index);
  out->set_kept_previous(path.kept_previous);
  out->mutable_times()->Add(path.times.begin(), path.times.end());
  write(path.blockers.door_ids, out->mutable_blocking_door_ids());
  write(path.blockers.zone_ids, out->mutable_blocking_zone_ids());
}

void write_refusal(const std::string& id, const Fault& fault, v1::Path* out) {
  out->set_status(v1::PATH_STATUS_INVALID_QUERY);
  out->set_id(id);
  write(fault, out);
}

}  // namespace skulk::service
