#include "server/api/convert/tactics.hpp"

#include "server/api/convert/path.hpp"
#include "server/api/convert/profile.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

Threat threat_of(const v1::Threat& message) {
  require(message.has_position(), "position");
  Threat threat{.position = from_proto(message.position()), .radius = message.radius()};
  if (message.has_speed()) threat.speed = message.speed();
  threat.keys = from_proto(message.keys());
  if (message.has_sight_range()) threat.sight_range = finite(message.sight_range(), "sight_range");
  return threat;
}

std::vector<Threat> threats_of(const Repeated<v1::Threat>& messages) {
  std::vector<Threat> threats(messages.size());
  for (int i = 0; i < messages.size(); ++i) {
    threats[i] = within({"threats", i}, [&] { return threat_of(messages[i]); });
  }
  return threats;
}

template <typename Question>
Shelter shelter_of(const Question& message) {
  return {message.stay_seconds(), message.margin(),
          message.has_max_length() ? finite(message.max_length(), "max_length") : kInfinity};
}

ask::Hide tactic_of(const v1::HideQuestion& message) {
  return {shelter_of(message), threats_of(message.threats())};
}

ask::Flee tactic_of(const v1::FleeQuestion& message) {
  ask::Flee flee{threats_of(message.threats())};
  if (message.has_max_length()) flee.max_length = message.max_length();
  return flee;
}

ask::Vantage tactic_of(const v1::VantageQuestion& message) {
  require(message.has_target(), "target");
  ask::Vantage vantage{from_proto(message.target()), shelter_of(message), message.min_range()};
  if (message.has_max_range()) vantage.max_range = finite(message.max_range(), "max_range");
  vantage.target_stance = restated(
      [](const Fault& fault) {
        return Fault{"target_stance", fault.reason};
      },
      [&] { return from_proto(message.target_stance()); });
  return vantage;
}

ask::Alternatives tactic_of(const v1::AlternativesQuestion& message) {
  require(message.has_goal(), "goal");
  ask::Alternatives alternatives{from_proto(message.goal())};
  if (message.has_max_overlap()) alternatives.max_overlap = message.max_overlap();
  if (message.has_max_stretch()) alternatives.max_stretch = message.max_stretch();
  return alternatives;
}

decltype(TacticalQuery::question) tactic_of(const v1::TacticalQuery& query) {
  const auto nested = [](const auto& message, std::string_view field) {
    return within({field}, [&] { return tactic_of(message); });
  };
  switch (query.question_case()) {
    case v1::TacticalQuery::kHide:
      return nested(query.hide(), "hide");
    case v1::TacticalQuery::kFlee:
      return nested(query.flee(), "flee");
    case v1::TacticalQuery::kVantage:
      return nested(query.vantage(), "vantage");
    case v1::TacticalQuery::kAlternatives:
      return nested(query.alternatives(), "alternatives");
    case v1::TacticalQuery::QUESTION_NOT_SET:
      break;
  }
  throw InvalidInput("question", "is required: hide, flee, vantage or alternatives");
}

v1::TacticalStatus tactical_status_of(TacticalStatus status) {
  switch (status) {
    case TacticalStatus::kFound:
      return v1::TACTICAL_STATUS_FOUND;
    case TacticalStatus::kNone:
      return v1::TACTICAL_STATUS_NONE;
    case TacticalStatus::kStartBlocked:
      return v1::TACTICAL_STATUS_START_BLOCKED;
    case TacticalStatus::kGoalBlocked:
      return v1::TACTICAL_STATUS_GOAL_BLOCKED;
    case TacticalStatus::kOutOfBudget:
      return v1::TACTICAL_STATUS_OUT_OF_BUDGET;
  }
  return v1::TACTICAL_STATUS_UNSPECIFIED;
}

}  // namespace

TacticalQuery from_proto(const v1::TacticalQuery& message) {
  check_id_size(message.id());
  require(message.has_start(), "start");
  TacticalQuery query{tactic_of(message), from_proto(message.start()), message.radius()};
  if (message.has_stealth_weight()) query.stealth_weight = message.stealth_weight();
  if (message.has_snap_distance()) query.snap_distance = message.snap_distance();
  query.profile = profile_of(message);
  if (message.has_speed()) query.timing = {message.speed()};
  if (message.has_time_margin()) {
    if (!query.timing) throw InvalidInput("time_margin", "needs a speed");
    query.timing->margin = message.time_margin();
  }
  if (message.has_depart_time()) {
    if (!query.timing) throw InvalidInput("depart_time", "needs a speed");
    query.timing->depart_time = message.depart_time();
  }
  if (message.has_max_options()) query.max_options = message.max_options();
  if (message.has_min_separation()) query.min_separation = message.min_separation();
  if (message.has_max_seconds()) query.max_seconds = finite(message.max_seconds(), "max_seconds");
  return query;
}

void write(const TacticalAnswer& answer, v1::TacticalResult* out) {
  out->set_status(tactical_status_of(answer.status));
  for (const TacticalOption& option : answer.options) {
    v1::TacticalOption& message = *out->add_options();
    write(option.path.points.back(), message.mutable_place());
    write(out->id(), option.path, message.mutable_path());
    if (option.unseen_seconds) message.set_unseen_seconds(*option.unseen_seconds);
    if (option.threat_distance) message.set_threat_distance(*option.threat_distance);
    if (option.lead) message.set_lead(*option.lead);
    message.set_in_threat_sight(option.in_threat_sight);
    if (option.onward_distance) message.set_onward_distance(*option.onward_distance);
    if (option.score) message.set_score(*option.score);
    if (option.target_distance) message.set_target_distance(*option.target_distance);
    if (option.overlap) message.set_overlap(*option.overlap);
  }
}

}  // namespace skulk::service
