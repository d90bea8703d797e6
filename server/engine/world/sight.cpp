#include "server/engine/world/sight.hpp"

#include "server/engine/core/error.hpp"

namespace skulk {
namespace {

/// In lattice steps: enough to keep an eye out of the gaps that count as shut.
constexpr double kEyeRadius = 4;

}  // namespace

void Sight::add_area(std::shared_ptr<const CorridorMap> map) {
  SightCells cells(map->axis());
  areas_.push_back({std::move(map), std::move(cells)});
}

Walls Sight::outlines() const {
  Walls walls;
  for (const Area& area : areas_) {
    walls.insert(walls.end(), area.map->axis().walls().begin(), area.map->axis().walls().end());
  }
  return walls;
}

View Sight::view_from(Vec2 position, const Observer& observer) const {
  const double step = areas_.front().map->axis().step();
  const Body body = areas_.front().map->body(kEyeRadius * step);
  const auto view_in = [&](const Area& area, const Location& place, bool moved) {
    const SightCells::Eye eye = area.cells.eye_at(area.map->axis(), place);
    return View(observer, area.cells.mesh(), eye.point, eye.side, moved);
  };
  for (const Area& area : areas_) {
    const auto place = area.map->locate(position);
    if (place && place->clearance >= body.least) return view_in(area, *place, false);
  }

  const Area* best_area = nullptr;
  Location best;
  double reach = kInfinity;
  for (const Area& area : areas_) {
    if (const auto place = area.map->nearest_fit(position, body, reach)) {
      best_area = &area;
      best = *place;
      reach = std::max(0.0, distance(position, best.point) - 2 * body.radius);
    }
  }
  if (best_area == nullptr) throw InvalidInput("position: the level has no room for an eye");
  return view_in(*best_area, best, true);
}

}  // namespace skulk
