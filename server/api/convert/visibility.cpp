#include "server/api/convert/visibility.hpp"

#include <vector>

#include "server/api/convert/profile.hpp"
#include "server/api/fields.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::service {
namespace {

std::vector<PlacedObserver> named(const Snapshot& snapshot, const Repeated<std::string>& ids) {
  check_count(ids.size(), limits::kObservers, "observer_ids");
  std::vector<PlacedObserver> observers;
  for (int i = 0; i < ids.size(); ++i) {
    try {
      observers.push_back(snapshot.observer(ids[i]));
    } catch (const NotFound&) {
      throw NotFound(fmt::format("observer_ids[{}]", i), fmt::format("no observer '{}'", ids[i]));
    }
  }
  return observers;
}

}  // namespace

void write(std::span<const Watcher> watchers, v1::PointVisibility* out) {
  for (const Watcher& watcher : watchers) {
    v1::Watcher* message = out->add_watchers();
    message->set_observer_id(watcher.observer_id);
    message->set_visibility(watcher.visibility);
    out->set_visibility(out->visibility() + watcher.visibility);
  }
}

void write_grid(const Grid& grid, v1::MapGrid* out) {
  write(grid.origin, out->mutable_origin());
  out->set_cell_size(grid.cell_size);
  out->set_columns(grid.columns);
  out->set_rows(grid.rows);
}

void write_polygons(const Snapshot& snapshot, const v1::GetVisibilityPolygonsRequest& request,
                    const CancelCheck& cancelled, ReplySize& size,
                    Repeated<v1::VisibilityPolygon>* out) {
  const Stance stance = from_proto(request.stance());
  const std::optional<double> time =
      request.has_time() ? std::optional(request.time()) : std::nullopt;
  if (time) validate_time(*time, "time");
  const Repeated<std::string>& ids = request.observer_ids();
  for (const PlacedObserver& placed : ids.empty() ? snapshot.observers() : named(snapshot, ids)) {
    const std::string& id = placed.observer.id;
    throw_if_cancelled(cancelled);
    v1::VisibilityPolygon* polygon = out->Add();
    polygon->set_observer_id(id);
    const PlacedObserver posed = snapshot.observer(id, stance, time);
    write(posed.eye, polygon->mutable_eye());
    polygon->set_heading_degrees(posed.observer.heading_degrees);
    write(snapshot.visibility_polygon(id, stance, time), polygon->mutable_outline());
    size.add(*polygon);
  }
}

}  // namespace skulk::service
