#include "server/api/convert/team.hpp"

#include "server/api/convert/enums.hpp"
#include "server/api/convert/geometry.hpp"

namespace skulk::service {
namespace {

constexpr EnumTable<v1::Alertness, Alertness, 4> kAlertnessTable{
    {{{v1::ALERTNESS_CALM, Alertness::kCalm},
      {v1::ALERTNESS_SUSPICIOUS, Alertness::kSuspicious},
      {v1::ALERTNESS_SEARCHING, Alertness::kSearching},
      {v1::ALERTNESS_ALERT, Alertness::kAlert}}}};

Detection detection_of(const v1::Detection& message) {
  Detection detection{.call_range = message.call_range()};
  if (message.has_detect_seconds()) detection.detect_seconds = message.detect_seconds();
  if (message.has_suspicious_at()) detection.suspicious_at = message.suspicious_at();
  if (message.has_fade_seconds()) detection.fade_seconds = message.fade_seconds();
  if (message.has_lose_seconds()) detection.lose_seconds = message.lose_seconds();
  if (message.has_search_seconds()) detection.search_seconds = message.search_seconds();
  return detection;
}

void write_detection(const Detection& detection, v1::Detection* out) {
  out->set_detect_seconds(detection.detect_seconds);
  out->set_suspicious_at(detection.suspicious_at);
  out->set_fade_seconds(detection.fade_seconds);
  out->set_lose_seconds(detection.lose_seconds);
  out->set_search_seconds(detection.search_seconds);
  out->set_call_range(detection.call_range);
}

ProbabilityMapSpec map_spec_of(const v1::ProbabilityMap& message) {
  ProbabilityMapSpec map{.keys = from_proto(message.keys())};
  if (message.has_cell_size()) map.cell_size = message.cell_size();
  if (message.has_speed()) map.speed = message.speed();
  return map;
}

void write_map_spec(const ProbabilityMapSpec& map, v1::ProbabilityMap* out) {
  if (map.cell_size) out->set_cell_size(*map.cell_size);
  if (map.speed) out->set_speed(*map.speed);
  write(map.keys, out->mutable_keys());
}

}  // namespace

TeamSpec from_proto(const v1::Team& message) {
  TeamSpec team{.id = message.id(), .detection = detection_of(message.detection())};
  team.enemies = from_proto(message.enemies());
  if (message.has_probability_map()) team.probability_map = map_spec_of(message.probability_map());
  return team;
}

Alertness from_proto(v1::Alertness alertness) {
  if (alertness == v1::ALERTNESS_UNSPECIFIED) {
    throw InvalidInput("alertness", "must not be ALERTNESS_UNSPECIFIED");
  }
  return kAlertnessTable.from_proto(alertness, "alertness");
}

void write(const TeamSpec& team, v1::Team* out) {
  out->set_id(team.id);
  write(team.enemies, out->mutable_enemies());
  write_detection(team.detection, out->mutable_detection());
  if (team.probability_map) write_map_spec(*team.probability_map, out->mutable_probability_map());
}

v1::Alertness to_proto(Alertness alertness) { return kAlertnessTable.to_proto(alertness); }

}  // namespace skulk::service
