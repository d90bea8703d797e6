// A snapshot's answers to queries and probes, carried between the world's frame and the level's.

#include "server/engine/crowd/habitat.hpp"
#include "server/engine/planning/planner.hpp"
#include "server/engine/planning/prober.hpp"
#include "server/engine/planning/terrain.hpp"
#include "server/engine/world/snapshot.hpp"
#include "server/engine/world/validate.hpp"

namespace skulk {
namespace {

/// Moves the places of a question into the level's frame, and those of its answer out again.
class Frame {
 public:
  explicit Frame(Vec2 origin) : origin_(origin) {}

  void enter(PathQuery& query) {
    enter(query.start);
    enter(query.goal);
    for (Vec2& goal : query.other_goals) enter(goal);
    if (query.previous) shift(query.previous->points, -origin_);
  }
  void enter(ask::NearestFree& question) { enter(question.point); }
  void enter(ask::Clearance& question) { enter(question.point); }
  void enter(ask::RandomPoint& question) { enter(question.from); }
  void enter(ask::CheckPath& question) { shift(question.points, -origin_); }
  void enter(auto& ray) {
    enter(ray.from);
    enter(ray.to);
  }

  void leave(Path& path) const {
    if (path.points.empty()) return;
    for (std::size_t i = 1; i + 1 < path.points.size(); ++i)
      path.points[i] = path.points[i] + origin_;
    leave(path.points.front());
    if (path.points.size() > 1) leave(path.points.back());
    for (AxisPoint& point : path.corridor) point = point.moved_by(origin_);
  }
  void leave(PlaceAnswer& answer) const {
    if (answer.point) leave(*answer.point);
  }
  void leave(ClearanceAnswer& answer) const {
    if (answer.wall) leave(*answer.wall);
  }
  void leave(RayAnswer& answer) const { leave(answer.point); }
  void leave(bool& /*answer*/) const {}
  void leave(PathCheckAnswer& answer) const {
    if (answer.block) leave(*answer.block);
    leave(answer.path);
  }

 private:
  static void shift(Polyline& line, Vec2 offset) {
    for (Vec2& point : line) point = point + offset;
  }

  void enter(Vec2& point) {
    given_.push_back(point);
    point = point - origin_;
  }

  /// A place that stayed comes back bit for bit, which adding the origin again does not promise.
  void leave(Vec2& point) const {
    const auto same = std::ranges::find(given_, point, [&](Vec2 given) { return given - origin_; });
    point = same != given_.end() ? *same : point + origin_;
  }

  Vec2 origin_;
  std::vector<Vec2> given_;
};

/// Returns `work(scene)` for an agent whose layer has this terrain.
auto in_scene(const Terrain& terrain, const Shading& shading, const Profile& profile,
              const auto& work) {
  const Ground ground(*terrain.corridors, shading.stage()->overlay(), profile);
  return work(Scene{*terrain.corridors, terrain.graph, terrain.landmarks, terrain.fits,
                    shading.lighting(), shading.exposures(profile.layer), ground});
}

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
  validate(query);
  const Terrain* terrain = level().terrain(query.profile.layer);
  if (terrain == nullptr) return {.status = PathStatus::kStartBlocked};
  Frame frame(level().origin());
  PathQuery local = query;
  frame.enter(local);
  Path path = in_scene(*terrain, *shading(query.profile.outlook, cancelled), query.profile,
                       [&](const Scene& scene) { return plan_path(scene, local, cancelled); });
  frame.leave(path);
  return path;
}

HabitatPtr Snapshot::habitat(const Profile& profile) const {
  const Terrain* terrain = level().terrain(profile.layer);
  if (terrain == nullptr) return nullptr;
  const ShadingPtr light = shading(profile.outlook);
  const auto sees = [light, origin = level().origin()](Vec2 from, Vec2 to) {
    return !light->stage()->sight_ray(from + origin, to + origin, Stance::kStanding).hit;
  };
  return std::make_shared<const Habitat>(*terrain, light->stage()->overlay(), light->lighting(),
                                         light->exposures(profile.layer), profile, sees);
}

ProbeAnswer Snapshot::probe(const Probe& probe, const CancelCheck& cancelled) const {
  validate(probe);
  const Outlook& outlook = probe.profile.outlook;
  const auto answer_to = [&]<typename Question>(Question question) -> ProbeAnswer {
    if constexpr (std::is_same_v<Question, ask::SightRay>) {
      return sight_ray(question.from, question.to, outlook.stance);
    } else if constexpr (std::is_same_v<Question, ask::Watchers>) {
      return watchers(question.center, probe.radius, outlook);
    } else {
      const Terrain* terrain = level().terrain(probe.profile.layer);
      if (terrain == nullptr) return in_solid(question);
      Frame frame(level().origin());
      frame.enter(question);
      // No other question is about light, so none has a map drawn for it.
      const ShadingPtr light =
          std::is_same_v<Question, ask::CheckPath> ? shading(outlook, cancelled) : shading_;
      auto answer = in_scene(*terrain, *light, probe.profile, [&](const Scene& scene) {
        return Prober(scene, probe.radius, cancelled).answer(question);
      });
      frame.leave(answer);
      return answer;
    }
  };
  return std::visit(answer_to, probe.question);
}

}  // namespace skulk
