// A snapshot's answers to queries and probes, carried between the world's frame and the level's.

#include "server/engine/planning/planner.hpp"
#include "server/engine/planning/prober.hpp"
#include "server/engine/planning/terrain.hpp"
#include "server/engine/timed/timed_planner.hpp"
#include "server/engine/world/frame.hpp"
#include "server/engine/world/snapshot.hpp"
#include "server/engine/world/timed_measure.hpp"
#include "server/engine/world/validate.hpp"

namespace skulk {
namespace {

/// The answers where a layer has no free space at all.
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
  if (level().terrain(query.profile.layer) == nullptr) return {.status = PathStatus::kStartBlocked};
  Frame frame(level().origin());
  PathQuery local = query;
  frame.enter(local);
  Path path;
  const Outlook outlook = query.profile.outlook.for_body(query.radius);
  if (query.timing) {
    local.timing->depart_time = query.timing->depart_time.value_or(revision_.time);
    const Prospect light = prospect(outlook, query.timing->margin, cancelled);
    path = in_scene(*light.still, query.profile, query.radius, [&](const Scene& scene) {
      return plan_timed(scene, light.moving.get(), local, cancelled,
                        [&](Path& tried) { measure_in_time(light, local, cancelled, tried); });
    });
  } else {
    const ShadingPtr light = query.stealth_weight > 0 ? shading(outlook, cancelled)
                                                      : shading_of_any_radius(outlook, cancelled);
    path = in_scene(*light, query.profile, query.radius, [&](Scene scene) {
      scene.bodies = lighting().bodies();  // Also of those whom it does not hide from.
      return plan_path(scene, local, cancelled);
    });
  }
  frame.leave(path);
  return path;
}

ProbeAnswer Snapshot::probe(const Probe& probe, const CancelCheck& cancelled) const {
  validate(probe);
  const Outlook& outlook = probe.profile.outlook;
  const auto answer_to = [&]<typename Question>(Question question) -> ProbeAnswer {
    if constexpr (std::is_same_v<Question, ask::SightRay>) {
      return sight_ray(question.from, question.to, outlook.stance);
    } else if constexpr (std::is_same_v<Question, ask::Watchers>) {
      return watchers(question.center, outlook.for_body(probe.radius));
    } else {
      if (level().terrain(probe.profile.layer) == nullptr) return in_solid(question);
      Frame frame(level().origin());
      frame.enter(question);
      // No other question is about light, so none has a map drawn for it.
      const ShadingPtr light = std::is_same_v<Question, ask::CheckPath>
                                   ? shading_of_any_radius(outlook, cancelled)
                                   : shading_;
      auto answer = in_scene(*light, probe.profile, probe.radius, [&](const Scene& scene) {
        return Prober(scene, probe.radius, cancelled).answer(question);
      });
      frame.leave(answer);
      return answer;
    }
  };
  return std::visit(answer_to, probe.question);
}

}  // namespace skulk
