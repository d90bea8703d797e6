#include "server/engine/world/snapshot.hpp"

#include <fmt/format.h>

#include "server/engine/planning/planner.hpp"
#include "server/engine/planning/terrain.hpp"
#include "server/engine/world/validate.hpp"

namespace skulk {
namespace {

constexpr double kPolygonArcStep = radians(2);

const View& view_named(const Lighting& lighting, std::string_view id) {
  const std::size_t index = lighting.index_of(id);
  if (index == lighting.views().size()) throw NotFound(fmt::format("no observer '{}'", id));
  return *lighting.views()[index];
}

PlacedObserver placed(const View& view, Vec2 origin) {
  const Observer& observer = view.observer();
  return {observer, view.eye_moved() ? view.eye() + origin : observer.position, view.eye_moved()};
}

}  // namespace

Snapshot::Snapshot(Revision revision, std::shared_ptr<const Level> level, Lighting lighting,
                   EdgeExposures edge_exposures)
    : revision_(revision),
      level_(std::move(level)),
      lighting_(std::move(lighting)),
      edge_exposures_(std::move(edge_exposures)) {}

Path Snapshot::plan(const PathQuery& query, const CancelCheck& cancelled) const {
  validate(query);
  const Vec2 origin = level_->origin();
  PathQuery local = query;
  local.start = query.start - origin;
  local.goal = query.goal - origin;
  const Terrain& ground = *level_->terrain(Layer::kGround);
  Path path =
      plan_path({*ground.corridors, ground.graph, ground.landmarks, lighting_, edge_exposures_},
                local, cancelled);

  // An end that stayed comes back bit for bit, which adding the origin again does not promise.
  for (Vec2& point : path.points) {
    point = point == local.start ? query.start : point == local.goal ? query.goal : point + origin;
  }
  for (AxisPoint& point : path.corridor) point = point.moved_by(origin);
  return path;
}

std::size_t Snapshot::observer_count() const { return lighting_.views().size(); }

std::vector<PlacedObserver> Snapshot::observers() const {
  std::vector<PlacedObserver> all;
  all.reserve(observer_count());
  for (const auto& view : lighting_.views()) all.push_back(placed(*view, level_->origin()));
  return all;
}

PlacedObserver Snapshot::observer(std::string_view id) const {
  return placed(view_named(lighting_, id), level_->origin());
}

Ring Snapshot::visibility_polygon(std::string_view id) const {
  const View& view = view_named(lighting_, id);
  Ring ring = view.rim(view.observer().range, kPolygonArcStep);
  if (view.full_turn()) {
    ring.pop_back();
  } else {
    ring.insert(ring.begin(), view.eye());
  }
  for (Vec2& point : ring) point = point + level_->origin();
  return ring;
}

std::vector<Watcher> Snapshot::watchers(Vec2 point) const {
  validate_point(point, "");
  const Vec2 local = point - level_->origin();
  std::vector<Watcher> found;
  for (const auto& view : lighting_.views()) {
    const double visibility = view->visibility(local);
    if (visibility > 0) found.push_back({view->observer().id, visibility});
  }
  return found;
}

}  // namespace skulk
