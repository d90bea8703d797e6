#include "server/engine/level/sight.hpp"

#include <algorithm>

#include "server/engine/core/error.hpp"

namespace skulk {

void Sight::add_area(std::shared_ptr<const CorridorMap> map,
                     std::shared_ptr<const SightCells> cells) {
  areas_.push_back({std::move(map), std::move(cells)});
}

std::shared_ptr<const SightCells> Sight::cells_of(const CorridorMap* map) const {
  for (const Area& area : areas_) {
    if (area.map.get() == map) return area.cells;
  }
  return nullptr;
}

Walls Sight::outlines() const {
  Walls walls;
  for (const Area& area : areas_) {
    walls.insert(walls.end(), area.map->axis().walls().begin(), area.map->axis().walls().end());
  }
  return walls;
}

Walls Sight::walls_near(const Segment& line, double reach) const {
  Walls all;
  Walls some;
  for (const Area& area : areas_) {
    area.map->walls().gather(line.from, line.to, 0, reach + step(), some);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

bool Sight::open_beyond(const CellMesh& mesh, Vec2 point) const {
  return std::ranges::any_of(areas_, [&](const Area& area) {
    return &area.cells->mesh() != &mesh && area.map->locate(point);
  });
}

void Sight::find_solid_walls(const Segment& line, double reach, Walls& found) const {
  thread_local Walls some;
  for (const Area& area : areas_) {
    area.map->walls().gather(line.from, line.to, 0, reach + step(), some);
    for (const Segment& wall : some) {
      const Vec2 behind =
          lerp(wall.from, wall.to, 0.5) - left_of(unit(wall.to - wall.from)) * step();
      if (!open_beyond(area.cells->mesh(), behind)) found.push_back(wall);
    }
  }
}

std::optional<Eye> Sight::eye_at(Vec2 position, double reach) const {
  const Body body = areas_.front().map->body(kEyeRadius * step());
  const auto eye_in = [&](const Area& area, const Location& place, bool moved) {
    const SightCells::Eye eye = area.cells->eye_at(area.map->axis(), place);
    return Eye{&area.cells->mesh(), eye.side, eye.point, moved};
  };
  for (const Area& area : areas_) {
    const auto place = area.map->locate(position);
    if (place && place->clearance >= body.least) return eye_in(area, *place, false);
  }

  std::optional<Eye> best;
  for (const Area& area : areas_) {
    if (const auto place = area.map->nearest_fit(position, body, reach)) {
      best = eye_in(area, *place, true);
      reach = std::max(0.0, distance(position, place->point) - 2 * body.radius);
    }
  }
  return best;
}

View Sight::view_from(Vec2 position, Observer observer,
                      std::span<const DoorOccluder> door_occluders) const {
  const std::optional<Eye> eye = eye_at(position, kInfinity);
  if (!eye) throw InvalidInput("position", "the level has no room for an eye");
  const auto screened = [&](Vec2 point) { return open_beyond(*eye->mesh, point); };
  return {std::move(observer), *eye, step(), door_occluders,
          areas_.size() > 1 ? OpenBehind(screened) : nullptr};
}

}  // namespace skulk
