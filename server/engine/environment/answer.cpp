// Snapshot's path queries and probes, with conversion between the world and local frames.

#include "server/engine/environment/frame.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "server/engine/environment/timed_measure.hpp"
#include "server/engine/level/validate.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/path/planner.hpp"
#include "server/engine/path/prober.hpp"
#include "server/engine/path/timed/timed_planner.hpp"

namespace skulk {
namespace {

/// The answers for a layer that has no free space at all.
PlaceAnswer in_solid(const ask::NearestFree& /*question*/) { return {}; }
ClearanceAnswer in_solid(const ask::Clearance& /*question*/) { return {}; }
RayAnswer in_solid(const ask::MoveRay& question) { return {.hit = true, .point = question.from}; }
bool in_solid(const ask::Reachable& /*question*/) { return false; }
PlaceAnswer in_solid(const ask::RandomPoint& /*question*/) { return {}; }
PathCheckAnswer in_solid(const ask::CheckPath& question) {
  const Vec2 first = question.points.front();
  return {in_solid(ask::MoveRay{first}), {PathStatus::kPartial, {first}}};
}

}  // namespace

Path Snapshot::plan(const PathQuery& query, const CancelCheck& cancelled) const {
  validate(query, revision_.time);
  if (level().nav_data(query.profile.layer) == nullptr)
    return {.status = PathStatus::kStartBlocked};
  Frame frame(level().origin());
  PathQuery local = query;
  frame.enter(local);
  Path path;
  const ObserverFilter observer_filter = query.profile.observer_filter.for_body(query.radius);
  const std::span<const ObserverBody> bodies = observer_bodies(query.timing.has_value());
  if (query.timing) {
    local.timing->depart_time = query.timing->depart_time.value_or(revision_.time);
    // Timing and measuring a route can take as long as finding it, and cannot be cut short.
    local.budget.max_seconds /= 2;
    const auto plan_with = [&](const CancelCheck& stop) {
      const PredictedVisibility visibility =
          prediction(observer_filter, query.timing->margin, stop);
      return in_context(*visibility.still, query.profile, query.radius, [&](QueryContext context) {
        context.bodies = bodies;
        return plan_timed(context, visibility.moving.get(), local, stop,
                          [&](Path& tried) { measure_in_time(visibility, local, stop, tried); });
      });
    };
    path = within_seconds(query.budget.max_seconds + Budget::kGraceSeconds, cancelled, plan_with)
               .value_or(Path{.status = PathStatus::kOutOfBudget, .cut_short = true});
  } else {
    const ExposureDataPtr visibility =
        query.stealth_weight > 0 ? exposure_data(observer_filter, cancelled)
                                 : exposure_data_of_any_radius(observer_filter, cancelled);
    path = in_context(*visibility, query.profile, query.radius, [&](QueryContext context) {
      context.bodies = bodies;
      return plan_path(context, local, cancelled);
    });
  }
  frame.leave(path);
  return path;
}

ProbeAnswer Snapshot::probe(const Probe& probe, const CancelCheck& cancelled) const {
  validate(probe);
  const ObserverFilter& observer_filter = probe.profile.observer_filter;
  const auto answer_to = [&]<typename Question>(Question question) -> ProbeAnswer {
    if constexpr (std::is_same_v<Question, ask::SightRay>) {
      return sight_ray(question.from, question.to, observer_filter.stance);
    } else if constexpr (std::is_same_v<Question, ask::Watchers>) {
      return watchers(question.center, observer_filter.for_body(probe.radius));
    } else {
      if (level().nav_data(probe.profile.layer) == nullptr) return in_solid(question);
      Frame frame(level().origin());
      frame.enter(question);
      // Only a path check involves visibility, so no other probe has a map drawn.
      const ExposureDataPtr visibility =
          std::is_same_v<Question, ask::CheckPath>
              ? exposure_data_of_any_radius(observer_filter, cancelled)
              : exposure_data_;
      auto answer =
          in_context(*visibility, probe.profile, probe.radius, [&](const QueryContext& context) {
            return Prober(context, probe.radius, cancelled).answer(question);
          });
      frame.leave(answer);
      return answer;
    }
  };
  return std::visit(answer_to, probe.question);
}

}  // namespace skulk
