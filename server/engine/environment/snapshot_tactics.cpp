// Snapshot's tactical queries: validation, and conversion between the world and local frames.

#include <fmt/format.h>

#include "server/engine/environment/frame.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "server/engine/environment/timed_measure.hpp"
#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/level/validate.hpp"
#include "server/engine/tactics/run_tactic.hpp"

namespace skulk {
namespace {

constexpr std::size_t kMostThreats = 16;
constexpr double kMostOptions = 16;
constexpr double kMostStretch = 1000;

void check_limit(double limit, const std::string& field) {
  if (limit != kInfinity) must::be_positive(limit, limits::kCoordinate, field);
}

void check_shelter(const Shelter& shelter, const std::string& prefix) {
  must::be_within(shelter.stay_seconds, 0, limits::kHorizonSeconds, prefix + "stay_seconds");
  must::be_length(shelter.margin, prefix + "margin");
  check_limit(shelter.max_length, prefix + "max_length");
}

void check_threats(const std::vector<Threat>& threats, std::string_view field, bool timed) {
  must::be_few(threats.size(), kMostThreats, field, "threats");
  must::each(threats, field, [&](const Threat& threat) {
    must::be_point(threat.position, "position.");
    if (threat.speed) {
      if (!timed) throw InvalidInput("speed", "needs the query's speed");
      must::be_within(*threat.speed, limits::kLeastRate, limits::kRate, "speed");
    }
    must::be_length(threat.radius, "radius");
    must::be_names(threat.keys, "keys");
    if (threat.sight_range != kInfinity) must::be_length(threat.sight_range, "sight_range");
  });
}

/// Validates a question, and converts it to the level's local frame.
struct QueryConverter {
  Frame& frame;
  bool timed;

  void operator()(ask::Hide& hide) const {
    check_shelter(hide.shelter, "hide.");
    check_threats(hide.threats, "hide.threats", timed);
    for (Threat& threat : hide.threats) frame.enter(threat.position);
  }

  void operator()(ask::Flee& flee) const {
    if (flee.threats.empty()) throw InvalidInput("flee.threats", "needs at least 1");
    check_threats(flee.threats, "flee.threats", timed);
    must::be_positive(flee.max_length.value_or(1), limits::kCoordinate, "flee.max_length");
    for (Threat& threat : flee.threats) frame.enter(threat.position);
  }

  void operator()(ask::Vantage& vantage) const {
    must::be_point(vantage.target, "vantage.target.");
    check_shelter(vantage.shelter, "vantage.");
    must::be_length(vantage.min_range, "vantage.min_range");
    check_limit(vantage.max_range, "vantage.max_range");
    if (vantage.max_range <= vantage.min_range) {
      throw InvalidInput("vantage.max_range", fmt::format("must be above min_range ({}), is {}",
                                                          vantage.min_range, vantage.max_range));
    }
    frame.enter(vantage.target);
  }

  void operator()(ask::Alternatives& alternatives) const {
    must::be_point(alternatives.goal, "alternatives.goal.");
    must::be_within(alternatives.max_overlap, 0, 1, "alternatives.max_overlap");
    if (alternatives.max_overlap == 1) {
      throw InvalidInput("alternatives.max_overlap", "must be below 1, is 1");
    }
    must::be_within(alternatives.max_stretch, 1, kMostStretch, "alternatives.max_stretch");
    frame.enter(alternatives.goal);
  }
};

/// Validates all of a query but its question.
void check_agent(const TacticalQuery& query, double now) {
  PathQuery stay{query.start, query.start, query.radius, query.stealth_weight, query.snap_distance};
  stay.profile = query.profile;
  stay.timing = query.timing;
  validate(stay, now);
  must::be_within(query.max_options, 1, kMostOptions, "max_options");
  must::be_positive(query.min_separation.value_or(1), limits::kCoordinate, "min_separation");
  check_limit(query.max_seconds, "max_seconds");
}

}  // namespace

TacticalAnswer Snapshot::run_tactic(const TacticalQuery& query,
                                    const CancelCheck& cancelled) const {
  check_agent(query, revision_.time);
  const Vec2 origin = level().origin();
  Frame frame(origin);
  TacticalQuery local = query;
  frame.enter(local.start);
  std::visit(QueryConverter{frame, query.timing.has_value()}, local.question);
  if (level().nav_data(query.profile.layer) == nullptr) return {TacticalStatus::kStartBlocked};

  // Untimed alternative routes need no forecast.
  const ObserverFilter observer_filter = query.profile.observer_filter.for_body(query.radius);
  const bool looks_ahead =
      query.timing || !std::holds_alternative<ask::Alternatives>(query.question);
  const PredictedVisibility ahead =
      looks_ahead ? prediction(observer_filter, query.timing.value_or(Timing()).margin, cancelled)
                  : PredictedVisibility();
  const ExposureDataPtr visibility =
      query.timing ? ahead.still : exposure_data(observer_filter, cancelled);
  const auto look = [&](Vec2 eye, double range, Stance stance) {
    return level_state().view_of({.position = eye + origin, .range = range},
                                 level_state().effective(stance));
  };
  const auto measure = [&](const PathQuery& asked, const CancelCheck& stop, Path& path) {
    measure_in_time(ahead, asked, stop, path);
  };
  const std::span<const ObserverBody> bodies = observer_bodies(query.timing.has_value());
  TacticalAnswer answer =
      in_context(*visibility, query.profile, query.radius, [&](QueryContext context) {
        context.bodies = bodies;
        return skulk::run_tactic({context, ahead.moving.get(), revision_.time, look, measure,
                                  level_state().disc_anywhere(observer_filter.stance, 0).occluders},
                                 local, cancelled);
      });
  for (TacticalOption& option : answer.options) frame.leave(option.path);
  return answer;
}

}  // namespace skulk
